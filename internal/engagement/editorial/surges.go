package editorial

import (
	"cmp"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/listing"
)

const (
	// usualDays is how many days give a page's usual rate.
	usualDays = 7
	// A surge has at least fewSurgeViews, and surgeFactor times the usual.
	fewSurgeViews, surgeFactor = 10, 3
	// These are about what a page and a source take in their maps.
	pageBytes, sourceBytes = 200, 100
)

// Surge is a page that has far more views in the last minutes than it usually does.
type Surge struct {
	Host, Path string
	Views      int64
	// Usual is nil for a post that came out since this time yesterday.
	Usual *float64
	// Sources are those of the views' sessions, the busiest first.
	Sources []listing.LabelCount
}

// surges counts each page's views in the last minutes, and in the same minutes of the days before.
type surges struct {
	// windows are the present one, and then the earlier ones that are known whole.
	windows []window
	posts   []*Post
	pages   map[string]*pageRate
	sources map[string]int64
}

// window includes its end.
type window struct{ start, end time.Time }

type pageRate struct {
	views [1 + usualDays]int64
	// These are set by the present views.
	published time.Time
	sources   map[string]int64
}

func newSurges(clock Clock, length time.Duration) *surges {
	s := &surges{pages: map[string]*pageRate{}, sources: map[string]int64{}}
	for back := range 1 + usualDays {
		end := clock.sameTime(back)
		if start := end.Add(-length); back == 0 || !start.Before(clock.startOf(clock.FirstWholeDay)) {
			s.windows = append(s.windows, window{start, end})
		}
	}
	return s
}

// Start implements explore.ViewCounter.
func (s *surges) Start(posts []*Post) { s.posts = posts }

func (s *surges) add(v *explore.View) (grown int) {
	back := slices.IndexFunc(s.windows, func(w window) bool { return !v.At.Before(w.start) })
	if back < 0 || v.At.After(s.windows[back].end) {
		return 0
	}
	page := s.pages[string(v.Address)]
	if page == nil {
		page, grown = &pageRate{}, pageBytes+len(v.Address)
		s.pages[string(v.Address)] = page
	}
	if page.views[back] += v.Count; back > 0 {
		return grown
	}
	if v.Post != explore.NoPost {
		page.published = s.posts[v.Post].Published
	}
	if page.sources == nil {
		page.sources = map[string]int64{}
	}
	source := string(v.Source)
	if page.sources[source] += v.Count; page.sources[source] == v.Count {
		grown += 2 * (sourceBytes + len(source))
	}
	s.sources[source] += v.Count
	return grown
}

// Sources are those of the sessions of all the last minutes' views, the busiest first.
func (s *surges) Sources() []listing.LabelCount { return listing.Ranked(s.sources) }

// KnowsUsual reports whether the site is old enough for a page to have a usual rate.
func (s *surges) KnowsUsual() bool { return len(s.windows) > 1 }

// Surges returns them with the greatest excess of views first.
func (s *surges) Surges() (found []Surge) {
	for address, page := range s.pages {
		if !s.KnowsUsual() || page.views[0] < fewSurgeViews {
			continue
		}
		host, path := explore.SplitAddress(address)
		// What was stored with no host may have been this page.
		var hostless *pageRate
		if host != "" {
			hostless = s.pages[path]
		}
		surge := Surge{Host: host, Path: path, Views: page.views[0], Usual: s.usual(page, cmp.Or(hostless, &pageRate{}))}
		if surge.Usual == nil || float64(surge.Views) >= surgeFactor**surge.Usual {
			surge.Sources = listing.Ranked(page.sources)
			found = append(found, surge)
		}
	}
	excess := func(s Surge) float64 { return float64(s.Views) - *cmp.Or(s.Usual, new(0.0)) }
	slices.SortFunc(found, func(a, b Surge) int {
		return cmp.Or(cmp.Compare(excess(b), excess(a)), cmp.Compare(a.Host+a.Path, b.Host+b.Path))
	})
	return found
}

// usual is a mean, since most pages have no view in most windows. It leaves out those before the page was published.
func (s *surges) usual(page, hostless *pageRate) *float64 {
	var views, days int64
	for back := 1; back < len(s.windows) && !s.windows[back].start.Before(page.published); back++ {
		views, days = views+page.views[back]+hostless.views[back], days+1
	}
	return ratio(views, days)
}
