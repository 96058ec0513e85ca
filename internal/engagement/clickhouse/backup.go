package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/engagement/event"
)

// Dump writes the events of some sites as RowBinary, with the EventColumns, and returns how many.
func (s *Server) Dump(ctx context.Context, siteIDs []int32, w io.Writer) (count int64, err error) {
	var days []int64
	q := s.query()
	ofSites := "site IN " + wire.Numbers(&q.Args, "Int32", siteIDs)
	err = q.whole(ctx, "SELECT DISTINCT toInt64(intDiv(hour, 24)) AS day FROM $events WHERE "+ofSites+" ORDER BY day",
		func(r *wire.Reader) { days = append(days, r.Int()) })
	var e event.Event
	var row wire.Rows
	// A day at a time, since ClickHouse keeps an answer on its disk until it is whole.
	for i := 0; err == nil && i < len(days); i++ {
		start := time.Unix(days[i]*24*60*60, 0)
		sql := "SELECT " + wholeEvent + " FROM $events FINAL WHERE " + and(ofSites, q.between(start, start.Add(24*time.Hour)))
		err = q.shardedUntil(ctx, sql, func(r *wire.Reader) error {
			readEvent(r, eventFields, &e)
			row, count = row[:0], count+1
			writeEvent(&row, &e)
			_, err := w.Write(row)
			return err
		})
	}
	return count, err
}

// ReadDump gives fn, a page at a time, the events that Dump wrote when the EventColumns were those.
func ReadDump(from io.Reader, columns []string, fn func([]event.Event) error) error {
	fields := make([]eventField, len(columns))
	for i, name := range columns {
		at := slices.IndexFunc(eventFields, func(f eventField) bool { return f.name == name })
		if at < 0 {
			return fmt.Errorf("events have no column %.40q", name)
		}
		fields[i] = eventFields[at]
	}
	if len(fields) == 0 {
		return errors.New("events have no columns")
	}
	var page []event.Event
	err := wire.ReadAll(from, func(r *wire.Reader) (err error) {
		page = append(page, event.Event{})
		if readEvent(r, fields, &page[len(page)-1]); r.Err() == nil && len(page) == eventsPerPage {
			page, err = nil, fn(page)
		}
		return err
	})
	if err != nil || len(page) == 0 {
		return err
	}
	return fn(page)
}
