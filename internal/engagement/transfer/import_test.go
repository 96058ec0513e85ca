package transfer

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/workspace/identity"
	"github.com/dogear/dogear/internal/workspace/site"
)

var (
	now  = time.Date(2026, 4, 1, 12, 0, 0, 0, time.UTC)
	blog = &site.Site{ID: 1, Zone: time.UTC}
)

// recorder is an Appender that keeps what an import hands over. The e2e tests import into Postgres.
type recorder struct {
	events []event.Event
	ids    map[event.ID]bool
	fail   error
}

func (r *recorder) Append(_ context.Context, events []event.Event) (event.Receipt, error) {
	receipt := event.Receipt{Refused: identity.Refused{Visitors: map[identity.Visitor]bool{{SiteID: blog.ID, ID: "erased"}: true}}}
	for _, e := range events {
		if r.fail == nil && !receipt.Refuses(&e) && !r.ids[e.ID] {
			r.events, r.ids[e.ID] = append(r.events, e), true
			receipt.Stored++
		}
	}
	return receipt, r.fail
}

type run struct {
	recorder
	bad []string
}

func newRun() *run { return &run{recorder: recorder{ids: map[event.ID]bool{}}} }

func (r *run) read(ctx context.Context, parse Parser, file io.Reader) (Summary, error) {
	job := &Import{
		Site: blog, Store: &r.recorder, Parse: parse, Now: func() time.Time { return now },
		BadLine: func(number int, err error) { r.bad = append(r.bad, fmt.Sprintf("%d: %v", number, err)) },
	}
	return job.Run(ctx, file)
}

func (r *run) expect(t *testing.T, parse Parser, file, want string) {
	t.Helper()
	if summary, err := r.read(t.Context(), parse, strings.NewReader(file)); err != nil || fmt.Sprint(summary) != want {
		t.Errorf("got %v, %v, with bad lines %q; want %s", summary, err, r.bad, want)
	}
}

func line(visitor, ts string) string {
	return fmt.Sprintf(`{"type":"pageview","visitorId":%q,"sessionId":"s","path":"/café","ts":%q}`+"\n", visitor, ts)
}

func lines(count int) string {
	var file strings.Builder
	for i := range count {
		file.WriteString(line(fmt.Sprint("v", i), "2026-03-31T10:00:00Z"))
	}
	return file.String()
}

func gzipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text)) // a Buffer takes everything
	_ = writer.Close()
	return out.String()
}

func TestAFileAsPeopleSaveItEqualsACleanOne(t *testing.T) {
	for format, c := range map[string]struct {
		parser func() Parser
		clean  string
	}{
		"jsonl":      {func() Parser { return JSONLines(blog) }, lines(3)},
		"access-log": {func() Parser { return AccessLog(blog, nil, nil) }, logLine("/a", gptBot) + logLine("/a", gptBot) + logLine("/café", gptBot)},
	} {
		want := newRun()
		want.expect(t, c.parser(), c.clean, "{3 0 map[]}")
		first, rest, _ := strings.Cut(c.clean, "\n")
		crlf := strings.ReplaceAll(c.clean, "\n", "\r\n")
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		for name, file := range map[string]string{
			"CRLF":             crlf,
			"blank lines":      "\n" + strings.ReplaceAll(c.clean, "\n", "\n \t\r\n\n"),
			"no final newline": strings.TrimSuffix(c.clean, "\n"),
			"indented":         strings.ReplaceAll(c.clean, "\n", " \n\t"),
			"byte order marks": "\ufeff" + first + "\n\ufeff" + rest,
			"UTF-16":           utf16,
			"gzip":             gzipped("\ufeff" + crlf),
			"gzips joined":     gzipped(first+"\n") + gzipped(rest),
		} {
			got := newRun()
			got.expect(t, c.parser(), file, "{3 0 map[]}")
			if diff := cmp.Diff(want.events, got.events); diff != "" {
				t.Errorf("%s, %s:\n%s", format, name, diff)
			}
		}
	}
}

