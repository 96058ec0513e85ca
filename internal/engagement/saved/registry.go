package saved

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Registry reads and changes the saved questions of one kind. A write holds its site's row, so that
// two cannot pass the same check of names and count, and none follows the purge of a deleted site.
type Registry[T any, Q question[T]] struct {
	pool *pgxpool.Pool
}

func (*Registry[T, Q]) kind() kind { return Q(nil).kind() }

func (r *Registry[T, Q]) notFound() error {
	return fault.NotFound("there is no %s with that id", r.kind().name)
}

// List returns a site's questions by name, whatever its letter case.
func (r *Registry[T, Q]) List(ctx context.Context, s *site.Site) ([]Q, error) {
	rows, err := db.New(r.pool).SavedList(ctx, s.ID, r.kind().name)
	slices.SortFunc(rows, func(a, b db.SavedQuestion) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	questions := make([]Q, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		questions[i], err = decode[T, Q](rows[i], nil)
	}
	if err != nil {
		return nil, fmt.Errorf("list %ss: %w", r.kind().name, err)
	}
	return questions, nil
}

// Get returns one of a site's questions.
func (r *Registry[T, Q]) Get(ctx context.Context, s *site.Site, id string) (Q, error) {
	row, err := db.New(r.pool).SavedGet(ctx, db.ParseID(id), s.ID, r.kind().name)
	if db.IsMissing(err) {
		return nil, r.notFound()
	}
	return decode[T, Q](row, err)
}

// Create adds a question to an engagement site.
func (r *Registry[T, Q]) Create(ctx context.Context, s *site.Site, draft Q) (created Q, err error) {
	if err := s.Require(site.Engagement, r.kind().mutation); err != nil {
		return nil, err
	}
	row := db.SavedCreateParams{SiteID: s.ID, Kind: r.kind().name}
	if row.Name, row.Definition, err = encode(draft); err != nil {
		return nil, err
	}
	err = db.Write(ctx, r.pool, func(tx *db.Tx) error {
		if err := s.Lock(ctx, tx); err != nil {
			return err
		}
		if err := r.checkRoom(ctx, tx, s.ID, 0, row.Name); err != nil {
			return err
		}
		created, err = decode[T, Q](tx.SavedCreate(ctx, row))
		return err
	})
	return created, err
}

// lock finds a question of a site that allowed accepts. Any other looks like one that does not exist.
func (r *Registry[T, Q]) lock(ctx context.Context, tx *db.Tx, id string, allowed site.Allowed) (db.SavedQuestion, error) {
	row, err := tx.SavedLock(ctx, db.ParseID(id), r.kind().name)
	if db.IsMissing(err) || err == nil && !allowed(row.SiteID) {
		err = r.notFound()
	}
	return row, err
}

// Update stores what change makes of a question.
func (r *Registry[T, Q]) Update(ctx context.Context, id string, allowed site.Allowed, change func(Q)) (updated Q, err error) {
	err = db.Write(ctx, r.pool, func(tx *db.Tx) error {
		row, err := r.lock(ctx, tx, id, allowed)
		q, err := decode[T, Q](row, err)
		if err != nil {
			return err
		}
		change(q)
		if row.Name, row.Definition, err = encode(q); err != nil {
			return err
		}
		if err := r.checkRoom(ctx, tx, row.SiteID, row.ID, row.Name); err != nil {
			return err
		}
		updated, err = decode[T, Q](tx.SavedUpdate(ctx, row.Name, row.Definition, row.ID))
		return err
	})
	return updated, err
}

// checkRoom refuses a question of that name beside the site's others of its kind. id is 0 for a new one.
func (r *Registry[T, Q]) checkRoom(ctx context.Context, tx *db.Tx, siteID, id int32, name string) error {
	others, err := tx.SavedNames(ctx, siteID, r.kind().name, id)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(others, func(other string) bool { return strings.EqualFold(other, name) }):
		return fault.Conflict("name: the site already has a %s called %q", r.kind().name, name)
	case len(others) >= MaxPerSite:
		return fault.Conflict("the site has %d %ss, which is the limit: delete one first", MaxPerSite, r.kind().name)
	}
	return nil
}

// Delete removes a question.
func (r *Registry[T, Q]) Delete(ctx context.Context, id string, allowed site.Allowed) error {
	return db.Write(ctx, r.pool, func(tx *db.Tx) error {
		row, err := r.lock(ctx, tx, id, allowed)
		if err != nil {
			return err
		}
		return tx.SavedDelete(ctx, row.ID)
	})
}
