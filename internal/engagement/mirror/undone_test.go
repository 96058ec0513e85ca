package mirror_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/history"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

func TestTheMirrorGivesNoUndoneEventBack(t *testing.T) {
	t.Parallel()
	f := newFixture(t, pgtest.Plain, pgtest.Apache)
	own := f.fill(t, 1, 50)
	service := &history.Service{Pool: f.Pool, Store: f.Store, Now: f.Now}
	const line = `{"type":"pageview","visitorId":"imported-one","sessionId":"s","path":"/old","ts":%d}` + "\n"
	in, err := history.OpenStream("export", strings.NewReader(
		fmt.Sprintf(line+line, f.Now().AddDate(0, 0, -88).UnixMilli(), f.Now().AddDate(0, 0, -10).UnixMilli())))
	must(t, err)
	defer in.Close()
	im, err := service.Run(t.Context(), history.Request{Site: f.site, Format: history.FormatNamed("jsonl"), Input: in})
	must(t, err)
	f.catchUp(t)
	f.Advance(5 * 24 * time.Hour)
	f.reconcile(t)
	before := calendar.Range{From: f.days.From - 100, To: f.days.From - 3}
	expectViews := func(want int64) {
		t.Helper()
		for _, store := range []*storetest.Fixture{f.Fixture, f.mirror} {
			if got := store.Count(t, `SELECT coalesce(sum(views), 0) / 3 FROM content_days WHERE day <= $1`, before.To); int64(got) != want {
				t.Errorf("%d views, not %d (in the mirror: %t)", got, want, store == f.mirror)
			}
		}
	}
	expectViews(2)

	_, err = service.Undo(t.Context(), f.site, im.ID)
	must(t, err)
	f.reconcile(t)
	f.catchUp(t)
	f.expectBoth(t, own)
	expectViews(0)
	f.mirror.ExpectNowhere(t, "imported-one")

	// The mirror never has the record of an import that failed.
	stray := bruteforce.Generate(storetest.Seeded(3), f.site, f.days, 20)
	for i := range stray {
		stray[i].ImportID = im.ID + 1
	}
	f.mirror.Append(t, stray...)
	f.reconcile(t)
	f.expectBoth(t, own)
}
