package clickhouse

import (
	"cmp"
	"sort"

	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/tally"
)

// rowColumns are in the order in which writeRow gives them. A dimension's column has its name, in capitals.
func rowColumns() []column {
	columns := []column{
		{"version", "UInt64"}, {"site", "Int32"}, {"visitor", "UInt64"}, {"date", "Date"}, {"n", "UInt16"},
		// A row with no flags stands in the place of one that the last fold did not give.
		{"flags", "UInt16"}, {"seconds", "UInt16"}, {"ms", "Int64"}, {"id_start", "UInt32"}, {"session", "UInt32"},
		{string(explore.ContentType), labelType},
	}
	for _, d := range explore.StoredDimensions {
		columns = append(columns, column{string(d.Name), labelType})
	}
	return append(columns, summaryColumns...)
}

// summaryColumns hold a tally.SessionPage, which the older reports count, on the first row of its session, page and day.
var summaryColumns = []column{
	{"sums_up", "Bool"}, {"depth", "Int16"}, {"engaged", "Int16"},
	{"views", "UInt16"}, {"shares", "UInt16"}, {"downloads", "UInt16"}, {"cta_clicks", "UInt16"}, {"outbound_clicks", "UInt16"}, {"conversions", "UInt16"},
	{"page_country", labelType}, {"page_device", labelType}, {"page_channel", labelType},
	// The channel is empty unless the session arrived there.
	{"arrival_channel", labelType}, {"arrival_source", labelType}, {"arrival_medium", labelType}, {"arrival_campaign", labelType},
	{"targets", "Array(Tuple(dimension String, label String, events UInt16))"},
}

// summaries are the session pages of a batch.
type summaries struct {
	byVisitor map[string][]tally.SessionPage
	scopes    map[string]tally.Scopes
	// types has each page's content type, by its id.
	types []string
	taken map[*tally.SessionPage]bool
}

func (f *folding) summariesOf(fold *tally.Fold) *summaries {
	s := &summaries{scopes: map[string]tally.Scopes{}, taken: make(map[*tally.SessionPage]bool, fold.Len())}
	for id, path := range fold.Paths() {
		contentType, _ := f.site.ContentRules.Classify(path)
		s.scopes[path], s.types = tally.Scopes{Page: tally.ScopeID(id)}, append(s.types, contentType)
	}
	s.byVisitor = fold.SessionPages(s.scopes, f.site.Classifier())
	for _, pages := range s.byVisitor {
		tally.Sort(pages)
		tally.Link(pages, nil)
	}
	return s
}

// take returns a row's content type and, unless an earlier row has taken it, its session page.
func (s *summaries) take(row *explore.Row) (contentType string, page *tally.SessionPage) {
	pages, wanted := s.byVisitor[row.VisitorID], tally.SessionPage{Day: row.Day, SessionID: row.SessionID, Page: s.scopes[row.Path].Page}
	at := sort.Search(len(pages), func(i int) bool { return tally.Compare(&pages[i], &wanted) >= 0 })
	if page = &pages[at]; s.taken[page] {
		return s.types[wanted.Page], nil
	}
	s.taken[page] = true
	return s.types[wanted.Page], page
}

// addRows takes all of a stretch's rows, in the order of Fold, and notes its days as folded.
func (f *folding) addRows(s stretch, rows []explore.Row, read dayEvents, pages *summaries) {
	for _, day := range s.all {
		stored, count := s.on(day), 0
		for ; len(rows) > 0 && rows[0].Day == day; rows, count = rows[1:], count+1 {
			f.startRow(&f.rows, s.key, day)
			contentType, page := pages.take(&rows[0])
			writeRow(&f.rows.Rows, count, &rows[0], contentType, page)
		}
		for n := count; n < stored.rows; n++ {
			f.startRow(&f.rows, s.key, day)
			writeRow(&f.rows.Rows, n, nil, "", nil)
		}
		stored.rows, stored.events = count, len(read[dayKey{s.key, day}])
		f.startRow(&f.days, s.key, day)
		stored.write(&f.days.Rows)
	}
}

// writeRow takes nil for a row that is no more.
func writeRow(rows *wire.Rows, n int, row *explore.Row, contentType string, page *tally.SessionPage) {
	rows.Uint(2, uint64(n))
	if row == nil {
		// Each number is 0, and each text empty.
		*rows = append(*rows, make([]byte, 2+2+8+4+4+1+len(explore.StoredDimensions))...)
	} else {
		rows.Uint(2, uint64(row.Flags()))
		rows.Uint(2, uint64(row.StoredSeconds()))
		rows.Uint(8, uint64(row.At.UnixMilli()))
		rows.Uint(4, uint64(row.StoredID()))
		rows.Uint(4, uint64(sessionKey(row.SessionID)))
		rows.String(contentType)
		for _, d := range explore.StoredDimensions {
			rows.String(d.StoredValue(row))
		}
	}
	rows.Bool(page != nil)
	writeSummary(rows, cmp.Or(page, noSummary))
}

var noSummary = &tally.SessionPage{}

func writeSummary(rows *wire.Rows, p *tally.SessionPage) {
	for _, number := range [...]int64{int64(p.Depth), int64(p.EngagedSeconds), p.Views, p.Shares, p.Downloads, p.CTAClicks, p.OutboundClicks, p.Conversions} {
		rows.Uint(2, uint64(number))
	}
	var way arrival.Arrival
	if p.Arrives {
		way = p.Arrival()
	}
	for _, label := range [...]string{p.Country, p.Device, string(p.Channel), string(way.Channel), way.Source, way.Medium, way.Campaign} {
		rows.String(label)
	}
	rows.Len(len(p.Targets))
	for _, target := range p.Targets {
		rows.String(string(target.Dimension))
		rows.String(target.Text)
		rows.Uint(2, uint64(target.Events))
	}
}
