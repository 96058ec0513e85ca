package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"golang.org/x/time/rate"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/placement"
	"github.com/dogear/dogear/internal/engagement/store"
)

type storesListCommand struct{}

func (*storesListCommand) Run(ctx context.Context, s *settings) error {
	return s.with(ctx, func(in *installation) error {
		sites, err := in.engagementSites(ctx, "", "stores list")
		if err != nil {
			return err
		}
		places, err := store.ReadPlaces(ctx, db.New(in.pool))
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "SITE\tSTORE\tOTHER COPY")
		for _, s := range sites {
			place := places.Of(s.ID)
			other := map[store.Copy]string{store.Empty: "-", store.Filling: "being moved to ", store.Left: "left in "}[place.Other]
			if place.Other != store.Empty {
				other += string(place.Home.Other())
			}
			fmt.Fprintf(table, "%s\t%s\t%s\n", s.Slug, place.Home, other)
		}
		return table.Flush()
	})
}

type storesMoveCommand struct {
	To   store.Kind `required:"" enum:"clickhouse,postgres" placeholder:"STORE" help:"clickhouse or postgres."`
	Site string     `placeholder:"SLUG" help:"Move one site. The default is every engagement site."`
}

func (c *storesMoveCommand) Run(ctx context.Context, s *settings) error {
	return s.eachMove(ctx, c.Site, "stores move", func(in *installation, move placement.Move) error {
		old, err := in.stores.PlaceOf(ctx, move.Site.ID)
		if err != nil {
			return err
		}
		switch compared, err := in.stores.MoveTo(ctx, c.To, move); {
		case err != nil:
			return fmt.Errorf("%w. It stays in %s: run this again to go on", err, old.Home)
		case old.Home == c.To:
			fmt.Printf("%s is in %s.\n", move.Site.Slug, c.To)
		default:
			fmt.Printf("%s is now in %s, which has the same %d events. The copy in %s stays until dogear stores prune.\n",
				move.Site.Slug, c.To, compared, old.Home)
		}
		return nil
	})
}

type storesPruneCommand struct {
	Site string `placeholder:"SLUG" help:"Prune one site. The default is every engagement site."`
}

func (c *storesPruneCommand) Run(ctx context.Context, s *settings) error {
	return s.eachMove(ctx, c.Site, "stores prune", func(in *installation, move placement.Move) error {
		pruned, err := in.stores.Prune(ctx, move)
		if err == nil {
			fmt.Printf("%s: %s.\n", move.Site.Slug, map[bool]string{true: "deleted the old copy", false: "there is no old copy"}[pruned])
		}
		return err
	})
}

// eachMove gives fn the site of that slug, or each, and stops at the first that fails.
func (s *settings) eachMove(ctx context.Context, slug, command string, fn func(*installation, placement.Move) error) error {
	if s.ClickHouseURL == "" {
		return badSetting(clickHouseSetting, errors.New("not set, so there is only one store"))
	}
	return s.with(ctx, func(in *installation) error {
		sites, err := in.engagementSites(ctx, slug, command)
		for i := 0; err == nil && i < len(sites); i++ {
			copied, sometimes := int64(0), rate.Sometimes{Interval: 10 * time.Second}
			err = fn(in, placement.Move{Site: sites[i], FinishErasures: in.erasures.FinishPending, Copied: func(events int64) {
				copied += events
				sometimes.Do(func() { fmt.Fprintf(os.Stderr, "%s: %d events copied so far\n", sites[i].Slug, copied) })
			}})
			if err != nil {
				err = fmt.Errorf("%s: %w", sites[i].Slug, err)
			}
		}
		return err
	})
}
