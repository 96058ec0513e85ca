package e2e

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/history"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
)

type fieldRule struct {
	// rest is what follows the field's name in a query. SLUG stands for a site.
	rest string
	// viewer is the value that a viewer of another site gets, or else adminsOnly or editorsOnly.
	viewer string
}

const (
	adminsOnly  = "only an admin may do this"
	editorsOnly = "only an admin or an editor may do this"
)

// fieldRules has every root field of the schema.
var fieldRules = map[string]fieldRule{
	"query sites":     {`{ slug }`, `[{"slug":"granted"}]`},
	"query site":      {`(slug: "SLUG") { slug }`, `null`},
	"query me":        {`{ role }`, `{"role":"VIEWER"}`},
	"query server":    {`{ sitesSharingOrigin }`, `{"sitesSharingOrigin":[]}`},
	"query users":     {`{ email }`, adminsOnly},
	"query apiTokens": {`{ name }`, adminsOnly},

	"query dimensions": {`{ __typename }`, typenames("DimensionInfo", len(explore.Dimensions))},
	"query metrics":    {`{ __typename }`, typenames("MetricInfo", len(explore.Metrics))},

	"mutation createSite":        {`(input: {slug: "SLUG"}) { slug }`, adminsOnly},
	"mutation updateSite":        {`(slug: "SLUG", input: {origins: ["https://example.net"]}) { slug }`, adminsOnly},
	"mutation deleteSite":        {`(slug: "SLUG")`, adminsOnly},
	"mutation createTrackedLink": {`(input: {site: "SLUG", url: "https://tools.example.com/", network: "mail"}) { url }`, editorsOnly},

	"mutation createSegment": {`(input: {site: "SLUG", name: "new", where: [{dimension: PAGE, values: ["/"]}]}) { id }`, editorsOnly},
	"mutation updateSegment": {`(id: "1", input: {name: "renamed"}) { id }`, editorsOnly},
	"mutation deleteSegment": {`(id: "1")`, editorsOnly},

	"mutation createFunnel": {`(input: {site: "SLUG", name: "new", steps: [{where: []}, {where: []}]}) { id }`, editorsOnly},
	"mutation updateFunnel": {`(id: "1", input: {name: "renamed"}) { id }`, editorsOnly},
	"mutation deleteFunnel": {`(id: "1")`, editorsOnly},

	"mutation clearNames": {`(site: "SLUG")`, adminsOnly},
	"mutation createGoal": {`(input: {site: "SLUG", name: "new", where: [{dimension: PAGE, values: ["/"]}]}) { id }`, editorsOnly},
	"mutation updateGoal": {`(id: "1-a", input: {name: "renamed"}) { id }`, editorsOnly},
	"mutation deleteGoal": {`(id: "1-a")`, editorsOnly},

	"mutation createSubscription": {`(input: {site: "SLUG", kind: SILENCE, channel: SLACK, to: "https://hooks.example.com/a"}) { secret }`, editorsOnly},
	"mutation deleteSubscription": {`(id: "1")`, editorsOnly},
	"mutation testSubscription":   {`(id: "1")`, editorsOnly},
	"mutation createSharedLink":   {`(input: {site: "SLUG", name: "new"}) { secret }`, adminsOnly},
	"mutation revokeSharedLink":   {`(id: "1")`, adminsOnly},

	"query importFormats":  {`{ __typename }`, typenames("ImportFormat", len(history.Formats))},
	"query imports":        {`(site: "SLUG") { id }`, adminsOnly},
	"mutation startImport": {`(input: {site: "SLUG", format: "ga4", fileName: "a.csv", bytes: 1}) { id }`, adminsOnly},
	"mutation undoImport":  {`(site: "SLUG", id: "1")`, adminsOnly},

	"mutation createUser":     {`(input: {email: "new@example.com", password: "` + userPassword + `", sites: ["SLUG"]}) { id }`, adminsOnly},
	"mutation inviteUser":     {`(input: {email: "new@example.com"}) { url }`, adminsOnly},
	"mutation resetPassword":  {`(id: "1") { url }`, adminsOnly},
	"mutation updateUser":     {`(id: "1", input: {sites: ["SLUG"]}) { id }`, adminsOnly},
	"mutation deleteUser":     {`(id: "2")`, adminsOnly},
	"mutation createApiToken": {`(input: {name: "new", sites: ["SLUG"]}) { secret }`, adminsOnly},
	"mutation revokeApiToken": {`(id: "2")`, adminsOnly},

	"query storeHealth":     {`{ __typename }`, adminsOnly},
	"query erasure":         {`(id: "1") { id }`, adminsOnly},
	"query erasures":        {`(site: "SLUG") { id }`, adminsOnly},
	"query erasurePreview":  {`(site: "SLUG", visitorId: "v") { __typename }`, adminsOnly},
	"mutation eraseVisitor": {`(site: "SLUG", visitorId: "v") { id }`, adminsOnly},
	"mutation erasePerson":  {`(site: "SLUG", personId: "p") { id }`, adminsOnly},

	"mutation clearAggregates":       {`(site: "SLUG") { slug }`, adminsOnly},
	"mutation setAggregateRetention": {`(site: "SLUG", days: 30) { slug }`, adminsOnly},

	"mutation replayAppQuarantine":  {`(site: "SLUG") { __typename }`, adminsOnly},
	"mutation setAppAddressStorage": {`(site: "SLUG", enabled: true) { slug }`, adminsOnly},
}

