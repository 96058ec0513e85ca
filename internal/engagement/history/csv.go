package history

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dogear/dogear/internal/fault"
)

const (
	maxLineBytes = 1 << 20
	// maxLinesInRow is how far a quoted cell may run on. Past that its quote is taken for a stray one.
	maxLinesInRow = 20
	// maxTitleLines is how many lines, other than comments, may stand above the first header.
	maxTitleLines = 50
)

// Header is the names of a table's columns.
type Header []string

// Column is a place in a Header.
type Column int

// NoColumn is a column that a table lacks. Its text is empty.
const NoColumn Column = -1

// Find returns the column with the first of these names that h has. Letter case, spaces, hyphens and underscores are ignored.
func (h Header) Find(names ...string) Column {
	for _, name := range names {
		if at := slices.IndexFunc(h, func(has string) bool { return squeeze(has) == squeeze(name) }); at >= 0 {
			return Column(at)
		}
	}
	return NoColumn
}

var squeezer = strings.NewReplacer(" ", "", "_", "", "-", "", "\u00a0", "")

func squeeze(name string) string { return squeezer.Replace(strings.ToLower(name)) }

var errNoHeader = errors.New("the line is no header")

// Layout says how to read the tables of a CSV file.
type Layout struct {
	// Table returns what reads the rows under a header, or errNoHeader. With a Skip the table's rows are
	// skipped, whatever their shape. Any other error fails the import.
	Table func(Header) (func(*Row) error, error)
	// Comment, unless it is nil, hears of each line that starts with #. Such a line then ends a table, and another may follow.
	Comment func(text string)
	// SumRow, unless it is empty, is a cell that marks a row as the sum of the others.
	SumRow string
	// Expected completes "it has no header with", for a file in which Table finds none.
	Expected string
}

// ReadCSV reads a file whose cells are parted by commas, semicolons or tabs. It counts each row as good, skipped or bad.
func (s *Sink) ReadCSV(ctx context.Context, f *File, layout Layout) error {
	text, err := f.Open()
	if err != nil {
		return err
	}
	defer text.Close()
	r := newCSVReader(f, text)
	var readRow func(*Row) error
	for titles := 0; s.failure == nil && r.nextLine(); {
		if r.number%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		switch comment, isComment := r.comment(); {
		case strings.Trim(r.line, ",; \t\"") == "":
		case isComment && layout.Comment != nil:
			layout.Comment(comment)
			readRow, titles = nil, 0
		case readRow != nil:
			s.readRow(r, layout.SumRow, readRow)
		default:
			if readRow, err = r.findHeader(layout); err != nil {
				return err
			}
			if titles++; readRow == nil && r.row.header != nil {
				s.Count(f, r.number, Skip("in a table that Dogear does not know"))
			} else if readRow == nil && titles > maxTitleLines {
				return noHeader(f, layout)
			}
		}
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fault.OverLimit("%s, line %d is over the limit of %d MB", f.Name, r.number+1, maxLineBytes>>20)
	case err != nil:
		return err
	case r.row.header == nil:
		return noHeader(f, layout)
	}
	return s.failure
}

// headerless is the fault of a file in which a layout finds no table.
type headerless struct{ error }

func (h headerless) Unwrap() error { return h.error }

func noHeader(f *File, layout Layout) error {
	return headerless{fault.Invalid("%q has no header with %s", f.Name, layout.Expected)}
}

// ReadEachCSV is ReadCSV for all of an input's files. It passes over those that have no table, unless all are so.
func (s *Sink) ReadEachCSV(ctx context.Context, in *Input, layoutOf func(*File) Layout) error {
	refusal, found := fault.Invalid("%q holds no file", in.Name), false
	for _, f := range in.Files {
		err := s.ReadCSV(ctx, f, layoutOf(f))
		if _, passed := errors.AsType[headerless](err); passed {
			s.Remark("%q was not used, since it has no table that Dogear knows.", f.Name)
			refusal = err
		} else if found = true; err != nil {
			return err
		}
	}
	if !found {
		return refusal
	}
	return nil
}

func (s *Sink) readRow(r *csvReader, sumRow string, read func(*Row) error) {
	number, err := r.number, r.split()
	// The header comes again where two files were joined.
	if slices.Equal(r.row.cells, r.row.header) || (sumRow != "" && slices.Contains(r.row.cells, sumRow)) {
		return
	}
	if err == nil || r.isSkipped {
		err = read(&r.row)
	}
	s.Count(r.file, number, err)
}

