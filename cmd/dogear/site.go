package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/dogear/dogear/internal/aggregate"
	"github.com/dogear/dogear/internal/workspace/site"
)

type siteCommand struct {
	Create siteCreateCommand `cmd:"" aliases:"add" help:"Add a site."`
	List   siteListCommand   `cmd:"" help:"List the sites."`
	Show   siteShowCommand   `cmd:"" help:"Print a site's settings as JSON."`
	Update siteUpdateCommand `cmd:"" help:"Change the settings that are named. A list replaces the old one, and --origin= or the like empties it."`
	Delete siteDeleteCommand `cmd:"" help:"Delete a site and all its data."`
	Clear  siteClearCommand  `cmd:"" help:"Delete an aggregate site's counts, and perhaps change its retention."`

	Redis redisSettings `embed:"" group:"For aggregate sites:"`
}

type siteCreateCommand struct {
	Slug          string    `arg:"" help:"Its name in beacons and queries."`
	Mode          string    `default:"engagement" help:"engagement, app or aggregate."`
	RetentionDays *int      `placeholder:"DAYS" help:"How long an aggregate site keeps its counts: 30 (the default), 60 or 90."`
	Flags         siteFlags `embed:""`
}

func (c *siteCreateCommand) Run(ctx context.Context, s *settings, parent *siteCommand) error {
	change, err := c.Flags.change()
	if err != nil {
		return err
	}
	siteSettings := site.DefaultSettings()
	change(&siteSettings)
	draft := site.Draft{Slug: c.Slug, Mode: site.Mode(strings.ToUpper(c.Mode)), Settings: siteSettings, RetentionDays: c.RetentionDays}
	return parent.with(ctx, s, func(in *installation, _ *aggregate.Service) error {
		created, err := in.sites.CreateFrom(ctx, draft)
		if err != nil {
			return err
		}
		fmt.Printf("Created the site %s.\n", created.Slug)
		if len(created.Origins) == 0 && created.Mode != site.App {
			fmt.Printf("Browsers can send to it once it has an origin: dogear site update %s --origin https://www.example.com\n", created.Slug)
		}
		return nil
	})
}

type siteListCommand struct{}

func (siteListCommand) Run(ctx context.Context, s *settings) error {
	return s.with(ctx, func(in *installation) error {
		sites, err := in.sites.List(ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "SLUG\tMODE\tTIME ZONE\tORIGINS")
		for _, s := range sites {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.Slug, s.Mode, s.TimeZone, strings.Join(s.Origins, " "))
		}
		return table.Flush()
	})
}

type siteShowCommand struct {
	Slug string `arg:"" help:"The site."`
}

func (c *siteShowCommand) Run(ctx context.Context, s *settings, parent *siteCommand) error {
	return parent.with(ctx, s, func(in *installation, aggregates *aggregate.Service) error {
		s, err := in.sites.Get(ctx, c.Slug)
		if err != nil {
			return err
		}
		shown := s.ByName()
		maps.DeleteFunc(shown, func(name string, _ any) bool {
			ofEveryMode := name == "origins" || name == "timeZone" || name == "excludedNetworks"
			return name == "isDemo" || name == "goals" || (s.Mode != site.Engagement && !ofEveryMode)
		})
		shown["slug"], shown["mode"] = s.Slug, s.Mode
		if s.Mode == site.Aggregate {
			state, err := aggregates.State(ctx, s)
			if err != nil {
				return err
			}
			shown["goals"], shown["retentionDays"], shown["availableFrom"] = s.Goals, state.RetentionDays, state.AvailableFrom
		}
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		return encoder.Encode(shown)
	})
}

type siteUpdateCommand struct {
	Slug  string    `arg:"" help:"The site."`
	Flags siteFlags `embed:""`
}

func (c *siteUpdateCommand) Run(ctx context.Context, s *settings) error {
	change, err := c.Flags.change()
	if err != nil {
		return err
	}
	return s.with(ctx, func(in *installation) error {
		updated, err := in.sites.Update(ctx, c.Slug, change)
		if err != nil {
			return err
		}
		fmt.Printf("Updated the site %s.\n", updated.Slug)
		return in.events.FollowSettings(ctx, updated.ID)
	})
}

type siteDeleteCommand struct {
	Slug string `arg:"" help:"The site."`
	Yes  bool   `help:"Confirm: this cannot be undone."`
}

func (c *siteDeleteCommand) Run(ctx context.Context, s *settings, parent *siteCommand) error {
	if !c.Yes {
		return errors.New("this deletes the site and all its data for good: add --yes to go ahead")
	}
	return parent.with(ctx, s, func(in *installation, aggregates *aggregate.Service) error {
		deleted, err := in.sites.Get(ctx, c.Slug)
		if err != nil {
			return err
		}
		if err := in.sites.Delete(ctx, c.Slug); err != nil {
			return err
		}
		aggregates.Forget(ctx, deleted)
		fmt.Printf("Deleted the site %s.\n", c.Slug)
		return in.purgeDeletedSites(ctx)
	})
}
