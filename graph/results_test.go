package graph

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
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

	request := httptest.NewRequestWithContext(access.With(t.Context(), access.Principal{Admin: true}), http.MethodPost, "/graphql", strings.NewReader(
		`{"query": "{ site(slug: \"blog\") { referralChains(range: {from: \"2026-11-01\", to: \"2026-11-05\"}) { trees { token } } } }"}`))
	request.Header.Set("Content-Type", "application/json")
	reply := httptest.NewRecorder()
	NewHandler(&Resolver{Sites: f.Sites, Reports: report.NewService(report.From(watch), f.Now)}, slog.New(slog.DiscardHandler)).ServeHTTP(reply, request)
	storetest.ExpectSame(t, "the answer", `{"data":{"site":{"referralChains":{"trees":[{"token":"token"}]}}}}`, reply.Body.String())

	if runtime.GC(); watch.built.Value() != nil {
		t.Error("the forest outlives its response")
	}
}
