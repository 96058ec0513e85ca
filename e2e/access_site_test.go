package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
)

// rank orders the callers who may read a site. Each may read what those before it may.
type rank int

const (
	// anyLink has a condition on readers, confinedLink one on pages, and wholeLink none.
	anyLink rank = iota
	confinedLink
	wholeLink
	viewer
	editor
	admin
)

type siteFieldRule struct {
	least rank
	// rest is what follows the field's name in a query. DAYS stands for a range.
	rest string
}

const (
	anything  = ` { __typename }`
	postFacts = `post { host path title authors section topics publishedAt }`
)

// siteFieldRules has every field of Site. One that is open to a confinedLink selects all that could tell of other events.
var siteFieldRules = map[string]siteFieldRule{
	"slug": {anyLink, ""}, "mode": {anyLink, ""}, "timeZone": {anyLink, ""}, "currency": {anyLink, ""}, "dailyIds": {anyLink, ""},
	"isDemo": {anyLink, ""}, "createdAt": {anyLink, ""}, "horizon": {anyLink, ""}, "eventRetentionDays": {anyLink, ""}, "today": {anyLink, ""},
	"hasData": {anyLink, ""}, "firstDay": {anyLink, ""}, "hosts": {anyLink, ""}, "imported": {anyLink, ` { from to }`},
	"importedEvents": {anyLink, ` { from to }`},

	"explore": {anyLink, `(DAYS, by: [PAGE], minViews: 9, first: 2) { setAside exact importedLeftOut pageInfo { hasNextPage endCursor } }`},
	"funnel":  {anyLink, `(DAYS, steps: [{where: []}, {where: []}]) { steps { visitors } }`},

	"postGroups":  {confinedLink, `(DAYS) { setAside rows { key posts published views finishes mostFinished { ` + postFacts + ` } } }`},
	"newPosts":    {confinedLink, ` { rows { ` + postFacts + ` latest { peers views { count } finishes { count } } } }`},
	"postByAge":   {confinedLink, `(path: "/secret0") { gap ` + postFacts + ` points { peers } }`},
	"fadingPosts": {confinedLink, ` { siteViews siteViewsBefore readyOn rows { ` + postFacts + ` views } }`},

	"sparkline": {wholeLink, anything}, "live": {wholeLink, anything}, "rightNow": {wholeLink, anything}, "eventNames": {wholeLink, ""},
	"influence": {wholeLink, `(DAYS)` + anything}, "contentPerformance": {wholeLink, `(DAYS)` + anything},
	"breakdown": {wholeLink, `(DAYS, by: COUNTRY)` + anything}, "referralChains": {wholeLink, `(DAYS)` + anything},
	"conversions": {wholeLink, `(DAYS) { total byGoal { count } }`}, "arrivalMix": {wholeLink, `(DAYS)` + anything},
	"crawlerReads": {wholeLink, `(DAYS)` + anything}, "aggregateReport": {wholeLink, `(DAYS)` + anything}, "appActivity": {wholeLink, `(DAYS)` + anything},

	"origins": {viewer, ""}, "contentRules": {viewer, anything}, "highIntentTypes": {viewer, ""}, "darkSocialDepth": {viewer, ""},
	"dropOptedOut": {viewer, ""}, "collectBrowser": {viewer, ""}, "collectOs": {viewer, ""}, "collectLanguage": {viewer, ""},
	"collectRegion": {viewer, ""}, "excludedNetworks": {viewer, ""}, "cookieName": {viewer, ""}, "foldIndexFiles": {viewer, ""},
	"pageParameters": {viewer, ""}, "ownHosts": {viewer, ""}, "spamReferrers": {viewer, ""}, "shareParameter": {viewer, ""},
	"searchParameters": {viewer, ""}, "trackForms": {viewer, ""}, "umamiWebsiteId": {viewer, ""}, "goals": {viewer, ""},
	"aggregateSettings": {viewer, anything}, "appSettings": {viewer, anything}, "propertyNames": {viewer, ""},
	"segments": {viewer, anything}, "funnels": {viewer, anything}, "definedGoals": {viewer, anything}, "brief": {viewer, anything},

	"subscriptions": {editor, anything},
	"setup":         {admin, anything}, "sharedLinks": {admin, anything}, "appQuarantine": {admin, `(DAYS)` + anything},
}

// deeperRules are the questions that a field's own rule does not settle.
var deeperRules = map[string]rank{
	`conversions(DAYS) { rows { at } }`:                                                                viewer,
	`conversions(DAYS) { pageInfo { endCursor } }`:                                                     viewer,
	`explore(DAYS, by: [PROPERTY], property: "plan") { exact }`:                                        viewer,
	`influence(DAYS, where: [{dimension: PROPERTY, property: "plan", values: ["a"]}]) { exact }`:       viewer,
	`conversions(DAYS, where: [{dimension: PROPERTY, property: "plan", values: ["a"]}]) { total }`:     viewer,
	`referralChains(DAYS, where: [{dimension: PROPERTY, property: "plan", values: ["a"]}]) { shares }`: viewer,
	`explore(DAYS, by: [NEXT_PAGE]) { exact }`:                                                         wholeLink,
	`explore(DAYS, by: [PAGE], orderBy: BOUNCE_RATE) { exact }`:                                        wholeLink,
	`funnel(DAYS, steps: [{where: []}, {where: [{dimension: ENTRY_PAGE, values: ["/"]}]}]) { exact }`:  wholeLink,
}

func (g guarded) fieldsOf(t *testing.T, typeName string) (names []string) {
	var data struct {
		Type struct{ Fields []struct{ Name string } }
	}
	listed := g.Query(t, `{ type: __type(name: "`+typeName+`") { fields(includeDeprecated: true) { name } } }`, nil)
	if err := json.Unmarshal([]byte(listed), &data); err != nil {
		t.Fatal(err)
	}
	for _, field := range data.Type.Fields {
		names = append(names, field.Name)
	}
	return names
}

func isForbidden(answer dogeartest.Answer) bool {
	return len(answer.Errors) > 0 && answer.Errors[0].Extensions.Code == "FORBIDDEN"
}

func (g guarded) checkSiteFields(t *testing.T) {
	expectEntries(t, "siteFieldRules", siteFieldRules, g.fieldsOf(t, "Site"))
	questions := maps.Clone(deeperRules)
	for name, rule := range siteFieldRules {
		questions[name+rule.rest] = rule.least
	}
	days := `range: {from: "` + recentDate(0) + `", to: "` + recentDate(1) + `"}`
	for _, question := range slices.Sorted(maps.Keys(questions)) {
		query := `{ site(slug: "granted") { ` + strings.ReplaceAll(question, "DAYS", days) + ` } }`
		for who, caller := range g.readers {
			answer := g.TryQuery(t, query, nil, caller.header)
			// The reports of the other modes get as far as saying so.
			failed := len(answer.Errors) > 0 && !isForbidden(answer) && !strings.Contains(answer.Errors[0].Message, "ENGAGEMENT")
			if failed || isForbidden(answer) != (caller.rank < questions[question]) {
				t.Errorf("%s asks for %s: got %.200s %+v", who, question, answer.Data, answer.Errors)
			}
		}
	}
}
