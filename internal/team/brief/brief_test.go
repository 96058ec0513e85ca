package brief_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/team/brief"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

// The fixture's clock is at Thursday 5 November, so its last week is 26 October to 1 November.
func daysAgo(days int) time.Time { return storetest.Start.AddDate(0, 0, -days) }

var lastWeek, weekBefore, longAgo = daysAgo(8), daysAgo(15), daysAgo(80)

func write(t *testing.T, f *storetest.Fixture, r brief.Request) (*brief.Brief, error) {
	t.Helper()
	if r.Period == "" {
		r.Period, r.Day = brief.Week, calendar.DayOf(lastWeek, time.UTC)
	}
	return brief.Writer{Reports: f.Reports, PublicURL: &url.URL{Scheme: "https", Host: "stats.example.com"}}.Write(t.Context(), r)
}

func expectBrief(t *testing.T, f *storetest.Fixture, r brief.Request, want string) {
	t.Helper()
	b, err := write(t, f, r)
	storetest.Must(t, err)
	lines := append([]string{b.Subject}, b.Summary...)
	for _, figure := range b.Figures {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s", figure.Label, figure.Text, figure.Change)))
	}
	for _, section := range b.Sections {
		for _, row := range section.Rows {
			lines = append(lines, fmt.Sprintf("%s | %s | %s", section.Name, row.Label, row.Text))
		}
	}
	if diff := cmp.Diff(strings.Split(strings.ReplaceAll(strings.TrimSpace(want), "\t", ""), "\n"), lines); diff != "" {
		t.Errorf("(-want +got)\n%s\n%s", diff, strings.Join(lines, "\n"))
	}
}

func post(title, author string, published time.Time) func(at time.Time, referrer string, count, finishing, converting int) storetest.Readers {
	return func(at time.Time, referrer string, count, finishing, converting int) storetest.Readers {
		return storetest.Readers{
			Path: "/" + strings.ToLower(title), Title: title, Referrer: referrer, At: at, Count: count, Finishing: finishing, Converting: converting,
			Page: event.Page{Authors: []string{author}, PublishedAt: published.Format(time.RFC3339)},
		}
	}
}

// chain returns three shares of a page, each by someone who opened the one before, and two visits to each.
func chain(s *site.Site, path string) (events []event.Event) {
	author := "first"
	for step := range 3 {
		share := storetest.Pageview(s, fmt.Sprint("share", step), lastWeek.Add(time.Duration(step)*time.Hour))
		share.Type, share.Path, share.VisitorID, share.Target, share.ShareToken = event.Share, path, author, "mail", strings.Repeat(fmt.Sprint(step), 22)
		events = append(events, share)
		for visit := range 2 {
			landing := share
			author = fmt.Sprint("reader", step, visit)
			landing.ID, landing.Type, landing.VisitorID, landing.Target, landing.At = event.NewID(author), event.ShareVisit, author, "", share.At.Add(time.Minute)
			events = append(events, landing)
		}
	}
	return events
}

