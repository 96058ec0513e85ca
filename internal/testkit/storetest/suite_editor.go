package storetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
)

func testTheEditorsViewsEqualABruteForceCount(t *testing.T, f *Subject) {
	f.Advance(17*time.Minute + 23*time.Second)
	compared := map[string][]string{}
	for seed := range max(2, f.seeds/2) {
		random := Seeded(uint64(seed))
		s := f.Site(t, fmt.Sprint("site", seed), zones[(seed+1)%len(zones)])
		// The younger site has too few weeks for some comparisons.
		age := []int{80, 16}[seed%2]
		events, days := bruteforce.GenerateNewsroom(random, s, f.Now(), age), f.LastDays(s, age/2)
		days.To++
		for i, path := range []string{"/", "/blog/1", "/pricing"} {
			step := Pageview(s, path, f.Now().Add(time.Duration(i-3)*time.Minute))
			step.Path = path
			events = append(events, step)
		}
		f.Append(t, events...)
		f.RollUp(t)
		explorer := bruteforce.Of(s, events).Explorer(f.Now())
		explorer.CheckEditorsQuestions(t, f.Reports, days, "/blog/1")
		finishers := bruteforce.Is("READ", "finished")
		finishers.Scope = explore.VisitorScope
		for _, where := range [][]explore.Condition{
			nil, {bruteforce.Is("AUTHOR", "Ann", "Bo"), bruteforce.Is("COUNTRY", "DE")}, {finishers}, {explorer.RandomCondition(random)},
		} {
			for view, lines := range explorer.CheckEditor(t, f.Reports, days, random, where...) {
				compared[view] = append(compared[view], lines...)
			}
		}
	}
	for view, texts := range map[string][]string{
		"postGroups": {"Ann", "News"}, "newPosts": {"AHEAD", "USUAL", "BEHIND"}, "postByAge": {"TOO_EARLY", "AHEAD"},
		"fadingPosts": {"example.com/", "false"}, "rightNow": {"example.com/"},
	} {
		for _, text := range texts {
			if !slices.ContainsFunc(compared[view], func(line string) bool { return strings.Contains(line, text) }) {
				t.Errorf("the events never gave %s a line with %q", view, text)
			}
		}
	}
}
