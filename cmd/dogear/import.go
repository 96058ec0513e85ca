package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/dogear/dogear/internal/engagement/accesslog"
	"github.com/dogear/dogear/internal/engagement/clickhouse"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/engagement/transfer"
)

// maxBadLinesShown keeps a file in the wrong format from flooding the terminal.
const maxBadLinesShown = 1000

type importCommand struct {
	Site    string   `required:"" placeholder:"SLUG" help:"The site to import into."`
	Format  string   `default:"jsonl" help:"jsonl, as export writes it; access-log, from nginx, Apache, Nginx Proxy Manager, Caddy or CloudFront; or another product's export: plausible, ga4, umami or goatcounter."`
	History bool     `help:"With jsonl: keep events from before the horizon as day totals, leave out the days that the site has, and allow an undo."`
	Website string   `placeholder:"ID" help:"With umami: the id of the website to import, or in a database its domain."`
	Host    []string `help:"In an access log that names hosts, keep only the lines for this one. Repeat it for more."`
	File    string   `arg:"" help:"The file, which may be gzipped, or - for standard input. Another product's export may be a ZIP or a folder, and for umami the URL of its Postgres."`

	// layout is that of an access log's lines, or nil for the known ones.
	layout *accesslog.Format
}

// takeLayout shares --log-format with Dogear's own log, whose formats are text and json.
func (c *importCommand) takeLayout(s *settings) (err error) {
	if slices.Contains([]string{"", "text", "json"}, s.LogFormat) || c.Format != "access-log" && !strings.Contains(s.LogFormat, "$") {
		return nil
	}
	if c.layout, err = accesslog.ParseFormat(s.LogFormat); err != nil {
		return fmt.Errorf("--log-format: %w", err)
	}
	s.LogFormat = os.Getenv("DOGEAR_LOG_FORMAT")
	return nil
}

func (c *importCommand) Run(ctx context.Context, s *settings) error {
	if (len(c.Host) > 0 || c.layout != nil) && c.Format != "access-log" {
		return errors.New("--host and --log-format are for access logs: add --format access-log")
	}
	switch {
	case c.Website != "" && c.Format != "umami":
		return errors.New("--website is for Umami: add --format umami")
	case c.History && c.Format == "access-log":
		return errors.New("--history is not for access logs: day totals count no bots")
	case c.History || c.Format != "jsonl" && c.Format != "access-log":
		return c.runHistory(ctx, s)
	}
	file := os.Stdin
	if c.File != "-" {
		var err error
		if file, err = os.Open(c.File); err != nil {
			return err
		}
		defer file.Close()
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return fmt.Errorf("%s is a folder: name a file", c.File)
	}
	return s.with(ctx, func(in *installation) error { return c.read(ctx, in, file, progressOf(info)) })
}

func (c *importCommand) read(ctx context.Context, in *installation, file io.Reader, progress *progressbar.ProgressBar) error {
	s, err := in.engagementSite(ctx, c.Site, "import")
	if err != nil {
		return err
	}
	shown := 0
	job := &transfer.Import{Site: s, Store: in.events.Intake(), Parse: transfer.JSONLines(s), Now: time.Now}
	if in.stores != nil {
		job.BatchSize = clickhouse.GoodBatch
	}
	job.BadLine = func(number int, err error) {
		if shown++; shown <= maxBadLinesShown {
			_ = progress.Clear()
			fmt.Fprintf(os.Stderr, "line %d: %v\n", number, err)
		}
	}
	if c.Format == "access-log" {
		job.Parse = transfer.AccessLog(s, c.Host, c.layout)
	}
	var summary transfer.Summary
	store.RollUpDuring(ctx, in.events, func() { summary, err = job.Run(ctx, io.TeeReader(file, advance{progress})) })
	_ = progress.Finish()
	printSummary(summary)

	if summary.Stored >= store.BulkLoad {
		fmt.Fprintln(os.Stderr, "Rolling up the reports. The events are safe: if this is interrupted, the server finishes it.")
		err = errors.Join(err, in.events.Settle(ctx))
	} else if summary.Stored > 0 {
		err = errors.Join(err, in.events.RollUp(ctx))
	}
	switch {
	case err != nil || summary.Bad == 0:
		return err
	case summary.Stored == 0 && len(summary.Skipped) == 0:
		return fmt.Errorf("no line could be read as --format %s (the formats are %s)", c.Format, importFormats())
	}
	return fmt.Errorf("bad lines: %d (up to %d are named above); the good ones are stored, and the mended file can be imported again",
		summary.Bad, maxBadLinesShown)
}

// advance moves a bar on. The bar's own Write fails past its end, which a log
// that is still being written to reaches.
type advance struct{ bar *progressbar.ProgressBar }

func (a advance) Write(p []byte) (int, error) {
	_ = a.bar.Add(len(p))
	return len(p), nil
}

func printSummary(summary transfer.Summary) {
	fmt.Printf("Events stored: %d\n", summary.Stored)
	for _, reason := range slices.Sorted(maps.Keys(summary.Skipped)) {
		fmt.Printf("Lines skipped, %s: %d\n", reason, summary.Skipped[reason])
	}
	if summary.Bad > 0 {
		fmt.Printf("Lines skipped, bad: %d\n", summary.Bad)
	}
}

// progressOf returns a bar for a terminal, and for a log one that is redrawn seldom.
func progressOf(info os.FileInfo) *progressbar.ProgressBar {
	size, redraw := int64(-1), 100*time.Millisecond
	if info.Mode().IsRegular() && info.Size() > 0 {
		size = info.Size()
	}
	terminal := term.IsTerminal(int(os.Stderr.Fd()))
	if !terminal {
		redraw = 10 * time.Second
	}
	return progressbar.NewOptions64(size, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("Importing"),
		progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionThrottle(redraw),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetVisibility(terminal || size > 20<<20))
}
