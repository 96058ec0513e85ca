package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Question is what is asked of a selection.
type Question struct {
	By []explore.Name
	// Compare, unless it is nil, is another range to give the same figures for.
	Compare   *calendar.Range
	Order     explore.Order
	Ascending bool
	// MinViews and Search narrow the rows alone: to those with that many views,
	// and to those whose keys or title hold that text in any letter case.
	MinViews int
	Search   string
	Paging   listing.Paging
	// RowMetrics and TotalMetrics are the only ones that are worked out.
	RowMetrics, TotalMetrics []*explore.Metric
	SkipRows                 bool
	// TitlesNeedHost gives no title to a row that names only a path, which could be that of a page on another host.
	TitlesNeedHost bool
}

// Exploration is the answer to a question.
type Exploration struct {
	Rows             []*ExploreRow
	Totals, Previous Figures
	SetAside         int
	PageInfo         listing.PageInfo
	Exact, Degraded  bool
	// Imported is nil if the range has no imported day. ImportedLeftOut counts those that the rows, or the totals, could not use.
	Imported        *explore.Imported
	ImportedLeftOut int
}

// ExploreRow is one combination of values.
type ExploreRow struct {
	Keys []string
	// Page is the first key that is a page's path, after its host if that is a key too; or "".
	Page              string
	Metrics, Previous Figures
	// Imported says that Metrics counts imported totals.
	Imported bool
}

// Figures has metrics by name, as the API's types: an int64, an int of seconds, or a float64. One that is undefined is left out.
type Figures = map[string]any

// CheckQuestion refuses a question that cannot be answered.
func (r *Service) CheckQuestion(s *site.Site, of explore.Selection, q *Question) error {
	err := check("explore", s, of.Range)
	switch {
	case err != nil:
		return err
	case q.Order != explore.ByKey && explore.MetricOf(q.Order) == nil:
		return fault.Invalid("orderBy: there is no %.40q", q.Order)
	case q.MinViews < 0:
		return fault.Invalid("minViews: cannot be negative")
	}
	if err := of.Check("range", q.By, r.Horizon(s)); err != nil || q.Compare == nil {
		return err
	}
	if of.Range = *q.Compare; of.Range.Validate() != nil {
		return fault.Invalid("compare: must run forwards, for at most %d days", calendar.MaxRangeDays)
	}
	return of.Check("compare", q.By, r.Horizon(s))
}

// Explore answers questions about one selection, with one pass over it and one over each range to compare with.
func (r *Service) Explore(ctx context.Context, s *site.Site, of explore.Selection, questions ...*Question) ([]*Exploration, error) {
	for _, q := range questions {
		if err := r.CheckQuestion(s, of, q); err != nil {
			return nil, err
		}
	}
	answers, err := r.answer(ctx, s, of, questions)
	if err != nil {
		return nil, err
	}
	compared := map[calendar.Range][]int{}
	for i, q := range questions {
		if q.Compare != nil {
			compared[*q.Compare] = append(compared[*q.Compare], i)
		}
	}
	for days, indexes := range compared {
		pass, comparing := explore.Pass{Selection: of, Until: r.sameTimeOn(s, of.Range, days.To)}, make([]*Question, len(indexes))
		pass.Range = days
		for at, i := range indexes {
			comparing[at] = questions[i]
		}
		previous, err := r.readTables(ctx, s, pass, comparing)
		if err != nil {
			return nil, err
		}
		for _, i := range indexes {
			answers[i].compare(questions[i], of.Range, previous)
		}
	}
	return answers, nil
}

// answer leaves out the comparisons. Its tables are free before those are read.
func (r *Service) answer(ctx context.Context, s *site.Site, of explore.Selection, questions []*Question) ([]*Exploration, error) {
	read, err := r.readTables(ctx, s, explore.Pass{Selection: of}, questions)
	answers := make([]*Exploration, len(questions))
	for i := 0; err == nil && i < len(questions); i++ {
		q := questions[i]
		answers[i] = &Exploration{Totals: figuresOf(read.totals, 0, q.TotalMetrics), Exact: read.exact, Degraded: read.degraded}
		answers[i].Imported, answers[i].ImportedLeftOut = read.imported, cmp.Or(read.rows[q], read.totals).LeftOut
		if rows := read.rows[q]; rows != nil {
			err = cmp.Or(r.rank(ctx, s, q, rows, answers[i]), ctx.Err())
		}
	}
	return answers, err
}

