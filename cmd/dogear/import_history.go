package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/dogear/dogear/internal/engagement/history"
)

func (in *installation) history() *history.Service {
	return &history.Service{Pool: in.pool, Store: in.events, Now: time.Now}
}

func importFormats() string {
	return strings.Join(append(history.FormatNames(), "access-log"), ", ")
}

// runHistory imports another product's export.
func (c *importCommand) runHistory(ctx context.Context, s *settings) error {
	format := history.FormatNamed(c.Format)
	if format == nil {
		return fmt.Errorf("--format must be one of %s", importFormats())
	}
	input, err := c.openInput(format)
	if err != nil {
		return err
	}
	defer input.Close()
	input.Website = c.Website
	return s.with(ctx, func(in *installation) error {
		into, err := in.engagementSite(ctx, c.Site, "import")
		if err != nil {
			return err
		}
		const steps = 1000
		bar, shown := progressbar.NewOptions(steps, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("Importing"),
			progressbar.OptionClearOnFinish(), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd())))), 0
		im, err := in.history().Run(ctx, history.Request{
			Site: into, Format: format, Input: input,
			Progress: func(part float64) { _ = bar.Set(int(part * steps)) },
			BadRow: func(message string) {
				if shown++; shown <= maxBadLinesShown {
					_ = bar.Clear()
					fmt.Fprintln(os.Stderr, message)
				}
			},
		})
		if _ = bar.Finish(); err != nil {
			return fmt.Errorf("nothing was imported: %w", err)
		}
		return printImport(im, c.Site)
	})
}

func (c *importCommand) openInput(format *history.Format) (*history.Input, error) {
	switch {
	case c.File == "-":
		return history.OpenStream("standard input", os.Stdin)
	case format.TakesURL && strings.Contains(c.File, "://"):
		return &history.Input{Name: "Database", URL: c.File}, nil
	}
	return history.OpenPath(c.File)
}

func printImport(im *history.Import, slug string) error {
	fmt.Printf("Rows read: %d\nDays of totals stored: %d\n", im.Rows, im.Days)
	if im.Events > 0 {
		fmt.Printf("Events stored: %d\n", im.Events)
	}
	for _, note := range im.Notes() {
		fmt.Println(note)
	}
	if im.IsEmpty() {
		fmt.Println("Nothing changed.")
	} else {
		fmt.Printf("Imported %s. To take it out again: dogear imports undo --site %s %d\n", daysOf(im), slug, im.ID)
	}
	if im.BadCount > 0 {
		return fmt.Errorf("bad rows: %d (up to %d are named above); the good ones count. To add the mended rows, undo the import and run it again",
			im.BadCount, maxBadLinesShown)
	}
	return nil
}

func daysOf(im *history.Import) string {
	if im.From == nil {
		return "-"
	}
	return fmt.Sprintf("%s to %s", im.From, im.To)
}
