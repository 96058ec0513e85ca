package subscription_test

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/mail"
	"github.com/dogear/dogear/internal/team/brief"
	"github.com/dogear/dogear/internal/team/subscription"
	"github.com/dogear/dogear/internal/testkit/mailtest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/webhook"
	"github.com/dogear/dogear/internal/workspace/site"
)

var must = storetest.Must

// fixture is a site in Berlin, whose clock starts on Thursday 5 November at 13:00.
type fixture struct {
	*storetest.Fixture
	t       *testing.T
	site    *site.Site
	service *subscription.Service
	mail    *mailtest.Server
	// seen is how many mails expect has looked at.
	seen int
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{Fixture: storetest.New(t, pgtest.Plain), t: t, mail: mailtest.Start(t)}
	f.site = f.Site(t, "blog", "Europe/Berlin")
	server, err := mail.ParseServer(f.mail.URL)
	must(t, err)
	sender, err := mail.NewSender(server, mailtest.From)
	must(t, err)
	f.service = &subscription.Service{
		Pool: f.Pool, Sites: f.Sites, Segments: saved.NewSegments(f.Pool), IsBehind: f.Store.IsBehind, Mail: sender, Now: f.Now,
		Briefs:   brief.Writer{Reports: f.Reports, PublicURL: &url.URL{Scheme: "https", Host: "stats.example.com"}},
		Webhooks: webhook.NewSender(webhook.Guard{netip.MustParsePrefix("127.0.0.1/32")}, f.Now),
	}
	return f
}

func anySite(int32) bool { return true }

func (f *fixture) subscribe(kind subscription.Kind, channel subscription.Channel, to string) *subscription.New {
	f.t.Helper()
	made, err := f.service.Create(f.t.Context(), f.site, subscription.Draft{Kind: kind, Channel: channel, To: to})
	must(f.t, err)
	return made
}

// run does the work of the jobs, as three nodes at once.
func (f *fixture) run() {
	var nodes sync.WaitGroup
	for range 3 {
		nodes.Go(func() {
			ctx := f.t.Context()
			for _, err := range []error{f.service.Plan(ctx), f.service.SendMail(ctx), f.service.SendWebhooks(ctx)} {
				if err != nil {
					f.t.Error(err)
				}
			}
		})
	}
	nodes.Wait()
	// A node passes over a message while another holds its subscription.
	must(f.t, f.service.SendMail(f.t.Context()))
}

// expect runs the jobs, and checks that each new mail's subject starts as wanted.
func (f *fixture) expect(when string, want ...string) []mailtest.Mail {
	f.t.Helper()
	f.run()
	mails := f.mail.Mails()[f.seen:]
	f.seen += len(mails)
	var got []string
	for _, m := range mails {
		got = append(got, m.Subject)
	}
	slices.Sort(got)
	if !slices.EqualFunc(got, slices.Sorted(slices.Values(want)), strings.HasPrefix) {
		f.t.Fatalf("%s: got %q, want %q", when, got, want)
	}
	return mails
}

func (f *fixture) first() *subscription.Subscription {
	f.t.Helper()
	list, err := f.service.List(f.t.Context(), f.site)
	must(f.t, err)
	return list[0]
}
