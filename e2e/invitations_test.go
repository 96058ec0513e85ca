package e2e

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/mailtest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

var entryToken = regexp.MustCompile(`/#enter=(\w+)`)

func tokenIn(t *testing.T, text string) string {
	t.Helper()
	match := entryToken.FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("no link in %s", text)
	}
	return match[1]
}

func enterWith(t *testing.T, server *dogeartest.Server, token, password string) dogeartest.Reply {
	t.Helper()
	return server.Request(t, http.MethodPost, "/api/auth/enter", dogeartest.Object{"token": token, "password": password})
}

// The cases share one installation, and each builds on the one before.
func TestInvitationsAndResets(t *testing.T) {
	t.Parallel()
	mail, database := mailtest.Start(t), pgtest.Plain.Migrated(t)
	env := dogeartest.On(database.URL, "DOGEAR_ROLE=web", "DOGEAR_PUBLIC_URL=https://stats.example.com/dogear")
	server := env.With(mail.Settings()...).Serve(t)
	server.Query(t, `mutation { createSite(input: {slug: "blog"}) { slug } }`, nil)
	const email, reset = "ed@example.com", `mutation { resetPassword(id: "1") { url mailProblem } }`
	latest := func(count int) string {
		dogeartest.Eventually(t, "the mail is there", func() bool { return len(mail.Mails()) == count })
		return tokenIn(t, mail.Mails()[count-1].Text)
	}
	var cookie string

	t.Run("an invitation is mailed, and works once", func(t *testing.T) {
		made := server.Query(t, `mutation { inviteUser(input: {email: "Ed@example.com", role: EDITOR, sites: ["blog"]}) { url user { role fullRole hasPassword } } }`, nil)
		if got := valuesOfJSON(made); got != "null VIEWER EDITOR false" {
			t.Errorf("got %s", got)
		}
		token := latest(1)
		expectReply(t, "no password yet", trySignIn(t, server, email, ""), http.StatusUnauthorized, "")
		expectReply(t, "a short one", enterWith(t, server, token, "short"), http.StatusBadRequest, "password: must be")
		cookie = signInCookieOf(t, enterWith(t, server, token, userPassword))
		expectReply(t, "signed in", callerOf(t, server, cookie), http.StatusOK, email)
		expectReply(t, "again", enterWith(t, server, token, userPassword), http.StatusForbidden, "used")
	})
	t.Run("a reset that cannot be mailed is shown, and replaces the one before", func(t *testing.T) {
		server.Query(t, reset, nil)
		earlier := latest(2)
		mail.Stop()
		made := server.Query(t, reset, nil)
		mail.Resume()
		expectReply(t, "the earlier link", enterWith(t, server, earlier, userPassword), http.StatusForbidden, "")
		expectReply(t, "the old sign-in, until then", callerOf(t, server, cookie), http.StatusOK, email)
		expectReply(t, made, enterWith(t, server, tokenIn(t, made), "another long password"), http.StatusOK, "")
		expectReply(t, "the old sign-in", callerOf(t, server, cookie), http.StatusUnauthorized, "")
		expectReply(t, "the old password", trySignIn(t, server, email, userPassword), http.StatusUnauthorized, "")
	})
	t.Run("a user asks for their own, and a stranger learns nothing", func(t *testing.T) {
		forgot := func(email string) dogeartest.Reply {
			return server.Request(t, http.MethodPost, "/api/auth/forgot", dogeartest.Object{"email": email})
		}
		for range 3 {
			expectReply(t, "nobody's address", forgot("nobody@example.com"), http.StatusOK, `{"success":true}`)
		}
		expectReply(t, "a fourth time", forgot("nobody@example.com"), http.StatusTooManyRequests, "too many requests for a link")
		expectReply(t, "a user's", forgot(email), http.StatusOK, `{"success":true}`)
		token := latest(3)
		database.Exec(t, `UPDATE user_links SET expires_at = expires_at - interval '1 hour'`)
		if expectReply(t, "an hour later", enterWith(t, server, token, userPassword), http.StatusForbidden, "too old"); strings.Contains(server.Log(), token) {
			t.Error("the token is in the log")
		}
	})
	t.Run("with passwords off and the provider down, it collects and the command line lets one in", func(t *testing.T) {
		server.Query(t, reset, nil)
		mailed, down := latest(4), httptest.NewServer(nil)
		down.Close()
		strict := env.With("DOGEAR_ROLE=web,collector", "DOGEAR_NO_PASSWORDS=true", "DOGEAR_OIDC_ISSUER="+down.URL, "DOGEAR_OIDC_CLIENT_ID=dogear").Serve(t)
		engagementSite{engagementNode{strict, database}, "blog"}.send(t, "visitor", pageviewOf("/"))
		if to := strict.Request(t, http.MethodGet, "/api/auth/oidc/start", nil).Header.Get("Location"); to != "/dogear/?sign-on=unreachable" {
			t.Errorf("signing on leads to %s", to)
		}
		expectReply(t, "a password", trySignIn(t, strict, email, "another long password"), http.StatusForbidden, "turned off")
		expectReply(t, "a mailed link", enterWith(t, strict, mailed, userPassword), http.StatusForbidden, "")
		for _, command := range [][]string{{"user", "link", email}, {"user", "invite", "new@example.com", "--editor", "--site", "blog"}} {
			cookie := signInCookieOf(t, enterWith(t, strict, tokenIn(t, env.Run(t, command...)), ""))
			expectReply(t, command[1], callerOf(t, strict, cookie), http.StatusOK, command[2])
		}
	})
}
