package e2e

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
)

// audience is who may call a route.
type audience int

const (
	// anyone gets the same reply, whatever their credentials and whether or not the site exists.
	anyone audience = iota
	knownCallers
	admins
	adminTokens
	// knownTokens are the known callers who send no cookie.
	knownTokens
	cronCallers
	// senders are anyone with no token of Dogear's, and the tokens that may write.
	senders
)

type routeRule struct {
	audience audience
	// status is what the audience gets for a request whose body is routeBody.
	status int
	// request is "METHOD /path", where the pattern does not give one. SLUG stands for a site.
	request string
}

const routeBody = `{"query": "{ sites { slug } }"}`

// routeRules has every pattern that the server mounts.
var routeRules = map[string]routeRule{
	"POST /graphql":    {knownCallers, 200, ""},
	"OPTIONS /graphql": {anyone, 403, ""},
	"POST /mcp":        {knownTokens, 400, ""},
	"GET /metrics":     {adminTokens, 200, ""},
	"GET /healthz":     {anyone, 200, ""},
	"GET /readyz":      {anyone, 200, ""},

	"POST /api/imports/{id}/{piece}": {admins, 404, "POST /api/imports/1/0"},

	"GET /admin/jobs": {anyone, 307, ""},
	"/admin/jobs/":    {admins, 200, "GET /admin/jobs/api/queues"},

	"POST /api/cron/telemetry/reconcile": {cronCallers, 200, ""},
	"GET /api/cron/telemetry/rollup":     {cronCallers, 200, ""},
	"POST /api/cron/telemetry/rollup":    {cronCallers, 200, ""},

	"GET /{$}":            {anyone, 200, "GET /"},
	"GET /add-site":       {anyone, 200, ""},
	"GET /add-site/":      {anyone, 200, ""},
	"GET /sites":          {anyone, 200, ""},
	"GET /sites/":         {anyone, 200, "GET /sites/SLUG/shares"},
	"GET /settings":       {anyone, 200, ""},
	"GET /settings/":      {anyone, 200, "GET /settings/users"},
	"GET /dashboard/FILE": {anyone, 200, "GET /dashboard/app.js"},
	"GET /graphiql":       {anyone, 200, ""},
	"GET /graphiql/{$}":   {anyone, 307, "GET /graphiql/"},
	"GET /graphiql/FILE":  {anyone, 200, "GET /graphiql/app.css"},
	"GET /demo":           {anyone, 307, ""},
	"/demo/":              {anyone, 200, "GET /demo/"},
	"GET /privacy/{site}": {anyone, 404, "GET /privacy/SLUG"},

	"GET /shared/{page}":        {anyone, 200, "GET /shared/SLUG"},
	"GET /shared/{page}/":       {anyone, 200, "GET /shared/SLUG/sites"},
	"GET /unsubscribe/{token}":  {anyone, 404, "GET /unsubscribe/SLUG"},
	"POST /unsubscribe/{token}": {anyone, 404, "POST /unsubscribe/SLUG"},

	"GET /t.js":   {anyone, 200, ""},
	"GET /t.d.ts": {anyone, 200, ""},
	"GET /a.js":   {anyone, 200, ""},
	"GET /a.d.ts": {anyone, 200, ""},

	"GET /app-client.js":   {anyone, 200, ""},
	"GET /app-client.d.ts": {anyone, 200, ""},

	"POST /api/telemetry/collect":           {senders, 400, ""},
	"OPTIONS /api/telemetry/collect":        {anyone, 403, ""},
	"POST /api/event":                       {senders, 400, ""},
	"OPTIONS /api/event":                    {anyone, 403, ""},
	"POST /api/send":                        {senders, 400, ""},
	"OPTIONS /api/send":                     {anyone, 403, ""},
	"POST /api/telemetry/erase":             {anyone, 401, "POST /api/telemetry/erase?site=granted"},
	"POST /api/telemetry/opt-out":           {anyone, 400, "POST /api/telemetry/opt-out?site=granted"},
	"OPTIONS /api/telemetry/erase":          {anyone, 403, ""},
	"POST /api/telemetry":                   {anyone, 400, ""},
	"OPTIONS /api/telemetry":                {anyone, 204, ""},
	"POST /api/analytics/{site}/collect":    {anyone, 404, "POST /api/analytics/SLUG/collect"},
	"OPTIONS /api/analytics/{site}/collect": {anyone, 404, "OPTIONS /api/analytics/SLUG/collect"},

	"GET /api/auth/status":        {anyone, 200, ""},
	"POST /api/auth/sign-in":      {anyone, 401, ""},
	"POST /api/auth/first-admin":  {anyone, 403, ""},
	"POST /api/auth/password":     {anyone, 401, ""},
	"POST /api/auth/link":         {anyone, 403, ""},
	"POST /api/auth/enter":        {anyone, 403, ""},
	"POST /api/auth/forgot":       {anyone, 403, ""},
	"POST /api/auth/unlock":       {anyone, 403, ""},
	"GET /api/auth/oidc/start":    {anyone, 303, ""},
	"GET /api/auth/oidc/callback": {anyone, 303, ""},
	"POST /api/auth/sign-out":     {anyone, 200, ""},
}

