package subscription_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/team/subscription"
	"github.com/dogear/dogear/internal/testkit/mailtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

const (
	day = 24 * time.Hour
	// untilMonday leads from the fixture's start to 08:00 in Berlin.
	untilMonday = 4*day - 5*time.Hour
)

func TestEachBriefGoesOnceInTheSitesMorningAndIsCaughtUp(t *testing.T) {
	f := newFixture(t)
	f.subscribe(subscription.Weekly, subscription.Email, "Ed@example.com ")
	f.subscribe(subscription.Monthly, subscription.Email, "ed@example.com")
	if next := f.first().NextAt; !next.Equal(storetest.Start.Add(untilMonday)) {
		t.Errorf("the first is due at %s", next)
	}
	f.Advance(untilMonday - time.Second)
	f.expect("a second early")
	f.Advance(time.Second)
	f.expect("on Monday", "blog, 2 to 8 November 2026")
	f.expect("again")
	f.Advance(15 * day)
	f.expect("after an outage", "blog, 9 to 15 November", "blog, 16 to 22 November")
	f.Advance(42 * day)
	f.expect("after a long one", "blog, November 2026", "blog, December 2026",
		"blog, 7 to 13 December", "blog, 14 to 20 December", "blog, 21 to 27 December", "blog, 28 December 2026 to 3 January")
}

func TestABriefWaitsForTheRollup(t *testing.T) {
	f := newFixture(t)
	f.subscribe(subscription.Weekly, subscription.Email, "ed@example.com")
	f.Append(t, storetest.Readers{Path: "/", At: f.Now(), Count: 3}.Events(f.site)...)
	f.Exec(t, `UPDATE rollup_marks SET marked_at = marked_at - interval '1 hour'`)
	f.Advance(untilMonday)
	f.expect("while reports are behind")
	f.RollUp(t)
	f.expect("once they are not", "blog, 2 to 8 November 2026: 3 visitors")
}

func TestAFailureIsShownAndRetriedUnlessItIsFinal(t *testing.T) {
	f := newFixture(t)
	f.subscribe(subscription.Weekly, subscription.Email, "ed@example.com")
	expectResult := func(when, problem string, waiting int) {
		t.Helper()
		f.expect(when)
		if s := f.first(); s.LastProblem == nil || !strings.Contains(*s.LastProblem, problem) || s.Waiting != waiting || !s.LastTriedAt.Equal(f.Now()) {
			t.Fatalf("%s: got %+v, want %q with %d waiting", when, s, problem, waiting)
		}
	}
	f.mail.Stop()
	f.Advance(untilMonday)
	expectResult("while the server is down", "connect to the mail server", 1)
	f.Advance(2 * day)
	expectResult("two days on", "connect to the mail server", 1)
	f.mail.Resume()
	f.expect("before the next try is due")
	f.Advance(time.Minute)
	if f.expect("then", "blog, 2 to 8 November"); f.first().LastProblem != nil || f.first().Waiting != 0 {
		t.Errorf("after it was sent: %+v", f.first())
	}
	f.mail.Answer(func(mailtest.Mail) error { return &smtp.SMTPError{Code: 550, Message: "no such user"} })
	f.Advance(5 * day)
	expectResult("for an address that is gone", "no such user", 0)
}

