package postgres

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/content"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Explore runs a pass over day_parts and day_totals.
func (s *Store) Explore(ctx context.Context, of *site.Site, pass explore.Pass) (result *explore.Result, err error) {
	err = s.scanDays(ctx, of, func(days storedDays, folded bool) (err error) {
		if result, err = explore.Run(ctx, of, pass, days); err == nil {
			result.Exact = result.Exact && folded
		}
		return err
	})
	return result, err
}

// Funnel likewise.
func (s *Store) Funnel(ctx context.Context, of *site.Site, pass explore.FunnelPass) (result *explore.Funnel, err error) {
	err = s.scanDays(ctx, of, func(days storedDays, folded bool) (err error) {
		if result, err = explore.RunFunnel(ctx, of, pass, days); err == nil {
			result.Exact = result.Exact && folded
		}
		return err
	})
	return result, err
}

// Influence likewise.
func (s *Store) Influence(ctx context.Context, of *site.Site, pass explore.InfluencePass) (result *explore.Influence, err error) {
	err = s.scanDays(ctx, of, func(days storedDays, folded bool) (err error) {
		if result, err = explore.RunInfluence(ctx, of, pass, days); err == nil {
			result.Exact = result.Exact && folded
		}
		return err
	})
	return result, err
}

// scanDays gives fn a site's days, and says whether they are all folded under its current settings.
func (s *Store) scanDays(ctx context.Context, of *site.Site, fn func(days storedDays, folded bool) error) error {
	err := s.scan(ctx, of.ID, func(tx *db.Tx) error {
		state, err := tx.RollupStateGet(ctx, of.ID)
		if err != nil && !db.IsMissing(err) {
			return err
		}
		folded := state.Revision >= of.Revision && state.FoldVersion == explore.FoldVersion && state.RebuildBefore == nil
		return fn(storedDays{tx, of, state.FrozenBefore}, folded || db.IsMissing(err))
	})
	if err != nil {
		return fmt.Errorf("explore: %w", err)
	}
	return nil
}

// FirstDay returns the first day on which a site had a visitor or has imported totals, or nil.
func (s *Store) FirstDay(ctx context.Context, of *site.Site) (first *calendar.Day, err error) {
	queries := db.New(s.pool)
	for _, find := range []func(context.Context, int32) (calendar.Day, error){queries.SiteFirstDay, queries.ImportedTotalFirstDay} {
		day, err := find(ctx, of.ID)
		if err != nil && !db.IsMissing(err) {
			return nil, fmt.Errorf("find the first day: %w", err)
		} else if err == nil && (first == nil || day < *first) {
			first = &day
		}
	}
	return first, nil
}

// storedDays is the explore.Store of one site in one transaction.
type storedDays struct {
	tx           *db.Tx
	site         *site.Site
	frozenBefore calendar.Day
}

func (d storedDays) FrozenBefore() calendar.Day { return d.frozenBefore }

func (d storedDays) Rows() explore.Rows { return explore.Scanned(d.slices) }

func (d storedDays) slices(ctx context.Context, days calendar.Range, names []string, fn func(*daycolumn.Slice) error) error {
	rows, err := d.tx.DayPartListLayouts(ctx, d.site.ID, days.From, days.To)
	if err != nil || len(rows) == 0 {
		return err
	}
	listed, extents := make([]daycolumn.Listed, len(rows)), make([][]daycolumn.Extent, len(rows))
	var storedNames []string
	for i, row := range rows {
		if i == 0 || row.Names != rows[i-1].Names {
			storedNames = strings.Fields(row.Names)
		}
		extents[i] = daycolumn.Extents(storedNames, row.Ends, names)
		listed[i] = daycolumn.Listed{
			Day: row.Day, Recent: row.Recent, FirstVisitor: row.FirstVisitor, LastVisitor: row.LastVisitor, Rows: row.RowCount, Source: i,
		}
	}
	// Each row of the query fills one extent of a part, and the last of a slice completes it.
	type read struct {
		extent    *daycolumn.Extent
		columns   [][]byte
		completes *daycolumn.Slice
	}
	var reads []read
	var places []pgtype.TID
	for _, slice := range daycolumn.Slices(listed) {
		for i := range slice.Parts {
			part := &slice.Parts[i]
			part.Columns = make([][]byte, len(names))
			for j := range extents[part.Source] {
				reads, places = append(reads, read{extent: &extents[part.Source][j], columns: part.Columns}), append(places, rows[part.Source].Place)
			}
		}
		reads[len(reads)-1].completes = &slice
	}
	list := func(q *db.Queries) ([][]byte, error) {
		return q.DayPartListBytes(ctx, places, column(reads, func(r *read) int32 { return r.extent.Start }),
			column(reads, func(r *read) int32 { return r.extent.End - r.extent.Start }))
	}
	return eachUntilError(d.tx, list, func(bytes *[]byte) error {
		next := reads[0]
		reads[0], reads = read{}, reads[1:] // so that a slice's bytes are free once it is done with
		if err := next.extent.Fill(next.columns, *bytes); err != nil || next.completes == nil {
			return err
		}
		return fn(next.completes)
	})
}

// eachUntilError is db.Each for a function that can fail. It gets no row after that.
func eachUntilError[Row any](tx *db.Tx, list func(*db.Queries) ([]Row, error), fn func(*Row) error) error {
	var failure error
	err := db.Each(tx.Queries, list, func(row *Row) {
		if failure == nil {
			failure = fn(row)
		}
	})
	return cmp.Or(failure, err)
}

func (d storedDays) Packed(ctx context.Context, name explore.Name, days calendar.Range, fn func(calendar.Day, *daycolumn.Packed) error) error {
	list := func(q *db.Queries) ([]db.DayTotalListRow, error) {
		return q.DayTotalList(ctx, db.DayTotalListParams{SiteID: d.site.ID, Dimension: string(name), FromDay: days.From, ToDay: days.To})
	}
	return eachUntilError(d.tx, list, func(row *db.DayTotalListRow) error {
		return fn(row.Day, &daycolumn.Packed{Names: row.Names, Ends: row.Ends, Data: row.Data})
	})
}

func (d storedDays) Totals(ctx context.Context, of explore.Name, days calendar.Range, sums explore.SumSet, fn func(*explore.Total)) error {
	var reader explore.TotalsReader
	err := d.Packed(ctx, of, days, func(day calendar.Day, totals *daycolumn.Packed) error { return reader.Read(day, totals, sums, fn) })
	if err != nil {
		return err
	}
	return d.rollupTotals(ctx, of, days, fn)
}

// scopeKinds has the kind of scope of each dimension that the ledger counts by.
var scopeKinds = map[explore.Name]string{"": siteScope, explore.Page: pageScope, explore.ContentType: typeScope}

func (d storedDays) Visitors(ctx context.Context, of explore.Name, values []string, days calendar.Range) (map[string]int64, error) {
	scopes, err := d.tx.ScopeListByNames(ctx, d.site.ID, scopeKinds[of], values)
	if err != nil {
		return nil, err
	}
	metrics, ids := map[int32]content.Metrics{}, column(scopes, func(scope *db.ScopeListByNamesRow) int32 { return scope.ID })
	err = rollupReader{d.tx, d.site.ID, days}.addCounts(ctx, ids, metrics)
	visitors := make(map[string]int64, len(scopes))
	for _, scope := range scopes {
		visitors[scope.Name] = metrics[scope.ID].UniqueVisitors()
	}
	return visitors, err
}
