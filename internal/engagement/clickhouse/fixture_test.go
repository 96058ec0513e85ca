package clickhouse_test

import (
	"testing"
	"time"

	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/site"
)

const day = 24 * time.Hour

var must = storetest.Must

// fixture has one site in ClickHouse.
type fixture struct {
	*storetest.Spread
	blog *site.Site
}

func newFixture(t *testing.T) fixture {
	f := storetest.AddClickHouse(t, storetest.New(t, pgtest.Plain))
	return fixture{f, f.Site(t, "blog", "UTC")}
}

// erase erases some visitors, each by a request of their own, and returns the receipts.
func (f fixture) erase(t *testing.T, of *site.Site, subjects ...erasure.Subject) (receipts []*erasure.Erasure) {
	t.Helper()
	erasures := f.Erasures(t)
	for _, subject := range subjects {
		asked, err := erasures.Erase(t.Context(), of, subject)
		must(t, err)
		receipts = append(receipts, asked)
	}
	must(t, erasures.FinishPending(t.Context()))
	for i, asked := range receipts {
		var err error
		if receipts[i], err = erasures.Get(t.Context(), asked.ID); err != nil || receipts[i].CompletedAt == nil {
			t.Fatalf("an erasure is not complete: %v", err)
		}
	}
	return receipts
}
