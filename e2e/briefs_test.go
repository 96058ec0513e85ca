package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/mailtest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

func TestEachBriefArrivesThroughAnOutageAndAKill(t *testing.T) {
	t.Parallel()
	const recipients, repeated = 12, "reader4@example.com"
	mail, database := mailtest.Start(t), pgtest.Plain.Migrated(t)
	env := dogeartest.On(database.URL, mail.Settings()...)
	web := env.With("DOGEAR_ROLE=web").Serve(t)
	web.Query(t, `mutation { createSite(input: {slug: "blog"}) { slug } }`, nil)
	for i := range recipients {
		web.Query(t, `mutation ($to: String!) { createSubscription(input: {site: "blog", kind: WEEKLY_BRIEF, channel: EMAIL, to: $to}) { secret } }`,
			dogeartest.Object{"to": fmt.Sprintf("reader%d@example.com", i)})
	}
	// No worker has run for a week, and now the mail server is down.
	database.Exec(t, `UPDATE subscriptions SET memory = jsonb_build_object('uncovered', (memory->>'uncovered')::int - 7)`)
	mail.Stop()
	workers := map[string]*dogeartest.Server{}
	for _, name := range []string{"a", "b", "c"} {
		workers[name] = env.With("PGAPPNAME=" + name).Serve(t)
	}
	const results = `{ site(slug: "blog") { subscriptions { lastProblem waiting } } }`
	dogeartest.Eventually(t, "each has failed", func() bool {
		return strings.Count(web.Query(t, results, nil), "connect to the mail server") == recipients
	})

	// The sender of one dies in the only window: the server has all of it, and has yet to say so.
	whole, killed := make(chan struct{}), make(chan struct{})
	var first sync.Once
	mail.Answer(func(m mailtest.Mail) error {
		if m.To == repeated {
			first.Do(func() {
				close(whole)
				<-killed
			})
		}
		return nil
	})
	mail.Resume()
	<-whole
	var sender string
	if err := database.Pool.QueryRow(t.Context(), `SELECT a.application_name FROM subscriptions s
		JOIN pg_stat_activity a ON a.backend_xid = s.xmax WHERE s.target = $1`, repeated).Scan(&sender); err != nil {
		t.Fatal(err)
	}
	workers[sender].Kill(t)
	close(killed)
	dogeartest.Eventually(t, "each has been sent", func() bool {
		return strings.Count(web.Query(t, results, nil), `{"lastProblem":null,"waiting":0}`) == recipients
	})

	ids := map[string][]string{}
	for _, m := range mail.Mails() {
		ids[m.To] = append(ids[m.To], m.Header.Get("Message-Id"))
	}
	if twice := ids[repeated]; len(ids) != recipients || len(mail.Mails()) != recipients+1 || len(twice) != 2 || twice[0] != twice[1] {
		t.Errorf("want one each, and the same one twice for %s: got %v", repeated, ids)
	}
	checkUnsubscribing(t, web, mail.Mails()[0])
}

func checkUnsubscribing(t *testing.T, server *dogeartest.Server, mail mailtest.Mail) {
	address, err := url.Parse(strings.Trim(mail.Header.Get("List-Unsubscribe"), "<>"))
	if err != nil || !strings.Contains(mail.Text, address.String()) || !strings.Contains(mail.HTML, address.String()) {
		t.Fatalf("the mail has no way out: %v, %+v", err, mail)
	}
	running := func() int {
		return strings.Count(server.Query(t, `{ site(slug: "blog") { subscriptions { unsubscribedAt } } }`, nil), "null")
	}
	before := running()
	if expectReply(t, "a scanner's visit", server.Request(t, http.MethodGet, address.Path, nil), http.StatusOK, mail.To+" gets the weekly brief for blog"); running() != before {
		t.Error("a GET unsubscribed")
	}
	clicked := server.Request(t, http.MethodPost, address.Path, "List-Unsubscribe=One-Click", "Content-Type: application/x-www-form-urlencoded")
	if expectReply(t, "one click", clicked, http.StatusOK, "You are unsubscribed"); running() != before-1 {
		t.Errorf("%d subscriptions of %d are left", running(), before)
	}
}