func TestLinesThatEndInCRAloneAreNamedAsSuch(t *testing.T) {
	log := logLine("/a", gptBot) + logLine("/b", gptBot)
	for file, parse := range map[string]Parser{
		lines(2): JSONLines(blog), log: AccessLog(blog, nil, nil), strings.ReplaceAll(log, "\n", " 0.004\n"): AccessLog(blog, nil, nil),
	} {
		r := newRun()
		if r.expect(t, parse, strings.ReplaceAll(file, "\n", "\r"), "{0 1 map[]}"); !strings.Contains(fmt.Sprint(r.bad), "LF or CRLF") {
			t.Errorf("bad lines: %q", r.bad)
		}
	}
}

func TestEveryLineIsAccountedFor(t *testing.T) {
	r := newRun()
	r.expect(t, JSONLines(blog), line("a", "2026-01-02T00:00:00Z")+ // the horizon
		line("a", "2026-01-01T23:59:59.999Z")+
		"\n{broken\n"+
		line("a", "2026-04-01T12:05:00Z")+
		line("a", "2026-04-01T12:05:01Z")+
		strings.Repeat("x", 2*maxLineBytes+1)+"\n"+
		line("erased", "2026-03-01T00:00:00Z")+
		line("a", "2026-01-02T01:00:00+01:00")+
		line("b", "2026-03-01T00:00:00Z"),
		"{3 3 map[already stored:1 before the horizon:1 of an erased visitor:1]}")
	want := []string{"4: not a JSON object", "6: ts: 2026-04-01T12:05:01Z is in the future", "7: over the limit"}
	if !slices.EqualFunc(r.bad, want, strings.HasPrefix) {
		t.Errorf("bad lines: %q", r.bad)
	}
}

func TestAFileOfSeveralBatches(t *testing.T) {
	r := newRun()
	r.expect(t, JSONLines(blog), "", "{0 0 map[]}")
	r.expect(t, JSONLines(blog), lines(usualBatch), "{2000 0 map[]}")
	r.expect(t, JSONLines(blog), lines(usualBatch+1), "{1 0 map[already stored:2000]}")
}

func TestADamagedFileKeepsWhatCameBefore(t *testing.T) {
	file := gzipped(lines(3))
	summary, err := newRun().read(t.Context(), JSONLines(blog), strings.NewReader(file[:len(file)-4]))
	if summary.Stored != 3 || err == nil || !strings.Contains(err.Error(), "cut short at line 4") {
		t.Errorf("got %v, %v", summary, err)
	}
}

func TestAFailingStoreEndsTheImport(t *testing.T) {
	r := newRun()
	r.fail = errors.New("down")
	if summary, err := r.read(t.Context(), JSONLines(blog), strings.NewReader(lines(3))); summary.Stored != 0 || !errors.Is(err, r.fail) {
		t.Errorf("got %v, %v", summary, err)
	}
}

func TestAnOpenPipeIsStoredAsItArrivesAndCanBeInterrupted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pipe, writer := io.Pipe()
		defer writer.Close()
		go func() { _, _ = io.WriteString(writer, lines(2)+`{"half a line`) }()
		ctx, cancel := context.WithTimeout(t.Context(), flushEvery+time.Millisecond)
		defer cancel()
		if summary, err := newRun().read(ctx, JSONLines(blog), pipe); summary.Stored != 2 || summary.Bad != 0 || !errors.Is(err, ctx.Err()) {
			t.Errorf("got %v, %v", summary, err)
		}
	})
}

func TestExport(t *testing.T) {
	first, second := newRun(), newRun()
	first.expect(t, AccessLog(blog, nil, nil), logLine("/a", gptBot), "{1 0 map[]}")
	first.expect(t, JSONLines(blog), lines(2), "{2 0 map[]}")
	var file strings.Builder
	err := Export(&file, func(yield func([]event.Event, error) bool) {
		_ = yield(first.events[:1], nil) && yield(first.events[1:], nil)
	})
	if err != nil {
		t.Fatal(err)
	}
	second.expect(t, JSONLines(blog), file.String(), "{3 0 map[]}")
	if diff := cmp.Diff(first.events, second.events); diff != "" {
		t.Error(diff)
	}

	down := errors.New("down")
	if err := Export(io.Discard, func(yield func([]event.Event, error) bool) { yield(nil, down) }); !errors.Is(err, down) {
		t.Errorf("a failed read gave %v", err)
	}
}
