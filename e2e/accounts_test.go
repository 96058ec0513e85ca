package e2e

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

const userPassword = "a password of some length"

// signInCookieOf returns the Cookie header that a browser would send after reply.
func signInCookieOf(t *testing.T, reply dogeartest.Reply) string {
	t.Helper()
	cookie, err := http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	if reply.Status != http.StatusOK || err != nil {
		t.Fatalf("not signed in: %+v", reply)
	}
	return "Cookie: " + cookie.Name + "=" + cookie.Value
}

func trySignIn(t *testing.T, server *dogeartest.Server, email, password string, headers ...string) dogeartest.Reply {
	t.Helper()
	return server.Request(t, http.MethodPost, "/api/auth/sign-in", dogeartest.Object{"email": email, "password": password}, headers...)
}

// signedInUser adds a user with a role and sites, written as in CreateUserInput, and returns their Cookie header.
func signedInUser(t *testing.T, server *dogeartest.Server, email, grant string) string {
	t.Helper()
	server.Query(t, `mutation { createUser(input: {email: "`+email+`", password: "`+userPassword+`", `+grant+`}) { id } }`, nil)
	return signInCookieOf(t, trySignIn(t, server, email, userPassword))
}

// apiTokenWith makes a token as signedInUser makes a user, and returns its id and its Authorization header.
func apiTokenWith(t *testing.T, server *dogeartest.Server, grant string) (id, header string) {
	t.Helper()
	var data struct {
		CreateAPIToken struct {
			Token  struct{ ID string }
			Secret string
		}
	}
	made := server.Query(t, `mutation { createApiToken(input: {name: "test", `+grant+`}) { token { id } secret } }`, nil)
	if err := json.Unmarshal([]byte(made), &data); err != nil {
		t.Fatal(err)
	}
	return data.CreateAPIToken.Token.ID, "Authorization: Bearer " + data.CreateAPIToken.Secret
}

// callerOf returns the reply to a query for who is calling.
func callerOf(t *testing.T, server *dogeartest.Server, headers ...string) dogeartest.Reply {
	t.Helper()
	return server.Request(t, http.MethodPost, "/graphql", `{"query": "{ me { role email } }"}`, append(headers, "Content-Type: application/json")...)
}

func expectReply(t *testing.T, what string, got dogeartest.Reply, status int, text string) {
	t.Helper()
	if got.Status != status || !strings.Contains(got.Body, text) {
		t.Errorf("%s: got %d %s, want %d with %q", what, got.Status, got.Body, status, text)
	}
}

var firstAdminLink = regexp.MustCompile(`Create the first admin: https://stats\.example\.com/dogear/#setup=(\w+)\n`)

