package graph

import (
	"context"
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/site"
)

var admin = access.Principal{Admin: true}

// forestWatch knows the last forest that a store built, without keeping it.
type forestWatch struct {
	report.Source
	built weak.Pointer[sharegraph.Forest]
}

func (w *forestWatch) Forest(ctx context.Context, s *site.Site, since time.Time, counted sharegraph.Range) (*sharegraph.Forest, error) {
	forest, err := w.Source.Forest(ctx, s, since, counted)
	w.built = weak.Make(forest)
	return forest, err
}

func TestAnIdleConnectionKeepsNoForestAlive(t *testing.T) {
	f := storetest.New(t, pgtest.Plain)
	blog, watch := f.Site(t, "blog", "UTC"), &forestWatch{Source: f.Store}
	f.Append(t, event.Event{
		SiteID: blog.ID, ID: event.NewID("share"), At: f.Now(), Type: event.Share, VisitorID: "v", SessionID: "s", Path: "/", ShareToken: "token",
	})

	got := askOf(t, &Resolver{Sites: f.Sites, Reports: report.NewService(report.From(watch), f.Now)}, admin,
		`{ site(slug: "blog") { referralChains(range: {from: "2026-11-01", to: "2026-11-05"}) { trees { token } } } }`)
	storetest.ExpectSame(t, "the answer", `{"data":{"site":{"referralChains":{"trees":[{"token":"token"}]}}}}`, got)

	if runtime.GC(); watch.built.Value() != nil {
		t.Error("the forest outlives its response")
	}
}

func TestDeferredFieldsComeInTheOneResponse(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	f.Site(t, "blog", "UTC")
	const chains = `referralChains(range: {from: "2026-11-01", to: "2026-11-05"}) { shares }`
	got := askOf(t, &Resolver{Sites: f.Sites, Reports: f.Reports}, admin,
		`query ($late: Boolean = true) { site(slug: "blog") { ... @defer(if: $late) { a: `+chains+` } ...b @defer } } fragment b on Site { b: `+chains+` }`)
	storetest.ExpectSame(t, "the answer", `{"data":{"site":{"a":{"shares":0},"b":{"shares":0}}}}`, got)
}
