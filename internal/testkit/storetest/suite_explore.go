package storetest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
)

func testExploreEqualsABruteForceCount(t *testing.T, f *Subject) {
	for seed := range f.seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := Seeded(uint64(seed))
			s := f.Site(t, fmt.Sprint("site", seed), zones[seed%len(zones)])
			if seed%4 != 1 {
				s = f.withGoals(t, s)
			}
			// They end today, so that comparisons are cut short. The longer reach past the 30 days of loyalty.
			days := f.LastDays(s, []int{45, 8}[seed%2])
			days.To++
			events := slices.Concat(bruteforce.GenerateVisits(random, s, days, 700), bruteforce.Generate(random, s, f.LastDays(s, 6), 150))
			random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
			days.From--
			var sent []event.Event
			var erased []string
			var thirdSteps int64
			var explorer *bruteforce.Explorer
			for batch := range slices.Chunk(events, 300+random.IntN(200)) {
				f.Append(t, slices.Concat(batch, sent[:random.IntN(len(sent)/10+1)])...)
				if sent = append(sent, batch...); random.IntN(2) == 0 {
					f.RollUp(t)
				}
				erased = append(erased, bruteforce.VisitorID(2+random.IntN(8)))
				Must(t, f.Parts.Holder.Purge(t.Context(), s, erased[len(erased)-1:]))
				f.RollUp(t)
				explorer = bruteforce.Of(s, Without(sent, erased...)).Explorer(f.Now())
				explorer.Check(t, f.Reports, days, random, 6)
				explorer.CheckInfluences(t, f.Reports, days, random, 3)
				thirdSteps += explorer.CheckFunnels(t, f.Reports, days, random, 10)
			}
			if thirdSteps == 0 {
				t.Error("nobody took a third step of a funnel")
			}
			for _, name := range bruteforce.Askable() {
				explorer.CheckQuestions(t, f.Reports, explore.Selection{Range: days}, bruteforce.Everything(name))
			}
		})
	}
}
