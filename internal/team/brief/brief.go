// Package brief owns the weekly or monthly brief: what it asks, what it may claim, and its sentences.
// It counts nothing itself. Each figure is the answer to a question that the dashboard asks too.
package brief

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/team/message"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Writer writes briefs.
type Writer struct {
	Reports   *report.Service
	PublicURL *url.URL
}

// Request names a brief.
type Request struct {
	Site *site.Site
	// Segment is nil for the whole site.
	Segment *saved.Segment
	Period  Period
	// Day is any of the period's.
	Day calendar.Day
}

// Brief is what happened in one period.
type Brief struct {
	From, To calendar.Day
	*message.Message
}

// draft is a brief that is being written.
type draft struct {
	*report.Service
	Request
	*message.Message
	selection explore.Selection
	// before is nil if the period before cannot be compared.
	before *calendar.Range
	// pageKeys tell pages apart.
	pageKeys []explore.Name
	hasHosts bool
	totals   figures
	// risen has the paths of the risers.
	risen []string
}

// Write returns the brief of a period that is over.
func (w Writer) Write(ctx context.Context, r Request) (*Brief, error) {
	if err := r.Site.Require(site.Engagement, "brief"); err != nil {
		return nil, err
	}
	days := r.Period.Around(r.Day)
	if days.To >= w.Reports.Today(r.Site) {
		return nil, fault.Invalid("day: that %s is not over", r.Period.noun())
	}
	d := &draft{Service: w.Reports, Request: r, Message: w.heading(r, days), selection: explore.Selection{Range: days}}
	if r.Segment != nil {
		d.selection.Where = r.Segment.Where
	}
	caveat, err := d.chooseComparison(ctx)
	if err == nil {
		err = d.addTotals(ctx)
	}
	if err == nil && d.totals.now["visitors"] >= fewVisitors {
		err = d.addSections(ctx)
	}
	if err != nil {
		return nil, err
	}
	if caveat != "" {
		d.Summary = append(d.Summary, caveat)
	}
	return &Brief{days.From, days.To, d.Message}, nil
}

// Scope names a site, or a segment of it.
func Scope(s *site.Site, segment *saved.Segment) string {
	if segment == nil {
		return s.Slug
	}
	return fmt.Sprintf("%s (%s)", s.Slug, segment.Name)
}

func (w Writer) heading(r Request, days calendar.Range) *message.Message {
	query := url.Values{"period": {strings.ToLower(string(r.Period))}, "day": {days.From.String()}}
	if r.Segment != nil {
		query.Set("segment", r.Segment.ID)
	}
	return &message.Message{
		Title:    map[Period]string{Week: "Weekly brief", Month: "Monthly brief"}[r.Period],
		Subtitle: Scope(r.Site, r.Segment) + ", " + r.Period.name(days),
		URL:      fmt.Sprintf("%s/sites/%s/brief?%s", w.PublicURL, r.Site.Slug, query.Encode()),
		Figures:  []*message.Figure{}, Sections: []*message.Section{},
	}
}

// chooseComparison sets before where that is fair, and otherwise returns why it is not.
func (d *draft) chooseComparison(ctx context.Context) (caveat string, err error) {
	days := d.selection.Range
	before := d.Period.Before(days.From)
	firstDay, err := d.FirstDay(ctx, d.Site)
	switch {
	case err != nil || firstDay == nil || *firstDay > days.To:
		return "", err
	case *firstDay >= before.From:
		return fmt.Sprintf("Counting began on %s, so there is no whole %s before to compare with.", dayName(*firstDay), d.Period.noun()), nil
	case len(d.selection.Where) > 0 && before.From < d.Horizon(d.Site):
		return fmt.Sprintf("The %s before is no longer kept in enough detail to compare a segment.", d.Period.noun()), nil
	}
	d.before = &before
	return "", nil
}

// addSections leaves out those with nothing to say, and those that the site's retention or size rules out.
func (d *draft) addSections(ctx context.Context) error {
	hosts, err := d.Hosts(ctx, d.Site)
	if err != nil {
		return err
	}
	if d.pageKeys, d.hasHosts = []explore.Name{explore.Page}, len(hosts) > 1; d.hasHosts && d.isRetained(d.selection.Range) {
		d.pageKeys = append(d.pageKeys, explore.Host)
	}
	for _, write := range []func(context.Context) (*message.Section, error){
		d.finished, d.newPosts, d.risers, d.fading, d.sources, d.chain, d.conversions,
	} {
		section, err := write(ctx)
		switch code := fault.CodeOf(err); {
		case code == fault.CodeInvalid || code == fault.CodeLimit:
		case err != nil:
			return err
		case len(section.Rows) > 0:
			d.Sections = append(d.Sections, section)
		}
	}
	return nil
}

func (d *draft) isRetained(days calendar.Range) bool { return days.From >= d.Horizon(d.Site) }

// say adds a sentence to the summary.
func (d *draft) say(format string, args ...any) {
	d.Summary = append(d.Summary, fmt.Sprintf(format, args...))
}