// sameTimeOn returns the time of day that it is now, on another day, if a range ends today. Otherwise it is zero.
func (r *Service) sameTimeOn(s *site.Site, days calendar.Range, other calendar.Day) time.Time {
	now := r.now().In(s.Zone)
	if today := calendar.DayOf(now, s.Zone); days.To == today {
		return now.AddDate(0, 0, int(other-today))
	}
	return time.Time{}
}

// tables are those of one pass.
type tables struct {
	totals          *explore.Table
	rows            map[*Question]*explore.Table
	imported        *explore.Imported
	exact, degraded bool
}

// readTables gives questions with the same dimensions one table.
func (r *Service) readTables(ctx context.Context, s *site.Site, pass explore.Pass, questions []*Question) (*tables, error) {
	pass.Horizon, pass.WithImported = r.Horizon(s), true
	places := map[*Question]int{}
	pass.Groupings = []explore.Grouping{{}}
	for _, q := range questions {
		pass.Groupings[0].Sums |= sumsFor(q.TotalMetrics)
		if q.SkipRows || len(q.By) == 0 {
			continue
		}
		place := slices.IndexFunc(pass.Groupings, func(g explore.Grouping) bool { return slices.Equal(g.By, q.By) })
		if place < 0 {
			place, pass.Groupings = len(pass.Groupings), append(pass.Groupings, explore.Grouping{By: q.By})
		}
		places[q], pass.Groupings[place].Sums = place, pass.Groupings[place].Sums|q.rowSums()
	}
	result, degraded, err := askPass(ctx, r, s, func(ctx context.Context, source Source, maxBytes int64) (*explore.Result, error) {
		pass.MaxBytes = maxBytes
		return source.Explore(ctx, s, pass)
	})
	if err != nil {
		return nil, err
	}
	read := &tables{
		totals: result.Tables[0], rows: map[*Question]*explore.Table{}, imported: result.Imported, exact: result.Exact, degraded: degraded,
	}
	for q, place := range places {
		read.rows[q] = result.Tables[place]
	}
	return read, nil
}

// keptEvents returns in Kept the shares and conversions of a range that meet some conditions. With no condition, that is nil.
func (r *Service) keptEvents(
	ctx context.Context, source Source, s *site.Site, days calendar.Range, where []explore.Condition,
) (*explore.Result, error) {
	if err := explore.CheckConditions(where); err != nil || len(where) == 0 {
		return &explore.Result{Exact: true}, err
	}
	return source.Explore(ctx, s, explore.Pass{
		Selection: explore.Selection{Range: days, Where: where}, ListsKept: true, MaxBytes: r.MaxBytes / largePassShare,
	})
}

func sumsFor(metrics []*explore.Metric) (sums explore.SumSet) {
	for _, m := range metrics {
		sums |= m.Needs
	}
	return sums
}

func (q *Question) rowSums() explore.SumSet {
	sums := sumsFor(q.RowMetrics)
	if order := explore.MetricOf(q.Order); order != nil {
		sums |= order.Needs
	}
	if q.MinViews > 0 {
		sums |= explore.SetOf(explore.Views)
	}
	return sums
}

func (e *Exploration) compare(q *Question, days calendar.Range, previous *tables) {
	e.Previous = figuresOf(previous.totals, 0, q.TotalMetrics)
	e.Exact, e.Degraded = e.Exact && previous.exact, e.Degraded || previous.degraded
	if len(e.Rows) == 0 {
		return
	}
	counterpart := previous.rows[q].Counterparts(days)
	for _, row := range e.Rows {
		if group, exists := counterpart(row.Keys); exists {
			row.Previous = figuresOf(previous.rows[q], group, q.RowMetrics)
		}
	}
}

func figuresOf(t *explore.Table, group int, metrics []*explore.Metric) Figures {
	figures := make(Figures, len(metrics))
	for _, m := range metrics {
		switch value, defined := m.Value(t, group); {
		case !defined:
		case m.Unit == explore.Rate || m.Unit == explore.Money:
			figures[m.Name] = value
		case m.Needs == explore.SetOf(explore.Times):
			figures[m.Name] = int(value)
		default:
			figures[m.Name] = int64(value)
		}
	}
	return figures
}

// FirstDay returns the first day on which a site had a visitor, or nil.
func (r *Service) FirstDay(ctx context.Context, s *site.Site) (day *calendar.Day, err error) {
	if s.Mode == site.Engagement {
		day, _, err = ask(ctx, r, s, func(ctx context.Context, source Source) (*calendar.Day, error) { return source.FirstDay(ctx, s) })
	}
	return day, err
}
