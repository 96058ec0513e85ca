package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/transfer"
)

type exportCommand struct {
	Site   string   `required:"" placeholder:"SLUG" help:"The site to export."`
	Format string   `enum:"jsonl,parquet" default:"jsonl" help:"jsonl, which import reads; or parquet."`
	From   *dayFlag `placeholder:"YYYY-MM-DD" help:"The first day to export, in the site's time zone."`
	To     *dayFlag `placeholder:"YYYY-MM-DD" help:"The last day to export."`
}

type dayFlag struct{ calendar.Day }

func (d *dayFlag) UnmarshalText(text []byte) (err error) {
	d.Day, err = calendar.ParseDay(string(text))
	return err
}

func (c *exportCommand) Run(ctx context.Context, s *settings) error {
	if c.From != nil && c.To != nil && c.From.Day > c.To.Day {
		return fmt.Errorf("--from (%s) is after --to (%s)", c.From, c.To)
	}
	write := transfer.Export
	if c.Format == "parquet" {
		if write = transfer.ExportParquet; term.IsTerminal(int(os.Stdout.Fd())) {
			return errors.New("a Parquet file is not text: add > events.parquet")
		}
	}
	return s.with(ctx, func(in *installation) error {
		s, err := in.engagementSite(ctx, c.Site, "export")
		if err != nil {
			return err
		}
		start, end := time.Time{}, time.Now().Add(time.Hour)
		if c.From != nil {
			start = c.From.Start(s.Zone)
		}
		if c.To != nil {
			end = (c.To.Day + 1).Start(s.Zone)
		}
		horizon := s.Horizon(time.Now())
		if c.From != nil && c.From.Day < horizon || c.To != nil && c.To.Day < horizon {
			fmt.Fprintf(os.Stderr, "Events are kept from %s on. Earlier days are missing from the export, or not whole.\n", horizon)
		}
		// A reader that has seen enough, as head has, is no failure.
		if err := write(os.Stdout, in.events.EventsBetween(ctx, s.ID, start, end)); !errors.Is(err, syscall.EPIPE) {
			return err
		}
		return nil
	})
}
