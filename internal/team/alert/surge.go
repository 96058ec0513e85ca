package alert

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/engagement/editorial"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/team/message"
)

const (
	// A surge is worth a message at leastViews in half an hour, and leastFactor times the usual. Live lists smaller ones.
	leastViews, leastFactor = 30, 5
	// surgeMemory is how long a page must have been out of Live's list for its incident to be over.
	surgeMemory = 12 * time.Hour
	// surgePause lets the pages of one newsletter share a message or two.
	surgePause = time.Hour
	maxListed  = 10
	// maxRemembered bounds what a sender of invented paths can have stored.
	maxRemembered = 500
)

// Surges is what one subscription remembers of them. Its JSON is stored.
type Surges struct {
	// Open has when each page that was told of last surged, by a hash of its address.
	Open   map[string]time.Time `json:"open,omitempty"`
	ToldAt time.Time            `json:"toldAt,omitzero"`
}

// Surging is the pages that are above their usual rate.
type Surging struct {
	watch Watch
	pages []editorial.Surge
	// siteUsual is the views of all pages in a usual half hour at this time, or nil.
	siteUsual *float64
}

// Surging asks the question of Live.
func (w Watch) Surging(ctx context.Context) (*Surging, error) {
	now, err := w.Reports.RightNow(ctx, w.Site, w.where())
	if err != nil {
		return nil, err
	}
	surging := &Surging{watch: w, pages: now.Surges}
	if hourly := now.Today.Hours[w.Now.In(w.Site.Zone).Hour()].Usual; hourly != nil {
		surging.siteUsual = new(*hourly / 2)
	}
	return surging, nil
}

// isFarAbove judges a post that is too new to have a usual rate by that of the whole site, or each launch would be an alert.
func (s *Surging) isFarAbove(page editorial.Surge) bool {
	switch views := float64(page.Views); {
	case views < leastViews:
		return false
	case page.Usual != nil:
		return views >= leastFactor**page.Usual
	default:
		return s.siteUsual != nil && views >= 2**s.siteUsual
	}
}

// Update brings memory up to now, and returns the pages to tell of.
func (s *Surging) Update(memory *Surges) (news []editorial.Surge) {
	// Times are kept to the hour, so that a surge which goes on is not a write a minute.
	now, open := s.watch.Now, map[string]time.Time{}
	seen := now.Truncate(time.Hour).UTC()
	for key, last := range memory.Open {
		if now.Sub(last) < surgeMemory {
			open[key] = last
		}
	}
	mayTell := now.Sub(memory.ToldAt) >= surgePause
	for _, page := range s.pages {
		key := fmt.Sprintf("%.8x", sha256.Sum256([]byte(page.Host+page.Path)))
		if _, told := open[key]; told {
			open[key] = seen
		} else if mayTell && s.isFarAbove(page) && len(open) < maxRemembered {
			open[key], news, memory.ToldAt = seen, append(news, page), now.UTC()
		}
	}
	memory.Open = open
	return news
}

// Message tells of some pages, of which there is at least one.
func (s *Surging) Message(ctx context.Context, pages []editorial.Surge) (*message.Message, error) {
	section := &message.Section{Name: "surges", Title: "In the last half hour"}
	for _, page := range pages[:min(len(pages), maxListed)] {
		address := page.Host + page.Path
		titles, err := s.watch.Reports.Titles(ctx, s.watch.Site, []string{address})
		if err != nil {
			return nil, err
		}
		row := message.PageRow(s.watch.Site, page.Host, page.Path, titles[address])
		row.Text, row.Values = surgeText(page), []*message.Value{{Name: "views", Value: float64(page.Views)}}
		section.Rows = append(section.Rows, row)
	}
	what := fmt.Sprintf("“%s” is far above its usual rate", section.Rows[0].Label)
	if len(pages) > 1 {
		what = fmt.Sprintf("%d pages are far above their usual rate", len(pages))
	}
	m := s.watch.message("A surge", what, what+".")
	m.Sections = append(m.Sections, section)
	return m, nil
}

func surgeText(page editorial.Surge) string {
	text := message.Plural(page.Views, "view")
	switch {
	case page.Usual == nil:
		text += " of a new post."
	case *page.Usual < 1:
		text += ", where it usually has next to none."
	default:
		text += fmt.Sprintf(", where it usually has %s.", message.Count(*page.Usual))
	}
	if at := slices.IndexFunc(page.Sources, func(source listing.LabelCount) bool { return source.Label != "" && 2*source.Count > page.Views }); at >= 0 {
		text += fmt.Sprintf(" Most came from %s.", message.Label(page.Sources[at].Label))
	}
	return text
}