var (
	mountedRoute = regexp.MustCompile(`msg=mounted route="?([^"\n]+)`)
	bundledFile  = regexp.MustCompile(`^(GET /(?:dashboard|graphiql)/)[\w.-]+\.\w+$`)
)

func (g guarded) checkRoutes(t *testing.T) {
	// The routes are logged before any request is served, but the log is read apart from the replies.
	dogeartest.Eventually(t, "the routes are logged", regexpIn(g.Server, `msg=mounted route="GET /metrics"`))
	var patterns []string
	for _, match := range mountedRoute.FindAllStringSubmatch(g.Log(), -1) {
		patterns = append(patterns, bundledFile.ReplaceAllString(match[1], "${1}FILE"))
	}
	expectEntries(t, "routeRules", routeRules, patterns)

	for _, pattern := range slices.Sorted(maps.Keys(routeRules)) {
		t.Run(pattern, func(t *testing.T) {
			rule := routeRules[pattern]
			method, path, _ := strings.Cut(cmp.Or(rule.request, pattern), " ")
			call := func(slug string, headers ...string) dogeartest.Reply {
				reply := g.Request(t, method, strings.ReplaceAll(path, "SLUG", slug), routeBody, append(headers, "Content-Type: application/json")...)
				if to := reply.Header.Get("Location"); to != "" && !strings.HasPrefix(to, guardedPath+"/") {
					t.Errorf("it leads to %s, outside the public URL", to)
				}
				return reply
			}
			switch rule.audience {
			case anyone:
				g.checkOpenRoute(t, rule, strings.HasPrefix(path, "/api/auth/"), call)
			case senders:
				g.checkBeaconRoute(t, rule, call)
			default:
				g.checkGuardedRoute(t, rule, method, call)
			}
		})
	}
}

type routeCall func(slug string, headers ...string) dogeartest.Reply

func (g guarded) checkOpenRoute(t *testing.T, rule routeRule, actsOnSignIn bool, call routeCall) {
	const absent = "absent"
	want := call(absent)
	expectReply(t, "with no such site", want, rule.status, "")
	callers := joined(g.strangers, g.viewers)
	callers["a writer's token"] = g.writer
	for who, header := range callers {
		// TestAccounts has what these routes do with a user's own cookie.
		if actsOnSignIn && strings.HasPrefix(header, "Cookie:") {
			continue
		}
		got := call(hiddenSite, header)
		if got.Status != want.Status || (got.Body != want.Body && strings.ReplaceAll(got.Body, hiddenSite, absent) != want.Body) {
			t.Errorf("%s: got %d %.200s, want %d %.200s", who, got.Status, got.Body, want.Status, want.Body)
		}
	}
}

func (g guarded) checkBeaconRoute(t *testing.T, rule routeRule, call routeCall) {
	for header, status := range map[string]int{
		g.strangers["nobody"]: rule.status, g.viewers["a viewer"]: rule.status, g.writer: rule.status,
		g.strangers["a revoked token"]: http.StatusUnauthorized, g.viewers["a viewer's token"]: http.StatusForbidden,
		g.viewers["an editor's token"]: http.StatusForbidden, g.viewers["a link to the site"]: http.StatusUnauthorized,
	} {
		expectReply(t, header, call(hiddenSite, header), status, "")
	}
}

