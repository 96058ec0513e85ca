package wire_test

import (
	"bytes"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/testkit/clickhousetest"
)

func TestTextComesBackAsItWasSent(t *testing.T) {
	t.Parallel()
	database := clickhousetest.New(t)
	texts := []string{"", "'", `\`, `\N`, "a\tb\r\n\r\nc", "\x00\x1f", "--boundary", "{p0:String}", "日本語", strings.Repeat("long", 10_000)}
	var args wire.Args
	for _, text := range texts {
		if got := database.Texts(t, "SELECT "+args.String(text), &args); !slices.Equal(got, []string{text}) {
			t.Errorf("%.40q came back as %.40q", text, got)
		}
	}
	// Together they take several parameters.
	many := slices.Repeat(texts, 10)
	if got := database.Texts(t, "SELECT arrayJoin("+args.Strings(many)+")", &args); !slices.Equal(got, many) {
		t.Errorf("an array of %d texts came back as %d, or changed", len(many), len(got))
	}
}

func TestAnErrorNamesItsKindAndQuotesNothing(t *testing.T) {
	t.Parallel()
	address, _ := url.Parse(clickhousetest.New(t).URL)
	var args wire.Args
	err := wire.NewClient(address, nil).Exec(t.Context(), "SELECT toInt8("+args.String("a-visitor's-id")+")", &args)
	if !wire.Is(err, "CANNOT_PARSE_TEXT") || strings.Contains(err.Error(), "visitor") {
		t.Error(err)
	}
}

func TestAStatementMayAnswerWithRows(t *testing.T) {
	t.Parallel()
	address, _ := url.Parse(clickhousetest.New(t).URL)
	if err := wire.NewClient(address, nil).Exec(t.Context(), "SELECT * FROM numbers(3)", &wire.Args{}); err != nil {
		t.Error(err)
	}
}

func TestARowThatIsCutShortIsAnError(t *testing.T) {
	t.Parallel()
	var row wire.Rows
	row.String("text")
	row.Uint(8, 7)
	for length := range len(row) + 1 {
		err := wire.ReadAll(bytes.NewReader(row[:length]), func(r *wire.Reader) error {
			if text, number := r.Text(), r.Int(); r.Err() == nil && (text != "text" || number != 7) {
				t.Errorf("read %q and %d", text, number)
			}
			return nil
		})
		if whole := length == 0 || length == len(row); whole != (err == nil) {
			t.Errorf("%d of %d bytes: %v", length, len(row), err)
		}
	}
}