// csvReader hands csv.Reader one row at a time, since that would let a stray quote take in the rows that follow.
type csvReader struct {
	file  *File
	lines *bufio.Scanner
	// line is the current one. ahead are those that were read past it.
	line   string
	number int
	ahead  []string
	comma  rune
	row    Row
	// isSkipped says that nothing is taken from the current table.
	isSkipped bool
	// parser reads text, through buffer.
	parser *csv.Reader
	buffer *bufio.Reader
	text   strings.Reader
}

func newCSVReader(f *File, text io.Reader) *csvReader {
	r := &csvReader{file: f, comma: ','}
	r.lines = bufio.NewScanner(transform.NewReader(text, unicode.BOMOverride(transform.Nop)))
	r.lines.Buffer(make([]byte, 64<<10), maxLineBytes)
	r.lines.Split(scanAnyLines)
	r.buffer = bufio.NewReader(&r.text)
	r.parser = csv.NewReader(r.buffer)
	r.parser.FieldsPerRecord, r.parser.ReuseRecord, r.row.reader = -1, true, r
	return r
}

// scanAnyLines is bufio.ScanLines that also ends a line at a carriage return alone, as Excel's "CSV (Macintosh)" does.
func scanAnyLines(data []byte, atEOF bool) (int, []byte, error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func (r *csvReader) nextLine() bool {
	switch {
	case len(r.ahead) > 0:
		r.line, r.ahead = r.ahead[0], r.ahead[1:]
	case r.lines.Scan():
		r.line = r.lines.Text()
	default:
		return false
	}
	r.number++
	return true
}

// comment takes off the quotes and empty cells that a spreadsheet adds. A row's first cell may start with # too.
func (r *csvReader) comment() (text string, isComment bool) {
	text, isComment = strings.CutPrefix(strings.TrimPrefix(r.line, `"`), "#")
	if !isComment {
		return "", false
	}
	text = strings.TrimRight(text, ",;\t\" ")
	return strings.TrimSpace(text), strings.HasPrefix(text, " ") || !strings.ContainsAny(text, ",;\t")
}

func (r *csvReader) findHeader(layout Layout) (func(*Row) error, error) {
	var header Header
	comma := r.comma
	for _, candidate := range ",;\t" {
		if cells, err := r.parse(r.line, candidate); err == nil && len(cells) > len(header) {
			header, comma = slices.Clone(cells), candidate
		}
	}
	for len(header) > 0 && header[len(header)-1] == "" {
		header = header[:len(header)-1]
	}
	read, err := layout.Table(header)
	skip, isSkipped := errors.AsType[Skip](err)
	if isSkipped {
		read = func(*Row) error { return skip }
	} else if err != nil && !errors.Is(err, errNoHeader) {
		return nil, fault.Invalid("%s, line %d: %v", r.file.Name, r.number, err)
	}
	if read != nil {
		r.comma, r.row.header, r.isSkipped = comma, header, isSkipped
	}
	return read, nil
}

// split makes the row that starts on the current line.
func (r *csvReader) split() (err error) {
	text, width, joined := r.line, len(r.row.header), 0
	r.row.cells, err = r.parse(text, r.comma)
	for ; errors.Is(err, csv.ErrQuote) && strings.Count(text, `"`)%2 == 1 && joined < maxLinesInRow; joined++ {
		if joined == len(r.ahead) {
			if !r.lines.Scan() {
				break
			}
			r.ahead = append(r.ahead, r.lines.Text())
		}
		text += "\n" + r.ahead[joined]
		r.row.cells, err = r.parse(text, r.comma)
	}
	for len(r.row.cells) > width && r.row.cells[len(r.row.cells)-1] == "" {
		r.row.cells = r.row.cells[:len(r.row.cells)-1]
	}
	switch {
	case err != nil || (joined > 0 && len(r.row.cells) != width):
		return errors.New("a quote is not closed, or stands inside a cell that is not quoted")
	case len(r.row.cells) != width:
		return fmt.Errorf("has %d cells, but the header has %d", len(r.row.cells), width)
	}
	if r.ahead, r.number = r.ahead[joined:], r.number+joined; !utf8.ValidString(text) {
		return errors.New("is not UTF-8: save the file as CSV UTF-8")
	}
	return nil
}

// parse returns the cells of one row's text, which are good until the next call.
func (r *csvReader) parse(text string, comma rune) ([]string, error) {
	r.text.Reset(text)
	r.buffer.Reset(&r.text)
	r.parser.Comma, r.parser.TrimLeadingSpace = comma, comma != '\t'
	cells, err := r.parser.Read()
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells, err
}