func (g guarded) checkGuardedRoute(t *testing.T, rule routeRule, method string, call routeCall) {
	const refused, forbidden = http.StatusUnauthorized, http.StatusForbidden
	want := map[audience]struct{ writer, viewer, signedInAdmin, adminToken, cron int }{
		knownCallers: {forbidden, rule.status, rule.status, rule.status, refused},
		knownTokens:  {forbidden, rule.status, refused, rule.status, refused},
		admins:       {forbidden, forbidden, rule.status, rule.status, refused},
		adminTokens:  {forbidden, forbidden, forbidden, rule.status, refused},
		cronCallers:  {refused, refused, refused, refused, rule.status},
	}[rule.audience]
	for who, header := range g.strangers {
		expectReply(t, who, call(hiddenSite, header), refused, "")
	}
	for who, header := range g.viewers {
		reply, status := call(hiddenSite, header), want.viewer
		if rule.audience == knownTokens && strings.HasPrefix(header, "Cookie:") {
			status = refused
		}
		if expectReply(t, who, reply, status, ""); strings.Contains(reply.Body, hiddenSite) {
			t.Errorf("%s is told of the site: %s", who, reply.Body)
		}
	}
	expectReply(t, "a writer's token", call("granted", g.writer), want.writer, "")
	expectReply(t, "a signed-in admin", call(hiddenSite, g.signedInAdmin), want.signedInAdmin, "")
	expectReply(t, "the admin token", call(hiddenSite, "Authorization: Bearer "+dogeartest.AdminToken), want.adminToken, "")
	expectReply(t, "the cron secret", call(hiddenSite, "Authorization: Bearer "+dogeartest.CronSecret), want.cron, "")

	// A sibling host is the hard case, since the browser sends it the cookie.
	sibling := call(hiddenSite, g.signedInAdmin, "Origin: https://www.example.com", "Sec-Fetch-Site: same-site")
	if allowed := sibling.Header.Get("Access-Control-Allow-Origin"); allowed != "" {
		t.Errorf("a page on %s may read the reply", allowed)
	}
	if method != http.MethodGet && rule.audience != cronCallers && rule.audience != knownTokens {
		expectReply(t, "a page on another origin", sibling, forbidden, "another origin")
	}
}

// The job UI has routes of its own under one pattern, and checks nothing itself.
func (g guarded) checkJobChanges(t *testing.T) {
	const paused = `SELECT count(*) FROM river_queue WHERE paused_at IS NOT NULL`
	g.database.Exec(t, `INSERT INTO river_queue (name, updated_at) VALUES ('spare', now())`)
	pause := func(headers ...string) dogeartest.Reply {
		return g.Request(t, http.MethodPut, "/admin/jobs/api/queues/spare/pause", "{}", headers...)
	}
	for who, header := range g.strangers {
		expectReply(t, who, pause(header), http.StatusUnauthorized, "")
	}
	for who, header := range g.viewers {
		expectReply(t, who, pause(header), http.StatusForbidden, "only an admin")
	}
	for _, from := range []string{"Sec-Fetch-Site: same-site", "Sec-Fetch-Site: cross-site", "Origin: https://www.example.com", "Origin: null"} {
		expectReply(t, from, pause(g.signedInAdmin, from), http.StatusForbidden, "another origin")
	}
	if g.database.Count(t, paused) != 0 {
		t.Error("a refused request paused the queue")
	}
	expectReply(t, "its own page", pause(g.signedInAdmin, "Sec-Fetch-Site: same-origin"), http.StatusOK, "")
	if g.database.Count(t, paused) != 1 {
		t.Error("the admin could not pause the queue")
	}

	if page := g.Request(t, http.MethodGet, "/admin/jobs/", nil, g.signedInAdmin); page.Header.Get("X-Frame-Options") != "DENY" {
		t.Errorf("another origin may frame the page: %v", page.Header)
	}
	if to := g.Request(t, http.MethodGet, "/admin/jobs/", nil, "Accept: text/html").Header.Get("Location"); to != guardedPath+"/?next=jobs" {
		t.Errorf("a browser that is not signed in is sent to %q", to)
	}
	wayBack := `<a href="` + guardedPath + `/settings"`
	expectReply(t, "its page", g.Request(t, http.MethodGet, "/admin/jobs/queues", nil, g.signedInAdmin), http.StatusOK, wayBack)
}

func (g guarded) checkAPIOrigin(t *testing.T) {
	from := "Origin: " + apiOrigin
	for what, c := range map[string]struct {
		reply  dogeartest.Reply
		status int
	}{
		"a preflight": {g.Request(t, http.MethodOptions, "/graphql", nil, from), http.StatusNoContent},
		"a token":     {callerOf(t, g.Server, from, g.viewers["a viewer's token"]), http.StatusOK},
		"no token":    {callerOf(t, g.Server, from), http.StatusUnauthorized},
		"a cookie":    {callerOf(t, g.Server, from, g.signedInAdmin), http.StatusForbidden},
	} {
		expectReply(t, what, c.reply, c.status, "")
		if h := c.reply.Header; h.Get("Access-Control-Allow-Origin") != apiOrigin || h.Get("Access-Control-Allow-Credentials") != "" {
			t.Errorf("%s: got %v", what, h)
		}
	}
}

func joined(a, b map[string]string) map[string]string {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both
}
