package history_test

import (
	"archive/zip"
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/history"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

var must = storetest.Must

// fixture has one site, and a clock at 2026-11-05.
type fixture struct {
	*storetest.Fixture
	service *history.Service
	site    *site.Site
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{Fixture: storetest.New(t, pgtest.Plain)}
	f.service, f.site = &history.Service{Pool: f.Pool, Store: f.Store, Now: f.Now}, f.Site(t, "blog", "UTC")
	return f
}

// files are texts by their names.
type files map[string]string

func (fs files) zipped(t *testing.T) string {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, name := range slices.Sorted(maps.Keys(fs)) {
		w, err := archive.Create(name)
		must(t, err)
		_, err = w.Write([]byte(fs[name]))
		must(t, err)
	}
	must(t, archive.Close())
	return buffer.String()
}

func (f *fixture) try(t *testing.T, format, file string) (*history.Import, error) {
	in, err := history.OpenStream("export", strings.NewReader(file))
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return f.service.Run(t.Context(), history.Request{Site: f.site, Format: history.FormatNamed(format), Input: in})
}

func (f *fixture) bring(t *testing.T, format, file string) *history.Import {
	t.Helper()
	im, err := f.try(t, format, file)
	must(t, err)
	return im
}

// undo returns the days that keep the import's figures.
func (f *fixture) undo(t *testing.T, im *history.Import) []calendar.Day {
	t.Helper()
	kept, err := f.service.Undo(t.Context(), f.site, im.ID)
	must(t, err)
	return kept
}

func between(from, to string, where ...explore.Condition) explore.Selection {
	first, _ := calendar.ParseDay(from)
	last, _ := calendar.ParseDay(to)
	return explore.Selection{Range: calendar.Range{From: first, To: last}, Where: where}
}

func (f *fixture) ask(t *testing.T, of explore.Selection, by ...explore.Name) *report.Exploration {
	t.Helper()
	answers, err := f.Reports.Explore(t.Context(), f.site, of, bruteforce.Everything(by...))
	must(t, err)
	return answers[0]
}

// counts are one metric's, by the keys of their rows. null stands for a figure that is null.
type counts map[string]int64

const null = -1

// expect checks one metric of every row, or with no dimension that of the totals, under the key "".
func (f *fixture) expect(t *testing.T, of explore.Selection, by, metric string, want counts) {
	t.Helper()
	var names []explore.Name
	for name := range strings.FieldsSeq(by) {
		names = append(names, explore.Name(name))
	}
	answer, got := f.ask(t, of, names...), counts{}
	if by == "" {
		answer.Rows = []*report.ExploreRow{{Metrics: answer.Totals}}
	}
	for _, row := range answer.Rows {
		count, defined := row.Metrics[metric].(int64)
		if !defined {
			count = null
		}
		got[strings.Join(row.Keys, " ")] = count
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s by %q (-want +got):\n%s", metric, by, diff)
	}
}

func (f *fixture) expectNothing(t *testing.T) {
	t.Helper()
	if rows := f.Count(t, `SELECT (SELECT count(*) FROM imports) + (SELECT count(*) FROM imported_totals)`); rows != 0 {
		t.Errorf("%d rows are left", rows)
	}
}

func expectFailure(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}