func typenames(name string, count int) string {
	return "[" + strings.Join(slices.Repeat([]string{`{"__typename":"` + name + `"}`}, count), ",") + "]"
}

// linkRootFields are the only ones that a shared link may ask for.
var linkRootFields = []string{"me", "site", "sites", "dimensions", "metrics"}

func (g guarded) checkRootFields(t *testing.T) {
	var data struct {
		Schema map[string]struct{ Fields []struct{ Name string } }
	}
	roots := g.Query(t, `{ schema: __schema { query: queryType { ...f } mutation: mutationType { ...f } subscription: subscriptionType { ...f } } }
		fragment f on __Type { fields(includeDeprecated: true) { name } }`, nil)
	if err := json.Unmarshal([]byte(roots), &data); err != nil {
		t.Fatal(err)
	}
	var names []string
	for operation, root := range data.Schema {
		for _, field := range root.Fields {
			names = append(names, operation+" "+field.Name)
		}
	}
	expectEntries(t, "fieldRules", fieldRules, names)

	const everything = `{ sites { slug origins hasData definedGoals { name } segments { name } funnels { name }
		sharedLinks { id } subscriptions { id } } users { email role sites } apiTokens { id } erasures { id } }`
	before := g.Query(t, everything, nil)
	for _, name := range slices.Sorted(maps.Keys(fieldRules)) {
		t.Run(name, func(t *testing.T) { g.checkRootField(t, name, fieldRules[name]) })
	}
	if after := g.Query(t, everything, nil); after != before {
		t.Errorf("a refused call changed something:\nbefore %s\n after %s", before, after)
	}
}

func (g guarded) checkRootField(t *testing.T, name string, rule fieldRule) {
	operation, field, _ := strings.Cut(name, " ")
	queryOf := func(slug string) string {
		return operation + " { value: " + field + strings.ReplaceAll(rule.rest, "SLUG", slug) + " }"
	}
	for who, header := range g.strangers {
		reply := g.Request(t, http.MethodPost, "/graphql", dogeartest.Object{"query": queryOf(hiddenSite)}, header, "Content-Type: application/json")
		expectReply(t, who, reply, http.StatusUnauthorized, "")
	}
	asWriter := g.Request(t, http.MethodPost, "/graphql", dogeartest.Object{"query": queryOf("granted")}, g.writer, "Content-Type: application/json")
	expectReply(t, "a writer's token", asWriter, http.StatusForbidden, "may only send beacons")
	for who, header := range g.viewers {
		rank, refusal := g.readers[who].rank, ""
		switch {
		case rank <= wholeLink && !slices.Contains(linkRootFields, field):
			refusal = "this shared link does not show " + field
		case rule.viewer == adminsOnly, rule.viewer == editorsOnly && rank < editor:
			refusal = rule.viewer
		}
		if refusal != "" {
			expectError(t, who+" of their own site", g.TryQuery(t, queryOf("granted"), nil, header), "FORBIDDEN", refusal)
		}
		// A site that is hidden must not be told from one that does not exist.
		for _, slug := range []string{hiddenSite, "absent"} {
			switch answer := g.TryQuery(t, queryOf(slug), nil, header); {
			case refusal != "":
				expectError(t, who+" of "+slug, answer, "FORBIDDEN", refusal)
			case rule.viewer == editorsOnly:
				expectError(t, who+" of "+slug, answer, "NOT_FOUND", "there is no ")
			case len(answer.Errors) > 0 || string(answer.Data) != `{"value":`+rule.viewer+`}`:
				t.Errorf("%s of %s: got %s %+v, want %s", who, slug, answer.Data, answer.Errors, rule.viewer)
			}
		}
	}
}

// checkEditorsChanges has an editor change each kind of thing on their own site, and fail to on another.
func (g guarded) checkEditorsChanges(t *testing.T) {
	asEditor := func(mutation string) dogeartest.Answer {
		return g.TryQuery(t, "mutation { "+mutation+" }", nil, g.viewers["an editor"])
	}
	const rename = `(id: "ID", input: {name: "renamed"}) { id }`
	for kind, changes := range map[string][]string{
		"Goal": {"updateGoal" + rename, `deleteGoal(id: "ID")`}, "Segment": {"updateSegment" + rename, `deleteSegment(id: "ID")`},
		"Funnel": {"updateFunnel" + rename, `deleteFunnel(id: "ID")`}, "Subscription": {`deleteSubscription(id: "ID")`},
	} {
		create := "create" + kind + strings.Replace(fieldRules["mutation create"+kind].rest, "{ secret }", "{ subscription { id } }", 1)
		own := valuesOfJSON(string(asEditor(strings.Replace(create, "SLUG", "granted", 1)).Data))
		other := valuesOfJSON(g.Query(t, "mutation { "+strings.Replace(create, "SLUG", hiddenSite, 1)+" }", nil))
		for _, change := range changes {
			expectError(t, change+" on another site", asEditor(strings.Replace(change, "ID", other, 1)), "NOT_FOUND", "with that id")
			if answer := asEditor(strings.Replace(change, "ID", own, 1)); len(answer.Errors) > 0 {
				t.Errorf("%s on their own: %+v", change, answer.Errors)
			}
		}
	}
}

func expectError(t *testing.T, what string, answer dogeartest.Answer, code, text string) {
	t.Helper()
	if errs := answer.Errors; len(errs) != 1 || errs[0].Extensions.Code != code || !strings.Contains(errs[0].Message, text) {
		t.Errorf("%s: got %s %+v, want %s with %q", what, answer.Data, errs, code, text)
	}
}