// The cases share two nodes of one installation, and each builds on the one before.
func TestAccounts(t *testing.T) {
	t.Parallel()
	database := pgtest.Plain.Migrated(t)
	env := dogeartest.On(database.URL, "DOGEAR_PUBLIC_URL=https://stats.example.com/dogear")
	one, two := env.Serve(t), env.Serve(t)
	one.URL += "/dogear" // the proxy in front of the other strips the path
	var admin string

	t.Run("the printed link makes the first admin, once", func(t *testing.T) {
		links := make([]string, 2)
		for i, server := range []*dogeartest.Server{one, two} {
			dogeartest.Eventually(t, "the link is printed", func() bool { return firstAdminLink.MatchString(server.Log()) })
			links[i] = firstAdminLink.FindStringSubmatch(server.Log())[1]
		}
		create := func(token, email, password string) dogeartest.Reply {
			return two.Request(t, http.MethodPost, "/api/auth/first-admin", dogeartest.Object{"token": token, "email": email, "password": password})
		}
		expectReply(t, "status", one.Request(t, http.MethodGet, "/api/auth/status", nil), 200, `"needsFirstAdmin":true,"passwords":true,"signOn":false,"signedIn":false}`)
		expectReply(t, "no token", create("", "ed@example.com", userPassword), 403, "this link is wrong")
		expectReply(t, "short password", create(links[0], "ed@example.com", "short"), 400, "password: must be 10 to 256")

		reply := create(links[0], " Ed@Example.com ", userPassword)
		admin = signInCookieOf(t, reply)
		if got := reply.Header.Get("Set-Cookie"); !regexp.MustCompile(`^__Secure-dogear_sign_in=\w+; Path=/dogear; Max-Age=2592000; HttpOnly; Secure; SameSite=Lax$`).MatchString(got) {
			t.Errorf("Set-Cookie: %s", got)
		}
		expectReply(t, "me", callerOf(t, one, admin), 200, `{"role":"ADMIN","email":"ed@example.com"}`)
		expectReply(t, "status", one.Request(t, http.MethodGet, "/api/auth/status", nil, admin), 200, `"needsFirstAdmin":false,"passwords":true,"signOn":false,"signedIn":true}`)
		for _, link := range links {
			expectReply(t, "a link after the first admin", create(link, "other@example.com", userPassword), 403, "this link is wrong")
		}
	})

	t.Run("a page on another origin can do nothing with the cookie", func(t *testing.T) {
		for _, from := range [][]string{
			{"Sec-Fetch-Site: cross-site", "Origin: https://example.net"},
			{"Sec-Fetch-Site: same-site", "Origin: https://www.example.com"},
			{"Origin: http://stats.example.com"},
			{"Origin: null"},
		} {
			headers := append([]string{admin, "Content-Type: application/json"}, from...)
			for _, route := range []string{"/graphql", "/api/auth/sign-out", "/api/auth/sign-in", "/api/auth/password", "/api/auth/first-admin"} {
				reply := one.Request(t, http.MethodPost, route, `{"query": "mutation { createSite(input: {slug: \"forged\"}) { slug } }"}`, headers...)
				expectReply(t, route+" with "+from[0], reply, 403, "another origin")
			}
		}
		if got := one.Query(t, `{ sites { slug } }`, nil); got != `{"sites":[]}` {
			t.Errorf("got %s", got)
		}
		expectReply(t, "its own page", callerOf(t, one, admin, "Sec-Fetch-Site: same-origin"), 200, "ADMIN")
		expectReply(t, "its own page, behind a proxy that rewrites Host", callerOf(t, one, admin, "Origin: https://stats.example.com"), 200, "ADMIN")
		expectReply(t, "behind a proxy's own password", callerOf(t, one, admin, "Authorization: Basic eDp5"), 200, "ADMIN")
		expectReply(t, "a wrong token beside the cookie", callerOf(t, one, admin, "Authorization: Bearer wrong"), 401, "sign in")
	})

	t.Run("a change of password ends every sign-in, and gives a new one", func(t *testing.T) {
		here := signedInUser(t, one, "vi@example.com", "role: VIEWER")
		elsewhere := signInCookieOf(t, trySignIn(t, two, "VI@example.com", userPassword))
		change := func(current string) dogeartest.Reply {
			return one.Request(t, http.MethodPost, "/api/auth/password", dogeartest.Object{"currentPassword": current, "newPassword": "another password"}, here)
		}
		expectReply(t, "wrong password", change("not the password"), 400, "currentPassword")
		fresh := signInCookieOf(t, change(userPassword))
		expectReply(t, "the old cookie", callerOf(t, two, here), 401, "")
		expectReply(t, "another browser", callerOf(t, two, elsewhere), 401, "")
		expectReply(t, "the new cookie", callerOf(t, two, fresh), 200, "vi@example.com")

		if reply := one.Request(t, http.MethodPost, "/api/auth/sign-out", nil, fresh); !strings.Contains(reply.Header.Get("Set-Cookie"), "Max-Age=0") {
			t.Errorf("sign out: %+v", reply)
		}
		expectReply(t, "after signing out", callerOf(t, two, fresh), 401, "")
	})

	t.Run("nodes throttle together, and alike for an email that no user has", func(t *testing.T) {
		for _, email := range []string{"vi@example.com", "nobody@example.com"} {
			for i := range 10 {
				reply := trySignIn(t, []*dogeartest.Server{one, two}[i%2], email, "a wrong guess", "X-Forwarded-For: 192.0.2.7")
				expectReply(t, email, reply, 401, `{"success":false,"error":"the email or the password is wrong"}`)
			}
			reply := trySignIn(t, one, email, "another password", "X-Forwarded-For: 192.0.2.7")
			if expectReply(t, email, reply, 429, "too many wrong passwords"); reply.Header.Get("Retry-After") == "" {
				t.Error("no Retry-After")
			}
		}
		expectReply(t, "from another address", trySignIn(t, one, "vi@example.com", "another password", "X-Forwarded-For: 192.0.2.8"), 200, "")
	})

	t.Run("sharing an origin with a site is warned of, to those who may know", func(t *testing.T) {
		one.Query(t, `mutation {
			a: createSite(input: {slug: "same", origins: ["https://stats.example.com"]}) { slug }
			b: createSite(input: {slug: "blog", origins: ["https://www.example.com"]}) { slug } }`, nil)
		const query = `{ server { publicUrl sitesSharingOrigin } }`
		if got := one.Query(t, query, nil); got != `{"server":{"publicUrl":"https://stats.example.com/dogear","sitesSharingOrigin":["same"]}}` {
			t.Errorf("got %s", got)
		}
		_, viewer := apiTokenWith(t, one, `sites: ["blog"]`)
		if got := string(one.TryQuery(t, query, nil, viewer).Data); !strings.Contains(got, `"sitesSharingOrigin":[]`) {
			t.Errorf("a viewer got %s", got)
		}
		dogeartest.Eventually(t, "the warning is logged", regexpIn(one, `shares an origin.* site=same`))
	})

	t.Run("a proxy that is not trusted is warned of, and named to admins", func(t *testing.T) {
		wary := env.With("DOGEAR_TRUSTED_PROXIES=10.0.0.0/8").Serve(t)
		_, viewer := apiTokenWith(t, one, `sites: ["blog"]`)
		const forwarded, warning = "X-Forwarded-For: 192.0.2.9", "add it to DOGEAR_TRUSTED_PROXIES"
		expect := func(server *dogeartest.Server, want string, headers ...string) {
			t.Helper()
			if got := string(server.TryQuery(t, `{ server { untrustedProxy } }`, nil, headers...).Data); got != `{"server":{"untrustedProxy":`+want+`}}` {
				t.Errorf("got %s, want %s", got, want)
			}
		}
		expect(one, "null", admin, forwarded)
		expect(wary, "null", admin)
		if strings.Contains(one.Log()+wary.Log(), warning) {
			t.Error("warned for no reason")
		}
		expect(wary, `"127.0.0.1"`, admin, forwarded)
		expect(wary, `"127.0.0.1"`, admin, "CF-IPCountry: DE")
		expect(wary, "null", viewer, forwarded)
		if wary.Stop(t); strings.Count(wary.Log(), warning) != 1 || strings.Contains(wary.Log(), "192.0.2.9") {
			t.Error("want one warning, without the client's address")
		}
	})

	t.Run("commands", func(t *testing.T) {
		expect := func(stdin, command string, code int, text string) dogeartest.Output {
			t.Helper()
			out := env.Try(t, stdin, strings.Fields(command)...)
			if out.Code != code || !strings.Contains(out.Stdout+out.Stderr, text) {
				t.Errorf("dogear %s: got %+v, want exit %d with %q", command, out, code, text)
			}
			return out
		}
		expect("", "user add new@example.com", 1, "give the password on standard input")
		expect("\ufeff"+userPassword+"\r\n", "user add new@example.com --site blog", 0, "Added new@example.com: viewer of blog.")
		cookie := signInCookieOf(t, trySignIn(t, one, "new@example.com", userPassword))
		expect("", "user update ed@example.com --no-site", 1, "this is the last admin")
		expect("", "user update new@example.com --admin", 0, "new@example.com: admin.")
		expectReply(t, "after promotion", callerOf(t, one, cookie), 200, "ADMIN")
		expect("a reset password", "user password new@example.com", 0, "ended their sign-ins")
		expectReply(t, "after the reset", callerOf(t, one, cookie), 401, "")
		cookie = signInCookieOf(t, trySignIn(t, one, "new@example.com", "a reset password"))
		expect("", "user list", 0, "viewer of no site")
		expect("", "user delete new@example.com", 0, "Deleted")
		expectReply(t, "after deletion", callerOf(t, one, cookie), 401, "")

		secret := strings.TrimSuffix(expect("", "token create reports --site blog", 0, "Created token 3: viewer of blog.").Stdout, "\n")
		expectReply(t, "the token", callerOf(t, one, "Authorization: Bearer "+secret), 200, `{"role":"VIEWER","email":null}`)
		expect("", "token list", 0, "reports  "+secret[len(secret)-4:])
		_, signIn, _ := strings.Cut(admin, "=")
		for _, text := range []string{secret, signIn, userPassword, "192.0.2.7"} {
			if tables := database.TablesHolding(t, text); len(tables) > 0 || strings.Contains(one.Log()+two.Log(), text) {
				t.Errorf("%s is in %v, or in a log", text, tables)
			}
		}
		expect("", "token revoke 3", 0, "Revoked")
		expectReply(t, "the revoked token", callerOf(t, two, "Authorization: Bearer "+secret), 401, "")
	})
}

func regexpIn(server *dogeartest.Server, pattern string) func() bool {
	return func() bool { return regexp.MustCompile(pattern).MatchString(server.Log()) }
}