func TestAWeekWithSomethingOfEverything(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	s := f.Site(t, "blog", "UTC")
	steady, rising, fading := post("Steady", "Ann", daysAgo(200)), post("Rising", "Bo", daysAgo(200)), post("Fading", "Bo", daysAgo(200))
	readers := []storetest.Readers{
		steady(longAgo, "", 1, 0, 0),
		steady(weekBefore, "www.google.com", 100, 40, 0), steady(lastWeek, "www.google.com", 100, 50, 4),
		rising(weekBefore, "www.google.com", 10, 0, 0), rising(lastWeek, "news.ycombinator.com", 90, 6, 0),
		fading(daysAgo(40), "", 80, 0, 0), fading(weekBefore, "", 20, 0, 0),
		post("Fresh", "Ann", daysAgo(2))(daysAgo(2), "", 40, 10, 0),
		{Path: "/form", Title: "Form", At: lastWeek, Count: 60, Finishing: 60, Converting: 10},
	}
	for peer := range 5 {
		readers = append(readers, post(fmt.Sprint("Peer", peer), "Cy", daysAgo(30+peer))(daysAgo(30+peer), "", 10+peer, 0, 0))
	}
	f.Append(t, chain(s, "/steady")...)
	f.Visit(t, s, readers...)

	expectBrief(t, f, brief.Request{Site: s}, `
		blog, 26 October to 1 November 2026: 257 visitors, up 98%
		257 visitors came, up 98% on the week before. They read to the end 116 times, in 46% of their views.
		The post finished most was “Steady”, 50 times.
		The new post “Fresh” is ahead of its peers.
		“Rising” rose to 90 views, up from 10. Most of the gain came from Hacker News.
		“Fading” is fading, and may need a refresh: it lost 75% of its views in four weeks.
		Links that readers or the team shared were opened 6 times. The longest chain began with “Steady”.
		Readers converted 14 times: demo (14).
		Of the posts, “Steady” has the most credit: it was read before 4 conversions.
		Visitors 257 up 98%
		Views 250 up 92%
		Real reads 116 up 190%
		Finishes 116 up 190%
		Shares 3 0 before
		Conversions 14 0 before
		finished | Steady | 50 finishes in 100 views (50%).
		finished | Rising | 6 finishes in 90 views (7%).
		newPosts | Fresh | Ahead: 40 views and 10 finishes after 2 days, when a usual post had 12 views.
		risers | Rising | 90 views, up from 10. Most of the gain came from Hacker News.
		fading | Fading | 20 views, down from 80 in the four weeks before.
		sources | Google | 50 finishes from 100 visitors. They finished 50% of what they opened.
		sources | Hacker News | 6 finishes from 90 visitors. They finished 7% of what they opened.
		chain | Steady | One share (mail) went through 3 hands, and brought 6 visits.
		conversions | Form | Read before 10 conversions, with credit for 10.
		conversions | Steady | Read before 4 conversions, with credit for 4.`)

	byBo := &saved.Segment{Header: saved.Header{Name: "Bo"}, Where: []explore.Condition{
		{Dimension: "AUTHOR", Op: explore.Is, Values: []string{"Bo"}, Scope: explore.EventScope},
	}}
	expectBrief(t, f, brief.Request{Site: s, Segment: byBo}, `
		blog (Bo), 26 October to 1 November 2026: 90 visitors, up 200%
		90 visitors came, up 200% on the week before. They read to the end 6 times, in 7% of their views.
		The post finished most was “Rising”, 6 times.
		“Rising” rose to 90 views, up from 10. Most of the gain came from Hacker News.
		“Fading” is fading, and may need a refresh: it lost 75% of its views in four weeks.
		Visitors 90 up 200%
		Views 90 up 200%
		Real reads 6 0 before
		Finishes 6 0 before
		Shares 0 0 before
		Conversions 0 0 before
		finished | Rising | 6 finishes in 90 views (7%).
		risers | Rising | 90 views, up from 10. Most of the gain came from Hacker News.
		fading | Fading | 20 views, down from 80 in the four weeks before.
		sources | Hacker News | 6 finishes from 90 visitors. They finished 7% of what they opened.`)

	// Months later only day totals are left, and the editor's views would be of another time.
	f.Advance(120 * 24 * time.Hour)
	storetest.Must(t, f.Parts.Upkeep.Expire(t.Context()))
	old, err := write(t, f, brief.Request{Site: s})
	storetest.Must(t, err)
	var sections []string
	for _, section := range old.Sections {
		sections = append(sections, section.Name)
	}
	if got := strings.Join(sections, " "); got != "finished risers sources conversions" || old.Figures[0].Value != 257 {
		t.Errorf("past the horizon it has %s, and %v visitors", got, old.Figures[0].Value)
	}
}

func TestASmallSiteGetsAShortBrief(t *testing.T) {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	page := post("Hello", "Ann", daysAgo(200))
	for slug, c := range map[string]struct {
		readers []storetest.Readers
		want    string
	}{
		"ten": {[]storetest.Readers{page(longAgo, "", 1, 0, 0), page(weekBefore, "", 4, 0, 0), page(lastWeek, "", 10, 6, 1)}, `10 visitors
			10 visitors came, with 10 views, 6 finished reads and 1 conversion.
			That is too few to tell a trend, or to rank pages.`},
		"none": {nil, "0 visitors\nNo visitor was counted."},
		"broken": {[]storetest.Readers{page(longAgo, "", 1, 0, 0), page(weekBefore, "", 50, 0, 0)}, `0 visitors
			No visitor was counted.
			The week before had 50 visitors. If that is a surprise, check that the tracker is still on the site.`},
		"young": {[]storetest.Readers{page(weekBefore, "", 1, 0, 0), page(lastWeek, "", 1, 0, 0)}, `1 visitor
			1 visitor came, with 1 view.
			That is too few to tell a trend, or to rank pages.
			Counting began on 21 October, so there is no whole week before to compare with.`},
	} {
		s := f.Site(t, slug, "UTC")
		f.Visit(t, s, c.readers...)
		expectBrief(t, f, brief.Request{Site: s}, slug+", 26 October to 1 November 2026: "+c.want)
		if _, err := write(t, f, brief.Request{Site: s, Period: brief.Month, Day: f.Reports.Today(s)}); fault.FieldOf(err) != "day" {
			t.Errorf("a month that is not over: got %v", err)
		}
	}
}