func TestUnsubscribingEndsWhatIsWaitingToo(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	id := f.subscribe(subscription.Weekly, subscription.Email, "ed@example.com").Subscription.ID
	must(t, f.service.Test(ctx, id, anySite))
	must(t, f.service.Test(ctx, id, anySite))
	mail := f.expect("two tests at once", "Test: blog, 26 October to 1 November")[0]
	token := path.Base(strings.Trim(mail.Header.Get("List-Unsubscribe"), "<>"))

	f.Advance(untilMonday)
	must(t, f.service.Plan(ctx))
	if recipient, err := f.service.Unsubscribe(ctx, token); err != nil || recipient.What != "the weekly brief for blog" || !recipient.Ended {
		t.Fatalf("got %+v, %v", recipient, err)
	}
	f.Advance(7 * day)
	f.expect("afterwards")
	_, again := f.service.Create(ctx, f.site, subscription.Draft{Kind: subscription.Weekly, Channel: subscription.Email, To: "ed@example.com"})
	for _, err := range []error{again, f.service.Test(ctx, id, anySite)} {
		if err == nil || !strings.Contains(err.Error(), "unsubscribed") {
			t.Errorf("got %v, want it refused", err)
		}
	}
	for _, wrong := range []string{"", "zz", token[:20]} {
		if _, err := f.service.Unsubscribe(ctx, wrong); fault.CodeOf(err) != fault.CodeNotFound {
			t.Errorf("the token %q: got %v", wrong, err)
		}
	}
}

func TestASubscriptionGoesWithItsSegmentAndItsSite(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	where := []explore.Condition{{Dimension: explore.Page, Op: explore.Is, Values: []string{"/a"}, Scope: explore.EventScope}}
	segment, err := f.service.Segments.Create(ctx, f.site, &saved.Segment{Header: saved.Header{Name: "A"}, Where: where})
	must(t, err)
	draft := subscription.Draft{Kind: subscription.Weekly, Channel: subscription.Email, To: "ed@example.com", Segment: &segment.ID}
	if _, err := f.service.Create(ctx, f.Site(t, "other", "UTC"), draft); fault.CodeOf(err) != fault.CodeNotFound {
		t.Errorf("with another site's segment: got %v", err)
	}
	_, err = f.service.Create(ctx, f.site, draft)
	must(t, err)
	f.Visit(t, f.site, storetest.Readers{Path: "/a", At: f.Now(), Count: 2}, storetest.Readers{Path: "/b", At: f.Now(), Count: 5})
	f.Advance(untilMonday)
	f.expect("for a segment", "blog (A), 2 to 8 November 2026: 2 visitors")
	must(t, f.service.Segments.Delete(ctx, segment.ID, anySite))
	f.Advance(7 * day)
	f.expect("with it deleted")

	f.subscribe(subscription.Weekly, subscription.Email, "ed@example.com")
	f.Advance(7 * day)
	must(t, f.service.Plan(ctx))
	must(t, f.Sites.Delete(ctx, "blog"))
	f.expect("with the site deleted")
	must(t, f.Store.PurgeDeletedSites(ctx))
	if left := f.Count(t, `SELECT (SELECT count(*) FROM subscriptions) + (SELECT count(*) FROM outbox)`); left != 0 {
		t.Errorf("%d rows outlive the purge", left)
	}
}

func TestWebhooksKeepTheirIDAcrossTries(t *testing.T) {
	f := newFixture(t)
	type post struct{ id, body string }
	posts, statuses := make(chan post, 9), make(chan int, 9)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts <- post{r.Header.Get("Webhook-Id"), string(body)}
		w.WriteHeader(<-statuses)
	}))
	defer receiver.Close()
	made := f.subscribe(subscription.Weekly, subscription.Webhook, receiver.URL+"/hooks/a-secret-path")
	if !strings.HasPrefix(*made.Secret, "whsec_") || !strings.HasSuffix(made.Subscription.Recipient, "/…path") {
		t.Errorf("got %+v", made.Subscription)
	}
	f.Advance(untilMonday)
	for _, status := range []int{503, 204} {
		statuses <- status
		f.Advance(time.Minute)
		f.run()
	}
	if len(posts) != 2 {
		t.Fatalf("got %d posts, want 2", len(posts))
	}
	first, second := <-posts, <-posts
	var body struct {
		Type, Site, From, To string
		Summary              []string
	}
	must(t, json.Unmarshal([]byte(second.body), &body))
	if first != second || body.Type+body.Site+body.From+body.To+body.Summary[0] != "brief.weeklyblog2026-11-022026-11-08No visitor was counted." {
		t.Errorf("got %+v, then %+v", first, second)
	}
}
