package explore

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/site"
)

const testDay calendar.Day = 20_000

var (
	testSite  = &site.Site{Zone: time.UTC}
	testRange = calendar.Range{From: testDay, To: testDay}
)

func TestAViewIsReadByItsDepthAndItsTime(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		words         int32
		status, depth int16
		ms            int64
		want          reading
	}{
		{0, 0, 100, 20_000, finished}, {0, 0, 100, 19_999, read}, {0, 0, 99, 60_000, read}, {0, 0, 50, 10_000, read},
		{0, 0, 50, 9999, glanced}, {0, 0, 49, 60_000, glanced}, {0, 404, 100, 60_000, glanced}, {0, 399, 100, 60_000, finished},
		{3900, 0, 100, 1000, glanced}, {3900, 0, 100, 195_000, read}, {3900, 0, 100, 390_000, finished},
		{1, 0, 100, 4999, read}, {1, 0, 100, 5000, finished}, {205, 0, 100, 20_999, read}, {90_000, 0, 100, 600_000, finished},
	} {
		row := Row{Event: &event.Event{Words: c.words, Status: c.status}, depth: c.depth, engagedMs: c.ms}
		if got := row.reading(); got != c.want {
			t.Errorf("%+v is %s", c, got)
		}
	}
}

func TestAChangeReachesTiedDaysAndThoseWhoseLoyaltyItAlters(t *testing.T) {
	t.Parallel()
	outline := Outline{
		OldViewDays: []calendar.Day{20, 21, 22, 23, 24, 70}, ViewDays: []calendar.Day{10, 20, 21, 22, 23, 24, 70},
		SessionDays: [][]calendar.Day{{4, 9}, {9, 10}, {23, 24}, {69, 70}},
	}
	// Day 20 is no longer new, and day 23 now follows four others.
	if got := fmt.Sprintf("%d", outline.Stretches(outline.Due([]calendar.Day{10}), 5)); got != "[[9 10] [20] [23 24]]" {
		t.Errorf("the stretches are %s", got)
	}
}

func TestTimesGiveTheLowerMedianInLittleMemory(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 0))
	for _, count := range []int{1, 2, 63, 64, 65, 1000, 50_000} {
		var one, merged times
		all := make([]int, count)
		for i := range all {
			all[i] = random.IntN(1 + random.IntN(3601))
			one.addMany(all[i], 1)
		}
		for seconds, views := range one.histogram().All() {
			merged.addMany(seconds, 40*views)
		}
		merged.merge(&one)
		slices.Sort(all)
		got, _ := one.median()
		if again, _ := merged.median(); int(got) != all[(count-1)/2] || again != got || one.bytes() > min(20*count, 40_000) {
			t.Errorf("of %d: %v and %v in %d bytes, want %d", count, got, again, one.bytes(), all[(count-1)/2])
		}
	}
}

// oneDay is a Store of parts in memory.
type oneDay struct {
	Store
	parts []daycolumn.Part
}

// viewsOf returns a day on which each visitor viewed some paths. Visitors lie in several blocks.
func viewsOf(paths ...[]string) *oneDay {
	folder, sheets := NewFolder(testSite), NewSheets(time.UTC)
	for visitor, viewed := range paths {
		var events []*event.Event
		for i, path := range viewed {
			events = append(events, &event.Event{Type: event.Pageview, Path: path, At: testDay.Start(time.UTC).Add(time.Duration(i) * time.Second)})
		}
		sheets.Add(int64(visitor%3*daycolumn.BlockVisitors+visitor), []calendar.Day{testDay}, folder.Fold(events, nil))
	}
	blocks, day := map[int64][]daycolumn.Visit{}, &oneDay{}
	for _, visit := range sheets.Visits()[testDay] {
		blocks[daycolumn.BlockOf(visit.Visitor)] = append(blocks[daycolumn.BlockOf(visit.Visitor)], visit)
	}
	for _, visits := range blocks {
		day.parts = append(day.parts, daycolumn.Encode(visits)...)
	}
	return day
}

func (*oneDay) Pages(context.Context, func(string, string, event.EncodedPage) error) error {
	return nil
}

func (*oneDay) FrozenBefore() calendar.Day { return 0 }

func (d *oneDay) Rows() Rows { return Scanned(d.slices) }

func (d *oneDay) slices(_ context.Context, _ calendar.Range, names []string, fn func(*daycolumn.Slice) error) error {
	var listed []daycolumn.Listed
	for _, part := range d.parts {
		l := daycolumn.Listed{Day: testDay, FirstVisitor: part.FirstVisitor, LastVisitor: part.LastVisitor, Rows: part.Rows}
		for _, name := range names {
			l.Columns = append(l.Columns, part.Column(name))
		}
		listed = append(listed, l)
	}
	for _, slice := range daycolumn.Slices(listed) {
		if err := fn(&slice); err != nil {
			return err
		}
	}
	return nil
}

func figures(t *Table) map[string][2]int64 {
	byKey := map[string][2]int64{}
	for group := range t.Len() {
		byKey[strings.Join(t.Keys(group), " ")] = [2]int64{t.sums[Visitors][group], t.sums[Views][group]}
	}
	return byKey
}

