package backup

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/clickhouse"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/fault"
)

const clickHouseFile = "clickhouse/events.rowbinary"

// ErrNeedsClickHouse is the result of a backup that was given none, and would lack events.
var ErrNeedsClickHouse = errors.New("not set, and some sites keep their events in ClickHouse")

// writeClickHouse returns nil if no site's home is there. Only events are kept: the rows are folded again.
func writeClickHouse(ctx context.Context, tx *db.Tx, there *clickhouse.Server, create func(string) (io.Writer, error)) (*Table, error) {
	// The days that the snapshot does not have frozen must stay until they are read.
	if err := tx.ShareOr(ctx, db.ClickHouseExpiryLock, db.WaitIfLocked); err != nil {
		return nil, err
	}
	places, err := store.ReadPlaces(ctx, tx.Queries)
	var siteIDs []int32
	for siteID, place := range places {
		if place.Home == store.ClickHouse {
			siteIDs = append(siteIDs, siteID)
		}
	}
	if err != nil || len(siteIDs) == 0 {
		return nil, err
	} else if there == nil {
		return nil, ErrNeedsClickHouse
	}
	table := &Table{Name: "events", Columns: clickhouse.EventColumns()}
	file, err := create(clickHouseFile)
	if err == nil {
		table.Rows, err = there.Dump(ctx, siteIDs, file)
	}
	if err != nil {
		return nil, fmt.Errorf("back up the events in ClickHouse: %w", err)
	}
	return table, nil
}

// RestoreEvents follows Restore, and gives either kind of store the events that were in ClickHouse.
func (b *Backup) RestoreEvents(ctx context.Context, to store.Appender) error {
	if b.ClickHouse == nil {
		return nil
	}
	var read int64
	err := b.read(clickHouseFile, func(r io.Reader) error {
		return clickhouse.ReadDump(r, b.ClickHouse.Columns, func(events []event.Event) error {
			read += int64(len(events))
			_, err := to.Append(ctx, events)
			return err
		})
	})
	if err == nil && read != b.ClickHouse.Rows {
		err = fault.Invalid("the backup was altered: it has %d events, and its manifest says %d", read, b.ClickHouse.Rows)
	}
	return err
}
