package db

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/jackc/pgx/v5"
)

// Each runs a generated query a row at a time, where sqlc would gather all its rows in a
// slice. query only calls the generated method. The row that fn is given is reused.
func Each[Row any](queries *Queries, query func(*Queries) ([]Row, error), fn func(*Row)) error {
	_, err := query(New(streamer[Row]{queries.db, fn}))
	if errors.Is(err, errStreamed) {
		return nil
	}
	return err
}

// errStreamed keeps a generated method from reading the rows itself.
var errStreamed = errors.New("the rows were streamed")

type streamer[Row any] struct {
	DBTX
	fn func(*Row)
}

func (s streamer[Row]) Query(ctx context.Context, query string, args ...any) (pgx.Rows, error) {
	return nil, cmp.Or(each(ctx, s.DBTX, s.fn, query, args...), errStreamed)
}

// EventListForRollupEach streams EventListForRollup.
func (q *Queries) EventListForRollupEach(ctx context.Context, arg EventListForRollupParams, fn func(*EventListForRollupRow)) error {
	return Each(q, func(q *Queries) ([]EventListForRollupRow, error) { return q.EventListForRollup(ctx, arg) }, fn)
}

// VisitorListEach streams VisitorList.
func (q *Queries) VisitorListEach(ctx context.Context, siteID int32, fn func(visitorID string)) error {
	return each(ctx, q.db, func(row *struct{ VisitorID string }) { fn(row.VisitorID) }, visitorList, siteID)
}

// VisitorEventListEach streams VisitorEventList.
func (q *Queries) VisitorEventListEach(ctx context.Context, siteID int32, visitorIDs []string, fn func(*Event)) error {
	return each(ctx, q.db, fn, visitorEventList, siteID, visitorIDs)
}

// AudiencePageListEach streams AudiencePageList.
func (q *Queries) AudiencePageListEach(ctx context.Context, arg AudiencePageListParams, fn func(*AudiencePageListRow)) error {
	return Each(q, func(q *Queries) ([]AudiencePageListRow, error) { return q.AudiencePageList(ctx, arg) }, fn)
}

// ShareEventListVisitsLast streams both halves of ShareEventListSince. One query would have to sort.
func (q *Queries) ShareEventListVisitsLast(ctx context.Context, siteID int32, since time.Time, fn func(*ShareEventListSinceRow)) error {
	if err := each(ctx, q.db, fn, shareEventListSince, siteID, since, false); err != nil {
		return err
	}
	return each(ctx, q.db, fn, shareEventListSince, siteID, since, true)
}

func each[Row any](ctx context.Context, conn DBTX, fn func(*Row), query string, args ...any) error {
	var row Row
	var columns []any
	if value := reflect.ValueOf(&row).Elem(); value.Kind() == reflect.Struct {
		for _, field := range value.Fields() {
			columns = append(columns, field.Addr().Interface())
		}
	} else {
		columns = []any{&row}
	}
	rows, err := conn.Query(ctx, query, args...)
	if err != nil {
		return err
	}
	_, err = pgx.ForEachRow(rows, columns, func() error {
		fn(&row)
		return nil
	})
	return err
}
