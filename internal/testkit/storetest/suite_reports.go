package storetest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
)

var seeds = flag.Int("seeds", 0, "how many seeds each property test tries, in place of the store's own number")

// They have a 25-hour day, an old name, and offsets of -11, +5:30 and +13:45.
var zones = []string{"UTC", "America/New_York", "Asia/Calcutta", "Pacific/Chatham", "Pacific/Pago_Pago"}

func testReportsEqualABruteForceCount(t *testing.T, f *Subject) {
	for seed := range f.seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := Seeded(uint64(seed))
			s := f.Site(t, fmt.Sprint("site", seed), zones[seed%len(zones)])
			days := f.LastDays(s, 8)
			var sent []event.Event
			// The events are in no order, so every batch is late for days that are already rolled up.
			for batch := range slices.Chunk(bruteforce.Generate(random, s, days, 900), 100+random.IntN(200)) {
				again := slices.Concat(sent[:random.IntN(len(sent)/10+1)], batch[:len(batch)/10])
				if stored := f.Append(t, slices.Concat(batch, again)...).Stored; stored != int64(len(batch)) {
					t.Fatalf("stored %d events of %d new ones", stored, len(batch))
				}
				if sent = append(sent, batch...); random.IntN(4) > 0 {
					f.RollUp(t)
					bruteforce.Of(s, sent).Check(t, f.Reports, rangeAround(random, days), random)
				}
			}
			f.RollUp(t)
			for _, days := range []calendar.Range{days, rangeAround(random, days)} {
				bruteforce.Of(s, sent).Check(t, f.Reports, days, random)
			}
		})
	}
}

// rangeAround may reach a day beyond days on either side.
func rangeAround(random *rand.Rand, days calendar.Range) calendar.Range {
	a, b := calendar.Day(random.IntN(days.Days()+2)), calendar.Day(random.IntN(days.Days()+2))
	return calendar.Range{From: days.From - 1 + min(a, b), To: days.From - 1 + max(a, b)}
}
