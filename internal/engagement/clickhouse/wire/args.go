package wire

import (
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dogear/dogear/internal/calendar"
)

// Args are the values of statements. Each method takes one, and returns the SQL that stands for it. The zero Args has none.
type Args struct {
	values []string
	// numbers has each one's place. It is sent once however often it is taken, since a server limits a request's fields.
	numbers map[string]int
}

var placeholder = regexp.MustCompile(`\{p(\d+):`)

// in yields those that a statement uses, by name.
func (a *Args) in(sql string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		sent := map[string]bool{}
		for _, match := range placeholder.FindAllStringSubmatch(sql, -1) {
			number, _ := strconv.Atoi(match[1])
			if !sent[match[1]] && !yield("p"+match[1], a.values[number]) {
				return
			}
			sent[match[1]] = true
		}
	}
}

func (a *Args) add(columnType, text string) string {
	if a.numbers == nil {
		a.numbers = map[string]int{}
	}
	number, known := a.numbers[text]
	if !known {
		number = len(a.values)
		a.numbers[text], a.values = number, append(a.values, text)
	}
	return fmt.Sprintf("{p%d:%s}", number, columnType)
}

// escapes suit both a parameter by itself, which is read as a field of TSV, and a quoted one in an array.
var escapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\t", `\t`, "\n", `\n`, "\r", `\r`, "\x00", `\0`)

// String takes text.
func (a *Args) String(text string) string { return a.add("String", escapes.Replace(text)) }

// Int takes a number.
func (a *Args) Int(number int64) string { return a.add("Int64", strconv.FormatInt(number, 10)) }

// Uint takes one that cannot be negative.
func (a *Args) Uint(number uint64) string { return a.add("UInt64", strconv.FormatUint(number, 10)) }

// Day takes a Date. One outside the years 1970 to 2149 becomes the nearest that ClickHouse has.
func (a *Args) Day(day calendar.Day) string { return a.add("Date", min(max(day, 0), 1<<16-1).String()) }

// Time takes a DateTime64, and rounds it up to a millisecond. The years are bounded as for Day.
func (a *Args) Time(at time.Time) string {
	const latest = 1 << 16 * 24 * 60 * 60 * 1000
	return "fromUnixTimestamp64Milli(" + a.Int(min(max(at.Add(time.Millisecond-1).UnixMilli(), 0), latest)) + ", 'UTC')"
}

// Strings takes an array of texts.
func (a *Args) Strings(texts []string) string {
	return Array(a, "String", texts, func(text string) string { return "'" + escapes.Replace(text) + "'" })
}

// Numbers takes an array of them, as that type.
func Numbers[N ~int32 | ~int64 | ~uint64](a *Args, columnType string, numbers []N) string {
	return Array(a, columnType, numbers, func(number N) string { return fmt.Sprintf("%d", number) })
}

// pieceBytes leaves room for one more value below the 128 KiB that a server allows a parameter by default.
const pieceBytes = 100 << 10

// Array takes any number of values, of which literal gives each as SQL would.
func Array[Value any](a *Args, columnType string, values []Value, literal func(Value) string) string {
	var pieces []string
	for first := true; first || len(values) > 0; first = false {
		var piece []byte
		for ; len(values) > 0 && len(piece) < pieceBytes; values = values[1:] {
			piece = append(append(piece, ','), literal(values[0])...)
		}
		pieces = append(pieces, a.add("Array("+columnType+")", "["+strings.TrimPrefix(string(piece), ",")+"]"))
	}
	if len(pieces) == 1 {
		return pieces[0]
	}
	return "arrayConcat(" + strings.Join(pieces, ", ") + ")"
}
