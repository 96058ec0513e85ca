package explore

import (
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
)

// foldRules is raised by a change that gives stored events other rows, such as a new name for a source.
const foldRules = 2

// The columns of numbers.
var (
	flagsField   = daycolumn.Field{Name: "flags", Numbers: true}
	secondsField = daycolumn.Field{Name: "seconds", Numbers: true}
	// timeField is the milliseconds since the day began.
	timeField = daycolumn.Field{Name: "time", Numbers: true}
)

var (
	// StoredDimensions are those that have a column.
	StoredDimensions = slices.DeleteFunc(slices.Concat(Dimensions, unlisted), func(d *Dimension) bool { return d.value == nil })
	// Fields are the columns of a row: the numbers, which most scans read, and then those of StoredDimensions.
	Fields = fields()
	// FoldVersion changes with the rules and the columns. Rows of another version are folded again.
	FoldVersion = foldVersion()
)

func fields() (all []daycolumn.Field) {
	all = []daycolumn.Field{flagsField, secondsField, timeField, idField}
	for _, d := range StoredDimensions {
		all = append(all, d.field())
	}
	return all
}

func foldVersion() int64 {
	layout := strconv.Itoa(foldRules) + " " + strings.Join(slices.Sorted(slices.Values(daycolumn.Names(Fields))), " ")
	return int64(crc32.ChecksumIEEE([]byte(layout)))
}

// Sheets gathers the new rows of some visitors, by day.
type Sheets struct {
	zone *time.Location
	days map[calendar.Day]*daySheet
}

type daySheet struct {
	*daycolumn.Sheet
	start time.Time
	// emptied are the visitors who have no row on the day.
	emptied []daycolumn.Visit
}

// NewSheets returns sheets for days in that zone.
func NewSheets(zone *time.Location) *Sheets { return &Sheets{zone, map[calendar.Day]*daySheet{}} }

// Add takes all of a visitor's rows in a stretch, as Fold gave them. No day of theirs is added twice.
func (s *Sheets) Add(visitor int64, stretch []calendar.Day, rows []Row) {
	for _, day := range stretch {
		sheet := s.days[day]
		if sheet == nil {
			sheet = &daySheet{Sheet: daycolumn.NewSheet(Fields), start: day.Start(s.zone)}
			s.days[day] = sheet
		}
		if len(rows) == 0 || rows[0].Day != day {
			sheet.emptied = append(sheet.emptied, daycolumn.Visit{Visitor: visitor})
		}
		for ; len(rows) > 0 && rows[0].Day == day; rows = rows[1:] {
			sheet.add(visitor, daycolumn.Session{Number: rows[0].session.number, Age: uint32(day - stretch[0])}, &rows[0])
		}
	}
}

func (s *daySheet) add(visitor int64, session daycolumn.Session, row *Row) {
	startsRun := s.AddRow(visitor, session)
	numbers := [...]uint32{uint32(row.flags), row.StoredSeconds(), uint32(row.At.Sub(s.start).Milliseconds()), row.StoredID()}
	for column, number := range numbers {
		s.AddNumber(column, number)
	}
	for i, d := range StoredDimensions {
		if startsRun || d.Kind != OfSession {
			s.AddLabel(len(numbers)+i, d.StoredValue(row))
		}
	}
}

// Visits returns what has to replace the stored rows of each day, in order of visitor.
func (s *Sheets) Visits() map[calendar.Day][]daycolumn.Visit {
	visits := make(map[calendar.Day][]daycolumn.Visit, len(s.days))
	for day, sheet := range s.days {
		visits[day] = append(sheet.Visits(), sheet.emptied...)
		daycolumn.SortVisits(visits[day])
	}
	return visits
}
