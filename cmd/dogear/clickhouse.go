package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/clickhouse"
	"github.com/dogear/dogear/internal/engagement/placement"
)

const clickHouseSetting = "DOGEAR_CLICKHOUSE_URL"

func (in *installation) connectClickHouse(ctx context.Context) (err error) {
	switch {
	case in.ClickHouseURL == "":
		return nil
	case in.MirrorURL != "":
		return badSetting(clickHouseSetting, errors.New("cannot be combined with DOGEAR_MIRROR_URL: replicate ClickHouse itself instead"))
	}
	if in.clickHouseServer, err = clickhouse.Connect(ctx, in.ClickHouseURL); err != nil {
		return badSetting(clickHouseSetting, err)
	}
	in.onClose(in.clickHouseServer.Close)
	return nil
}

// openEvents refuses to go on without ClickHouse while that has a site's events: an erasure would miss them.
func (in *installation) openEvents(ctx context.Context) (err error) {
	if in.clickHouseServer == nil {
		in.events = in.store
		slugs, err := db.New(in.pool).SiteStoreListInClickHouse(ctx)
		if len(slugs) > 0 {
			err = badSetting(clickHouseSetting, fmt.Errorf("not set, and ClickHouse has the events of %.200s. "+
				"To do without it, set it once more for dogear stores move --to postgres, and dogear stores prune", strings.Join(slugs, ", ")))
		}
		return err
	}
	if in.clickHouse, err = in.clickHouseServer.Open(ctx, in.pool, in.key, time.Now); err != nil {
		return badSetting(clickHouseSetting, err)
	}
	in.stores = placement.New(in.pool, in.store, in.clickHouse, time.Now)
	in.events = in.stores
	in.sites.AfterCreate(placement.InClickHouse)
	return nil
}
