package history

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/fault"
)

// Row is one row of a CSV table, until the next is read. Its errors name a column and never quote a cell, which in a
// shifted row could be a visitor's id.
type Row struct {
	reader *csvReader
	header Header
	cells  []string
	// lastDate spares a sorted file from parsing each row's.
	lastDate string
	lastDay  calendar.Day
	order    dateOrder
}

// Text returns a cell without the spaces around it.
func (r *Row) Text(c Column) string {
	if c == NoColumn {
		return ""
	}
	return r.cells[c]
}

func (r *Row) texts(columns []Column) []string {
	texts := make([]string, len(columns))
	for i, c := range columns {
		texts[i] = r.Text(c)
	}
	return texts
}

// maxCount keeps sums far from overflow.
const maxCount = 1 << 40

var (
	// wholeNumber has groups of three digits, or India's of two, and perhaps decimals that are all zero.
	wholeNumber   = regexp.MustCompile(`^(\d{1,3}(?:,\d\d)*(?:[,.'’ \x{a0}\x{202f}]\d{3})+|\d+)(?:[.,]0{1,2}|[.,]0{4,})?$`)
	groupedNumber = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$`)
	notDigit      = regexp.MustCompile(`\D`)
)

// Count reads a whole number, as a program or any country's spreadsheet writes it. So 1,234 and 1.234 are both over a thousand.
func (r *Row) Count(c Column) (int64, error) {
	count, err := strconv.ParseInt(r.Text(c), 10, 64)
	if err != nil {
		if parts := wholeNumber.FindStringSubmatch(r.Text(c)); parts != nil && !strings.HasPrefix(parts[1], "0.") {
			count, err = strconv.ParseInt(notDigit.ReplaceAllString(parts[1], ""), 10, 64)
		}
	}
	if err != nil || count < 0 || count > maxCount {
		return 0, fmt.Errorf("%s: must be a whole number, from 0 to %d", r.header[c], int64(maxCount))
	}
	return count, nil
}

// Number reads a number that may have decimals, after a point or a comma.
func (r *Row) Number(c Column) (float64, error) {
	text := r.Text(c)
	if r.reader.comma == ';' && strings.Contains(text, ",") {
		text = strings.Replace(strings.ReplaceAll(text, ".", ""), ",", ".", 1)
	} else if groupedNumber.MatchString(text) {
		text = strings.ReplaceAll(text, ",", "")
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || !(number >= 0 && number <= maxCount) {
		return 0, fmt.Errorf("%s: must be a number, from 0 to %d", r.header[c], int64(maxCount))
	}
	return number, nil
}

// dateLayouts can each be read only one way.
var dateLayouts = []string{
	"2006-1-2", "20060102", "2006/1/2", "2006.1.2", "2.1.2006", "2.1.06", "2. 1. 2006",
	"Jan 2, 2006", "January 2, 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06",
}

var (
	midnight    = regexp.MustCompile(`(?:[T ]0?0:00(?::00(?:\.0+)?)?Z?| 12:00(?::00)? AM)$`)
	slashedDate = regexp.MustCompile(`^(\d\d?)[/-](\d\d?)[/-](\d{4}|\d\d)\b`)
)

// dateOrder is the layout of a file's dates such as 01/02/2026, without the year.
type dateOrder string

const (
	dayFirst   dateOrder = "2/1/"
	monthFirst dateOrder = "1/2/"
)

// Day reads a date. Whether 01/02/2026 is in January is settled by the file's other dates. If none does, the import fails.
func (r *Row) Day(c Column) (calendar.Day, error) { return r.dayIn(c, r.Text(c)) }

// dayIn is Day for the start of a cell.
func (r *Row) dayIn(c Column, written string) (calendar.Day, error) {
	if written == r.lastDate && written != "" {
		return r.lastDay, nil
	}
	text, layouts := written, dateLayouts
	if len(text) > len(time.DateOnly) {
		text = midnight.ReplaceAllString(text, "")
	}
	if parts := slashedDate.FindStringSubmatch(text); parts != nil {
		if err := r.settleOrder(c); err != nil {
			return 0, err
		}
		text, layouts = strings.ReplaceAll(text, "-", "/"), []string{string(r.order) + "2006", string(r.order) + "06"}
	}
	for _, layout := range layouts {
		if date, err := time.Parse(layout, text); err == nil {
			r.lastDate, r.lastDay = written, calendar.DayOf(date, time.UTC)
			return r.lastDay, nil
		}
	}
	return 0, fmt.Errorf("%s: must be a date, such as 2026-01-31", r.header[c])
}

// settleOrder reads the file once more, up to the first date in a column that has a day past the 12th.
func (r *Row) settleOrder(c Column) error {
	if r.order != "" {
		return nil
	}
	text, err := r.reader.file.open()
	if err != nil {
		return fatal{err}
	}
	defer text.Close()
	for again := newCSVReader(r.reader.file, text); r.order == "" && again.nextLine(); {
		cells, _ := again.parse(again.line, r.reader.comma) // a bad row has too few
		if int(c) >= len(cells) {
			continue
		}
		if parts := slashedDate.FindStringSubmatch(cells[c]); parts != nil {
			first, _ := strconv.Atoi(parts[1])
			second, _ := strconv.Atoi(parts[2])
			if first > 12 && second <= 12 {
				r.order = dayFirst
			} else if second > 12 && first <= 12 {
				r.order = monthFirst
			}
		}
	}
	if r.order == "" {
		return fatal{fault.Invalid("%s, line %d: %s could have its day or its month first, and no other date in the file tells: "+
			"write the dates as 2026-01-31", r.reader.file.Name, r.reader.number, slashedDate.FindString(r.Text(c)))}
	}
	return nil
}
