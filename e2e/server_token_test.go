package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/classify/geo/geotest"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

const (
	asNode       = "User-Agent: node"
	asAdminToken = "Authorization: Bearer " + dogeartest.AdminToken
	fromSeattle  = "X-Forwarded-For: " + geotest.Seattle
	anIPhone     = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1"
	storedReader = `concat_ws(' ', visitor_id, is_bot, device, nullif(country, ''))`
)

func (s engagementSite) writer(t *testing.T) (id, header string) {
	t.Helper()
	return apiTokenWith(t, s.Server, fmt.Sprintf(`role: WRITER, sites: [%q]`, s.slug))
}

func (s engagementSite) submit(visitor string) dogeartest.Object {
	return s.beacon(visitor, beaconEvent("form_submit", "/pricing", recentHour(13), "target", "demo"))
}

func TestBeaconsFromAServer(t *testing.T) {
	t.Parallel()
	serveEngagement(t, pgtest.Plain, "DOGEAR_GEOIP_DB="+geotest.IPinfoCore(t), "DOGEAR_RATE_LIMIT=10").run(t, map[string]func(*testing.T, engagementNode){
		"are conversions":             checkAServersEventsAreConversions,
		"describe the reader":         checkAServerDescribesItsReader,
		"have no limit by address":    checkAServerHasNoLimitByAddress,
		"need a token that may write": checkWrongTokensAreRefused,
		"leave other schemes alone":   checkOtherAuthorizationIsPassedOver,
		"are counted when they fail":  checkSetupCountsBots,
		"have a bound on their names": checkSetupSaysWhatWasLeftOut,
	})
}

func checkAServersEventsAreConversions(t *testing.T, n engagementNode) {
	s := n.site(t, "")
	_, adminAPIToken := apiTokenWith(t, n.Server, "role: ADMIN")
	writer := "Authorization: Bearer " + strings.TrimSpace(n.Run(t, "token", "create", "shop", "--write", s.slug))
	for i, token := range []string{asAdminToken, adminAPIToken, writer} {
		s.accept(t, s.submit(fmt.Sprint("v", i)), asNode, token)
	}
	s.expect(t, "conversions(DAYS) { total }", "3")
	dogeartest.Eventually(t, "the token is listed as used", func() bool {
		_, row, _ := strings.Cut(n.Run(t, "token", "list"), " shop ")
		row, _, _ = strings.Cut(row, "\n")
		return strings.HasSuffix(row, "writer of "+s.slug) && !strings.Contains(row, "never")
	})
}

func checkAServerDescribesItsReader(t *testing.T, n engagementNode) {
	s := n.site(t, `excludedNetworks: ["192.0.2.0/24"]`)
	_, token := s.writer(t)
	reader := dogeartest.Object{"userAgent": anIPhone, "ip": geotest.Seattle}
	s.accept(t, withFields(s.submit("a stated"), reader), asNode, token, "X-Forwarded-For: 192.0.2.1", "Cf-Ipcountry: DE")
	s.accept(t, s.submit("b unstated"), token, fromSeattle, "Cf-Ipcountry: DE")
	s.accept(t, withFields(s.submit("c no token"), reader))
	s.accept(t, withFields(s.submit("d crawler"), dogeartest.Object{"userAgent": "GPTBot/1.0", "ip": 7}), token)
	ownTeam := s.post(t, withFields(s.submit("e own"), dogeartest.Object{"ip": "192.0.2.9"}), token)
	expectReply(t, "a reader on an excluded network", ownTeam, http.StatusOK, acceptedReply(0))
	s.expectStored(t, storedReader, "a stated f mobile US", "b unstated f unknown", "c no token f desktop", "d crawler t unknown")
	if n.database.ExpectNowhere(t, geotest.Seattle, "15E148"); strings.Contains(n.Log(), geotest.Seattle) {
		t.Error("the address is in the log")
	}
}

func checkAServerHasNoLimitByAddress(t *testing.T, n engagementNode) {
	s, from := n.site(t, ""), "X-Forwarded-For: 198.51.100.7"
	_, token := s.writer(t)
	var last dogeartest.Reply
	for range 20 {
		last = s.post(t, s.submit("v"), from, "Authorization: Bearer dogear_wrong")
	}
	expectReply(t, "a wrong token, again and again", last, http.StatusTooManyRequests, "this address")
	for range 20 {
		s.accept(t, s.submit("v"), from, token)
	}
}

