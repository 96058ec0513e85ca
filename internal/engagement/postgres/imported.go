package postgres

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/store"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Imported describes all of a site's imported days, or is nil.
func (s *Store) Imported(ctx context.Context, of *site.Site) (imported *explore.Imported, err error) {
	err = db.Read(ctx, s.pool, func(tx *db.Tx) error {
		formats, err := storedDays{tx: tx, site: of}.ImportedDays(ctx, calendar.Range{To: endOfTime})
		imported = explore.ImportedOf(formats)
		return err
	})
	return imported, err
}

func (d storedDays) ImportedDays(ctx context.Context, days calendar.Range) (map[calendar.Day]string, error) {
	rows, err := d.tx.ImportedTotalListDays(ctx, d.site.ID, days.From, days.To)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	formats := make(map[calendar.Day]string, len(rows))
	for _, row := range rows {
		formats[row.Day] = row.Format
	}
	// The site's own events may have come since the import.
	own, err := d.tx.SiteListOwnDays(ctx, d.site.ID, days.From, days.To)
	for _, row := range own {
		delete(formats, row.Day)
	}
	return formats, err
}

func (d storedDays) Imported(
	ctx context.Context, name explore.Name, days calendar.Range, parts []int16, fn func(calendar.Day, *daycolumn.Packed) error,
) error {
	list := func(q *db.Queries) ([]db.ImportedTotalListRow, error) {
		return q.ImportedTotalList(ctx, db.ImportedTotalListParams{
			SiteID: d.site.ID, Dimension: string(name), Parts: parts, FromDay: days.From, ToDay: days.To,
		})
	}
	return eachUntilError(d.tx, list, func(row *db.ImportedTotalListRow) error {
		return fn(row.Day, &daycolumn.Packed{Names: row.Names, Ends: row.Ends, Data: row.Data})
	})
}

// Imports returns the finished imports of a site, or with 0 of all that are not deleted, in order of id.
func (s *Store) Imports(ctx context.Context, siteID int32) ([]store.ImportCopy, error) {
	rows, err := db.New(s.pool).ImportListDone(ctx, siteID)
	return column(rows, func(row *db.ImportListDoneRow) store.ImportCopy { return store.ImportCopy(*row) }), err
}

var (
	errImportGone = errors.New("the import was undone, or its site deleted")
	errEnough     = errors.New("the reader wants no more")
)

// ImportedTotals yields all the totals of an import, as they are at one moment. It fails if that has been undone.
func (s *Store) ImportedTotals(ctx context.Context, of store.ImportCopy) iter.Seq2[store.ImportedTotals, error] {
	list := func(q *db.Queries) ([]db.ImportedTotalListOfImportRow, error) {
		return q.ImportedTotalListOfImport(ctx, of.SiteID, of.ID)
	}
	return func(yield func(store.ImportedTotals, error) bool) {
		err := db.Read(ctx, s.pool, func(tx *db.Tx) error {
			if record, err := tx.ImportGet(ctx, of.ID); err != nil || record.State != "DONE" {
				return cmp.Or(err, errImportGone)
			}
			return eachUntilError(tx, list, func(row *db.ImportedTotalListOfImportRow) error {
				if !yield(store.ImportedTotals(*row), nil) {
					return errEnough
				}
				return nil
			})
		})
		if err != nil && !errors.Is(err, errEnough) {
			yield(store.ImportedTotals{}, err)
		}
	}
}

// importedPerCopy is how many parts go to Postgres at once.
const importedPerCopy = 200

// TakeImport stores an import of another store, whole or not at all.
func (s *Store) TakeImport(ctx context.Context, of store.ImportCopy, totals iter.Seq2[store.ImportedTotals, error]) error {
	return db.Write(ctx, s.pool, func(tx *db.Tx) error {
		if err := tx.ImportCopy(ctx, db.ImportCopyParams(of)); err != nil {
			return err
		}
		var batch []db.ImportedTotalInsertParams
		for t, err := range totals {
			batch = append(batch, db.ImportedTotalInsertParams{
				ImportID: of.ID, SiteID: of.SiteID, Day: t.Day, Part: t.Part, Dimension: t.Dimension, Names: t.Names, Ends: t.Ends, Data: t.Data,
			})
			if err == nil && len(batch) == importedPerCopy {
				_, err = tx.ImportedTotalInsert(ctx, batch)
				batch = nil
			}
			if err != nil {
				return err
			}
		}
		if _, err := tx.ImportedTotalInsert(ctx, batch); err != nil {
			return err
		}
		// A deleted site is purged under this lock.
		if err := tx.Lock(ctx, db.RollupLock(of.SiteID)); err != nil {
			return err
		}
		if live, err := tx.ImportIsOfLiveSite(ctx, of.ID); err != nil || !live {
			return cmp.Or(err, errImportGone)
		}
		return nil
	})
}

// RemoveImport takes out what TakeImport stored, and the import's events.
func (s *Store) RemoveImport(ctx context.Context, of store.ImportCopy) error {
	if err := s.RemoveImportedEvents(ctx, of); err != nil {
		return err
	}
	return db.Write(ctx, s.pool, func(tx *db.Tx) error {
		if err := tx.ImportDeleteData(ctx, of.SiteID, of.ID); err != nil {
			return err
		}
		return tx.ImportDelete(ctx, of.ID)
	})
}