// It changes the registry, so it runs alone.
func TestANewDimensionWithSeveralValuesIsOneEntry(t *testing.T) {
	defer func(registry []*Dimension) { Dimensions = registry }(Dimensions)
	Dimensions = append(slices.Clone(Dimensions), &Dimension{
		Name: "WORD", Kind: OfPage, from: Page, derive: func(_ *catalog, path string) []string { return strings.Fields(path[1:]) },
	})
	sums := SetOf(Visitors, Views)
	result, err := Run(t.Context(), testSite, Pass{
		Selection: Selection{Range: testRange, Where: []Condition{{Dimension: "WORD", Op: IsNot, Values: []string{"c"}, Scope: EventScope}}},
		Groupings: []Grouping{{Sums: sums}, {[]Name{"WORD"}, sums}, {[]Name{"DAY", "WORD"}, sums}},
	}, viewsOf([]string{"/a b", "/a", "/"}, []string{"/b", "/b c"}))
	if err != nil {
		t.Fatal(err)
	}
	day := testDay.String()
	for i, want := range []map[string][2]int64{{"": {2, 4}}, {"a": {1, 2}, "b": {2, 2}}, {day + " a": {1, 2}, day + " b": {2, 2}}} {
		if got := figures(result.Tables[i]); !maps.Equal(got, want) {
			t.Errorf("table %d is %v, want %v", i, got, want)
		}
	}
}

// manyPages has 10,500 pages with one visitor each, and /hub with them all.
func manyPages() *oneDay {
	paths := make([][]string, 10_500)
	for i := range paths {
		paths[i] = []string{fmt.Sprintf("/%05d", i), "/hub"}
	}
	return viewsOf(paths...)
}

func TestOnlyAGroupingThatIsTooLargeIsRefused(t *testing.T) {
	t.Parallel()
	day, byPage := manyPages(), []Grouping{{[]Name{Page}, SetOf(Visitors, Views)}}
	pass := Pass{Selection: Selection{Range: testRange}, Groupings: byPage, MaxBytes: 1 << 20}
	if _, err := Run(t.Context(), testSite, pass, day); fault.CodeOf(err) != fault.CodeLimit {
		t.Errorf("every page in 1 MB: %v", err)
	}
	pass.Where = []Condition{{Dimension: Page, Op: StartsWith, Values: []string{"/001"}, Scope: EventScope}}
	if result, err := Run(t.Context(), testSite, pass, day); err != nil || result.Tables[0].Len() != 100 {
		t.Errorf("100 pages in 1 MB: %v", err)
	}
}

func TestATableStopsGrowingWithinOneSlice(t *testing.T) {
	t.Parallel()
	sc := newScan(testSite, Pass{Selection: Selection{Range: testRange}, Groupings: []Grouping{{[]Name{Page}, SetOf(Views)}}, MaxBytes: 300_000})
	// One visitor's day is never divided, and these would take 2 MB.
	paths := make([]string, 20_000)
	for i := range paths {
		paths[i] = fmt.Sprint("/", i)
	}
	day := viewsOf(paths)
	if err := sc.prepare(t.Context(), day); err != nil {
		t.Fatal(err)
	}
	workers, err := Scanned(day.slices).each(t.Context(), sc, func(w *worker) reader { return w.fillTables })
	held := 0
	for _, w := range workers {
		held += w.tables[0].bytes
	}
	if fault.CodeOf(err) != fault.CodeLimit || held > 301_000+chargeStep {
		t.Errorf("the tables hold %d bytes: %v", held, err)
	}
}

func TestTooManyLongValuesAreRefusedEvenInACondition(t *testing.T) {
	t.Parallel()
	paths := make([]string, 300)
	for i := range paths {
		paths[i] = fmt.Sprintf("/%02000d", i)
	}
	where := []Condition{{Dimension: Page, Op: Is, Values: []string{"/"}, Scope: EventScope}}
	_, err := Run(t.Context(), testSite, Pass{Selection: Selection{Range: testRange, Where: where}, MaxBytes: 1 << 20}, viewsOf(paths))
	if fault.CodeOf(err) != fault.CodeLimit {
		t.Errorf("600 KB of paths in 1 MB: %v", err)
	}
}

func TestOnlyIsCanNameTheOtherRow(t *testing.T) {
	t.Parallel()
	for op, want := range map[Operator]bool{Is: true, IsNot: false, Contains: false, StartsWith: false, NotContains: true} {
		where := []Condition{{Dimension: Page, Op: op, Values: []string{Other}}}
		h := history{scan: &scan{Pass: Pass{Selection: Selection{Where: where}}}, fitters: []func([]string) bool{where[0].Fitter()}}
		if h.passesWith(Page, []string{Other}) != want {
			t.Errorf("%s keeps it: %v", op, !want)
		}
	}
}

func TestADayKeepsItsBusiestValuesAndSumsTheRest(t *testing.T) {
	t.Parallel()
	views := map[Name]map[string]int64{}
	err := Freeze(t.Context(), testSite, testDay, manyPages(), func(of Name, packed daycolumn.Packed) error {
		views[of] = map[string]int64{}
		return new(TotalsReader).Read(testDay, &packed, SetOf(Views), func(total *Total) {
			views[of][total.Value] = total.Sums[Views]
		})
	})
	if err != nil {
		t.Fatal(err)
	}
	pages, entries := views[Page], views["ENTRY_PAGE"]
	if len(pages) != 10_001 || pages["/hub"] != 10_500 || pages["/09998"] != 1 || pages[Other] != 501 {
		t.Errorf("%d pages, with %d views of the hub and %d of others", len(pages), pages["/hub"], pages[Other])
	}
	if len(entries) != 1001 || entries[Other] != 2*9500 || views[""][NoValue] != 21_000 || views["TARGET"][NoValue] != 21_000 {
		t.Errorf("%d entry pages, with %d views of others, of the site's %v", len(entries), entries[Other], views[""])
	}
	if views["READ"] != nil || views["DAY"] != nil {
		t.Error("totals were kept by a dimension of views or of time")
	}
}
