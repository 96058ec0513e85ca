package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/dogear/dogear/internal/engagement/mirror"
)

type storesCommand struct {
	List  storesListCommand  `cmd:"" help:"Print which store has each engagement site's events."`
	Move  storesMoveCommand  `cmd:"" help:"Move sites' events between Postgres and ClickHouse, while collection goes on. It deletes nothing."`
	Prune storesPruneCommand `cmd:"" help:"Delete the copies that moves have left behind."`
	Diff  storesDiffCommand  `cmd:"" help:"Print how many events the primary and the mirror each have in each UTC hour. It changes nothing."`
}

type storesDiffCommand struct {
	From string `placeholder:"TIME" help:"The window's start: a UTC date, or a time such as 2026-12-01T09:00:00Z. The default is a day before its end."`
	To   string `placeholder:"TIME" help:"Its end, likewise; a date is included. The default is now."`
	Site string `placeholder:"SLUG" help:"Count one site. The default is every engagement site."`
}

func (c *storesDiffCommand) Run(ctx context.Context, s *settings) error {
	end, err := parseInstant("--to", c.To, time.Now(), 24*time.Hour)
	if err != nil {
		return err
	}
	start, err := parseInstant("--from", c.From, end.Add(-24*time.Hour), 0)
	if err != nil {
		return err
	}
	if !start.Before(end) {
		return errors.New("--from must be before --to")
	}
	return s.with(ctx, func(in *installation) error {
		window := mirror.Window{Start: start, End: end}
		if c.Site != "" {
			s, err := in.engagementSite(ctx, c.Site, "stores diff")
			if err != nil {
				return err
			}
			window.SiteID = s.ID
		}
		if in.pair == nil {
			return badSetting("DOGEAR_MIRROR_URL", errors.New("not set, so there is only one store and nothing to compare"))
		}
		hours, err := in.pair.Diff(ctx, window)
		if err != nil {
			return err
		}
		return printHours(hours)
	})
}

func printHours(hours []mirror.Hour) error {
	table, differing := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0), 0
	fmt.Fprintln(table, "HOUR (UTC)\tPRIMARY\tMIRROR\tDIFFERENCE")
	for _, hour := range hours {
		difference := "-"
		if hour.Primary != hour.Mirror {
			difference, differing = fmt.Sprintf("%+d", hour.Mirror-hour.Primary), differing+1
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\n", hour.Start.Format("2006-01-02 15:04"), hour.Primary, hour.Mirror, difference)
	}
	fmt.Fprintf(table, "Hours with events: %d. Hours that differ: %d.\n", len(hours), differing)
	return table.Flush()
}

// parseInstant reads a time, or a date as that long after its start.
func parseInstant(flag, text string, byDefault time.Time, intoDate time.Duration) (time.Time, error) {
	if text == "" {
		return byDefault, nil
	}
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		return date.Add(intoDate), nil
	}
	instant, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return instant, fmt.Errorf("%s: must be like 2026-12-01 or 2026-12-01T09:00:00Z", flag)
	}
	return instant, nil
}
