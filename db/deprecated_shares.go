package db

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"
	"time"
)

// ShareEventList returns a site's share events since a time, in the form of share_events.packed in schema 9.
//
// Deprecated: use ShareEventListVisitsLast.
func (q *Queries) ShareEventList(ctx context.Context, siteID int32, since time.Time) (rows [][]byte, err error) {
	err = q.ShareEventListEach(ctx, siteID, since, func(packed []byte) { rows = append(rows, packed) })
	return rows, err
}

// ShareEventListEach streams ShareEventList.
//
// Deprecated: use ShareEventListVisitsLast.
func (q *Queries) ShareEventListEach(ctx context.Context, siteID int32, since time.Time, fn func(packed []byte)) error {
	return q.ShareEventListVisitsLast(ctx, siteID, since, func(row *ShareEventListSinceRow) { fn(packShareEvent(row)) })
}

// ShareEventListBehindParams are those of ShareEventListBehind.
//
// Deprecated: use ShareEventListForConversionsParams.
type ShareEventListBehindParams ShareEventListForConversionsParams

// ShareEventListBehind returns the rows of ShareEventList that the chains of some form submits depend on.
//
// Deprecated: use ShareEventListForConversions.
func (q *Queries) ShareEventListBehind(ctx context.Context, arg ShareEventListBehindParams) (packed [][]byte, err error) {
	rows, err := q.ShareEventListForConversions(ctx, ShareEventListForConversionsParams(arg))
	for _, row := range rows {
		packed = append(packed, packShareEvent((*ShareEventListSinceRow)(&row)))
	}
	return packed, err
}

// packShareEvent gives the microseconds since 2000 and the id in binary, and then the texts with NULs between.
func packShareEvent(row *ShareEventListSinceRow) []byte {
	micros := row.Ts.Sub(time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)).Microseconds()
	texts := []string{row.Type, row.VisitorID, row.ShareToken, row.ParentShareToken, row.Path, row.Target}
	return slices.Concat(binary.BigEndian.AppendUint64(nil, uint64(micros)), row.ID[:], []byte(strings.Join(texts, "\x00")))
}
