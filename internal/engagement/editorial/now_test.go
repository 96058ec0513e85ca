package editorial

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/listing"
)

func TestTodayIsComparedUpToTheSameTimeOnTheClock(t *testing.T) {
	for siteDays, want := range map[int]*float64{7: nil, 8: new(10.0), 15: new(15.0), 80: new(25.0)} {
		n := NewNow(siteOf(siteDays))
		see(n, explore.NoPost, 7, now)
		// Summer time lies between.
		for week, views := range []int{10, 20, 30, 1000} {
			then := now.AddDate(0, 0, -7*(week+1))
			see(n, explore.NoPost, views, then)
			see(n, explore.NoPost, 5, then.Add(time.Second))
			see(n, explore.NoPost, 99, then.Add(day))
		}
		today := n.Today()
		if diff := cmp.Diff(want, today.Usual); diff != "" || today.Views != 7 {
			t.Errorf("on a site of %d days, %d views (-want +got):\n%s", siteDays, today.Views, diff)
		}
		if noon := today.Hours[12]; *noon.Views != 7 || today.Hours[13].Views != nil || (want != nil && *noon.Usual != *want+5) {
			t.Errorf("on a site of %d days, the hours are %+v", siteDays, today.Hours[12:14])
		}
	}
}

func TestTheLastMinuteIsTheOneUnderWay(t *testing.T) {
	n := NewNow(NewClock(now.Add(40*time.Second), berlin, 0, nil))
	for views, at := range []time.Duration{1: -29*time.Minute - 1, 2: -29 * time.Minute, 3: 0, 4: 41 * time.Second} {
		see(n, explore.NoPost, views, now.Add(at))
	}
	if got := [...]Minute{n.Minutes[0], n.Minutes[29]}; !cmp.Equal(got, [...]Minute{{now.Add(-29 * time.Minute), 2}, {now, 3}}) {
		t.Errorf("got %v", got)
	}
}

func TestWhatCountsAsASurge(t *testing.T) {
	for name, c := range map[string]struct {
		siteDays        int
		published       time.Time
		views           int
		earlier         []int
		earlierHostless bool
		surges          bool
		usual           *float64
	}{
		"three times":             {siteDays: 80, views: 12, earlier: []int{14, 0, 14}, surges: true, usual: new(4.0)},
		"under three times":       {siteDays: 80, views: 11, earlier: []int{14, 0, 14}},
		"small numbers":           {siteDays: 80, views: 9},
		"never viewed before":     {siteDays: 80, views: 10, surges: true, usual: new(0.0)},
		"published today":         {siteDays: 80, published: now.Add(-time.Hour), views: 10, surges: true},
		"steady since its launch": {siteDays: 80, published: now.Add(-50 * time.Hour), views: 20, earlier: []int{20, 20}},
		"steady on a young site":  {siteDays: 2, views: 20, earlier: []int{20}},
		"a site with no usual":    {siteDays: 1, views: 500},
		"stored with no host":     {siteDays: 2, views: 20, earlier: []int{20}, earlierHostless: true},
	} {
		n := NewNow(siteOf(c.siteDays))
		n.Start([]*Post{{Published: c.published}})
		for back, views := range append([]int{c.views}, c.earlier...) {
			view := explore.View{Count: 1, At: now.AddDate(0, 0, -back), Address: []byte("example.com/a"), Source: []byte("Reddit")}
			if back > 0 && c.earlierHostless {
				view.Address = []byte("/a")
			}
			for range views {
				n.Add(&view)
			}
		}
		var want []Surge
		if c.surges {
			want = []Surge{{"example.com", "/a", int64(c.views), c.usual, []listing.LabelCount{{Label: "Reddit", Count: int64(c.views)}}}}
		}
		if diff := cmp.Diff(want, n.Surges()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