func checkWrongTokensAreRefused(t *testing.T, n engagementNode) {
	s := n.site(t, "")
	_, viewer := apiTokenWith(t, n.Server, fmt.Sprintf(`sites: [%q]`, s.slug))
	_, ofOtherSite := n.site(t, "").writer(t)
	id, revoked := s.writer(t)
	s.accept(t, s.submit("before"), asNode, revoked)
	n.Run(t, "token", "revoke", id)
	for header, want := range map[string]struct {
		status int
		text   string
	}{
		revoked:                           {http.StatusUnauthorized, "has been revoked"},
		"Authorization: Bearer dogear_no": {http.StatusUnauthorized, "is wrong"},
		"Authorization: Bearer undefined": {http.StatusUnauthorized, "is wrong"},
		"Authorization: Bearer":           {http.StatusUnauthorized, "is wrong"},
		viewer:                            {http.StatusForbidden, "may only read"},
		ofOtherSite:                       {http.StatusForbidden, "not write to that site"},
	} {
		expectReply(t, header, s.post(t, s.submit("after"), asNode, header), want.status, want.text)
	}
	s.expectStored(t, "visitor_id", "before")
	dogeartest.Eventually(t, "Install names the cause", func() bool {
		return valuesOfJSON(s.read(t, "setup { refusals { cause count } }")) == "[bad_token 6]"
	})

	for mutation, want := range map[string]string{
		`createApiToken(input: {name: "x", role: WRITER}) { secret }`:                                                          "sites: name the sites",
		`createApiToken(input: {name: "x", role: WRITER, sites: ["` + n.site(t, "mode: APP").slug + `"]}) { secret }`:          "only an ENGAGEMENT site",
		`createUser(input: {email: "a@example.com", password: "long enough", role: WRITER, sites: ["` + s.slug + `"]}) { id }`: "role: must be ADMIN, EDITOR or VIEWER",
	} {
		if errs := n.TryQuery(t, "mutation {"+mutation+"}", nil).Errors; len(errs) != 1 || !strings.Contains(errs[0].Message, want) {
			t.Errorf("%s: %+v, want %s", mutation, errs, want)
		}
	}
}

func checkOtherAuthorizationIsPassedOver(t *testing.T, n engagementNode) {
	s := n.site(t, `origins: ["https://staging.example.com"]`)
	const gateway = "Authorization: Bearer eyJhbGciOiJub25lIn0.e30."
	s.accept(t, s.submit("a basic"), "Authorization: Basic c3RhZ2luZzpzdGFnaW5n")
	s.accept(t, s.submit("b gateway"), gateway)
	s.accept(t, s.submit("c headless"), gateway, "Origin: https://staging.example.com", "User-Agent: HeadlessChrome/140.0")
	s.expectStored(t, storedReader, "a basic f desktop", "b gateway f desktop", "c headless t unknown")
}

func checkSetupCountsBots(t *testing.T, n engagementNode) {
	s := n.site(t, "")
	view, submit := dogeartest.Object{"type": "pageview", "path": "/a"}, dogeartest.Object{"type": "form_submit", "path": "/a"}
	sendEvents(t, n.Server, s.slug, "reader", []dogeartest.Object{view})
	sendEvents(t, n.Server, s.slug, "crawler", []dogeartest.Object{view, view, view}, "User-Agent: GPTBot/1.0")
	sendEvents(t, n.Server, s.slug, "buyer", []dogeartest.Object{view, submit}, asNode)
	s.expect(t, "setup { hasReaders takenForBots { events partial senders { name events actions reason } } }",
		`true 5 false [node 2 1 Its user agent names node, which is not a reader's browser.
		GPTBot 3 0 Its user agent is that of an AI crawler.]`)
}

func checkSetupSaysWhatWasLeftOut(t *testing.T, n engagementNode) {
	s := n.site(t, "")
	named := func(name string) dogeartest.Object {
		return beaconEvent("custom", "/a", recentHour(13), "name", name, "props", dogeartest.Object{"plan": "team"})
	}
	var lines strings.Builder
	for i := range 501 {
		fmt.Fprintf(&lines, `{"type":"custom","name":"n%03d","path":"/a","visitorId":"v","sessionId":"s","ts":%d}`+"\n", i, recentHour(12).UnixMilli())
	}
	runShell(t, n.Env, "dogear import --site "+s.slug+" -", lines.String())
	s.send(t, "v", named("n000"), named("late"))
	const fields = "propertyNames setup { leftOut { limit events properties } }"
	s.expect(t, fields, "[plan] 500 [late n500] []")
	if names := s.stored(t, "name"); names[0] != "(other)" || strings.Join(names[501:], " ") != "(other) n000" {
		t.Errorf("stored: %q, then %q", names[0], names[501:])
	}

	n.Query(t, fmt.Sprintf(`mutation { clearNames(site: %q) }`, s.slug), nil)
	s.send(t, "w", named("wanted"))
	s.expect(t, "eventNames "+fields, "[wanted] [plan] 500 [] []")
}

func TestAServerIsToldToRetryWhenTheStoreFails(t *testing.T) {
	t.Parallel()
	s := serveEngagement(t, pgtest.Plain).site(t, "")
	_, token := s.writer(t)
	s.database.Exec(t, `ALTER TABLE events RENAME TO away`)
	expectReply(t, "a browser", s.post(t, s.submit("v")), http.StatusOK, acceptedReply(0))
	reply := s.post(t, s.submit("v"), token)
	if expectReply(t, "a server", reply, http.StatusServiceUnavailable, "send the same beacon again"); reply.Header.Get("Retry-After") == "" {
		t.Error("it is not told when")
	}
	s.database.Exec(t, `ALTER TABLE away RENAME TO events`)
	s.accept(t, s.submit("v"), token)
	s.accept(t, s.submit("v"), token)
	s.suppress(t, "erased")
	expectReply(t, "an erased visitor", s.post(t, s.submit("erased"), token), http.StatusOK, acceptedReply(0))
	s.expectStored(t, "visitor_id", "v")
}
