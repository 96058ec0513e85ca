package e2e

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

type sharedLink struct {
	Link        struct{ ID string }
	URL, Secret string
}

func (l sharedLink) header() string { return "Authorization: Bearer " + l.Secret }

// sharedLinkWith makes a link. input holds further fields of CreateSharedLinkInput.
func sharedLinkWith(t *testing.T, server *dogeartest.Server, slug, input string) sharedLink {
	t.Helper()
	var data struct{ Made sharedLink }
	made := server.Query(t, `mutation { made: createSharedLink(input: {site: "`+slug+`", name: "test", `+input+`}) { link { id } url secret } }`, nil)
	if err := json.Unmarshal([]byte(made), &data); err != nil {
		t.Fatal(err)
	}
	return data.Made
}

func TestSharedLinks(t *testing.T) {
	t.Parallel()
	database := pgtest.Plain.Migrated(t)
	env := dogeartest.On(database.URL, "DOGEAR_LOG_LEVEL=debug")
	n, other := engagementNode{env.Serve(t), database}, env.With("DOGEAR_ROLE=web").Serve(t)
	slug := n.site(t, "").slug

	t.Run("it ends at once on every node", func(t *testing.T) {
		revoked, expired, orphan := sharedLinkWith(t, n.Server, slug, ""), sharedLinkWith(t, n.Server, slug, `expiresAt: "2999-01-01T00:00:00Z"`), n.site(t, "")
		links := []sharedLink{revoked, expired, sharedLinkWith(t, n.Server, orphan.slug, "")}
		for _, link := range links {
			expectReply(t, "at first", callerOf(t, other, link.header()), http.StatusOK, "VIEWER")
		}
		n.Query(t, `mutation { revokeSharedLink(id: "`+revoked.Link.ID+`") deleteSite(slug: "`+orphan.slug+`") }`, nil)
		database.Exec(t, `UPDATE shared_links SET expires_at = now() WHERE id = $1::text::int`, expired.Link.ID)
		for _, link := range links {
			expectReply(t, "afterwards", callerOf(t, other, link.header()), http.StatusUnauthorized, "")
		}
	})
	t.Run("a password", func(t *testing.T) {
		const input = `password: "` + userPassword + `"`
		link, second := sharedLinkWith(t, n.Server, slug, input), sharedLinkWith(t, n.Server, slug, input)
		unlock := func(password string) dogeartest.Reply {
			return n.Request(t, http.MethodPost, "/api/auth/unlock", dogeartest.Object{"token": link.Secret, "password": password})
		}
		var unlocked struct{ Token string }
		if err := json.Unmarshal([]byte(unlock(userPassword).Body), &unlocked); err != nil {
			t.Fatal(err)
		}
		expectReply(t, "on another node", callerOf(t, other, "Authorization: Bearer "+unlocked.Token), http.StatusOK, "VIEWER")
		pass := strings.TrimPrefix(unlocked.Token, link.Secret)
		for _, header := range []string{link.header(), second.header() + pass, link.header() + ".9" + pass[1:]} {
			expectReply(t, "without it", callerOf(t, other, header), http.StatusUnauthorized, "PASSWORD_NEEDED")
		}
		for range 10 {
			expectReply(t, "a wrong one", unlock("wrong"), http.StatusBadRequest, "is not this link's")
		}
		expectReply(t, "after ten", unlock(userPassword), http.StatusTooManyRequests, "too many")
	})
	t.Run("only its own origins frame it, and its secret is nowhere", func(t *testing.T) {
		link := sharedLinkWith(t, n.Server, slug, `frameOrigins: ["HTTPS://Wiki.example.com/", "http://localhost:3000"]`)
		address, _ := url.Parse(link.URL)
		for path, want := range map[string]string{
			address.Path + "sites/" + slug: "http://localhost:3000 https://wiki.example.com;", "/shared/aaaaaaaaaaaaaaaa/": "'none';", "/shared/%00/": "'none';",
		} {
			if got := n.Request(t, http.MethodGet, path, nil).Header.Get("Content-Security-Policy"); !strings.Contains(got, "frame-ancestors "+want) {
				t.Errorf("%s has the policy %s", path, got)
			}
		}
		callerOf(t, n.Server, link.header())
		stored := database.Count(t, `SELECT count(*) FROM shared_links l WHERE strpos(l::text, $1) > 0`, link.Secret[12:])
		if address.Fragment != link.Secret || stored > 0 || strings.Contains(n.Log(), link.Secret[12:]) {
			t.Errorf("the secret of %s is stored, logged or sent", link.URL)
		}
	})
	t.Run("bad input", func(t *testing.T) {
		for input, want := range map[string]string{
			`frameOrigins: ["https://a.example; script-src *"]`: "frameOrigins:", `frameOrigins: ["*"]`: "frameOrigins:",
			`expiresAt: "2020-01-01T00:00:00Z"`: "expiresAt:", `password: ""`: "password:", `where: [{dimension: PAGE, values: []}]`: "where[0].values:",
			`where: [{dimension: PAGE, op: IS_NOT, scope: VISITOR, values: ["/"]}]`: "where:",
		} {
			answer := n.TryQuery(t, `mutation { createSharedLink(input: {site: "`+slug+`", name: "a", `+input+`}) { url } }`, nil)
			if len(answer.Errors) != 1 || !strings.HasPrefix(answer.Errors[0].Message, want) {
				t.Errorf("%s: got %+v, want %s", input, answer, want)
			}
		}
	})
	t.Run("a popular one is told to wait, and nobody else is", func(t *testing.T) {
		link := sharedLinkWith(t, n.Server, slug, "")
		reply := callerOf(t, n.Server, link.header())
		for asked := 0; reply.Status == http.StatusOK && asked < 5000; asked++ {
			reply = callerOf(t, n.Server, link.header())
		}
		if expectReply(t, "in the end", reply, http.StatusTooManyRequests, "asked too much"); reply.Header.Get("Retry-After") == "" {
			t.Error("it is not told how long")
		}
		expectReply(t, "another link", callerOf(t, n.Server, sharedLinkWith(t, n.Server, slug, "").header()), http.StatusOK, "VIEWER")
	})
	t.Run("nothing outside its conditions shows", func(t *testing.T) { checkLinkSeesNothingOutside(t, n) })
}
