package erasure

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/workspace/site"
)

// ErrMirror marks an erasure that is done in the primary, and still owed by the mirror.
var ErrMirror = errors.New("the primary is done, but not the mirror")

// Finish deletes the rows of an erasure's visitors from every store, and completes
// its receipt. It can be repeated after any failure, and run twice at once.
func (e *Service) Finish(ctx context.Context, id int64) error { return e.finish(ctx, id, e.mirror) }

// FinishPending finishes every erasure that it can. It makes up for jobs that were
// lost: to a crash, to a restore, or to a mirror that stayed down.
func (e *Service) FinishPending(ctx context.Context) error {
	ids, err := db.New(e.pool).ErasureListPending(ctx)
	failures, mirror := []error{err}, e.mirror
	var mirrorErr error
	for _, id := range ids {
		switch err := e.finish(ctx, id, mirror); {
		case !errors.Is(err, ErrMirror):
			failures = append(failures, err)
		case mirrorErr == nil:
			// The others need not each wait to find that out.
			mirrorErr, mirror = err, func(context.Context, func(context.Context, MirrorHolder) error) error { return err }
		}
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	return mirrorErr
}

// pending is an erasure that is being finished.
type pending struct {
	*Service
	row     db.Erasure
	site    *site.Site
	primary Holder
	queries *db.Queries
}

func (e *Service) finish(ctx context.Context, id int64, mirror Mirror) error {
	queries := db.New(e.pool)
	row, err := queries.ErasureGet(ctx, id)
	if db.IsMissing(err) || row.Erasure.CompletedAt != nil {
		return nil // a missing one went with its site
	}
	p := &pending{Service: e, row: row.Erasure, queries: queries}
	if p.site, err = site.FromRow(row.Site, err); err == nil {
		err = p.finish(ctx, mirror)
	}
	if err != nil {
		return fmt.Errorf("erasure %d: %w", id, err)
	}
	return nil
}

func (p *pending) finish(ctx context.Context, mirror Mirror) (err error) {
	if p.site.Deleted { // all its data is going
		return p.queries.ErasureComplete(ctx, p.row.ID)
	}
	if p.primary, err = p.holder(p.site); err != nil {
		return err
	}
	if p.row.PrimaryDoneAt == nil {
		if err := p.finishPrimary(ctx); err != nil {
			return err
		}
	}
	switch {
	case p.site.Mode != site.Engagement:
	case mirror == nil:
		// If there was a mirror, it is now set up afresh before it is trusted, which erases there too.
		if err := p.queries.MirrorStateDelete(ctx); err != nil {
			return err
		}
	default:
		if err := mirror(ctx, p.finishMirror); err != nil {
			return fmt.Errorf("%w: %w", ErrMirror, err)
		}
	}
	return p.queries.ErasureComplete(ctx, p.row.ID)
}

// maxBatch is how many erasures share one delete.
const maxBatch = 1000

// finishPrimary takes the site's other erasures along, if its store deletes in batches.
func (p *pending) finishPrimary(ctx context.Context) error {
	batch := []*pending{p}
	if holder, batches := p.primary.(BatchHolder); batches {
		rows, err := p.queries.ErasureListUndeleted(ctx, p.site.ID, p.row.ID, maxBatch-1)
		if err != nil {
			return err
		}
		for _, row := range rows {
			batch = append(batch, &pending{p.Service, row, p.site, p.primary, p.queries})
		}
		// Or one could bring a person's visitor after the search.
		if err := holder.ShutOutLateWrites(ctx, p.site); err != nil {
			return err
		}
	}
	for _, one := range batch {
		if _, err := one.find(ctx, p.primary); err != nil {
			return err
		}
	}
	return p.purgePrimary(ctx, batch...)
}

func (p *pending) purgePrimary(ctx context.Context, batch ...*pending) error {
	err := p.purge(ctx, p.primary, batch, func(id, rows int64) error { return p.queries.ErasureNoteRows(ctx, rows, 0, id) })
	for i := 0; err == nil && i < len(batch); i++ {
		err = p.queries.ErasureSetPrimaryDone(ctx, batch[i].row.ID)
	}
	return err
}

func (p *pending) finishMirror(ctx context.Context, mirror MirrorHolder) error {
	if err := p.suppressPerson(ctx, mirror); err != nil {
		return err
	}
	// The mirror may know of a visitor whom the primary could not link to the person.
	found, err := p.find(ctx, mirror)
	if err == nil && found {
		err = p.purgePrimary(ctx, p)
	}
	if err != nil {
		return err
	}
	return p.purge(ctx, mirror, []*pending{p}, func(id, rows int64) error { return p.queries.ErasureNoteRows(ctx, 0, rows, id) })
}

// suppressPerson comes before the search of the mirror, so that no copy can add a visitor of theirs after it.
func (p *pending) suppressPerson(ctx context.Context, mirror MirrorHolder) error {
	if Kind(p.row.Kind) != Person {
		return nil
	}
	personID, err := p.key.Open(p.row.SealedPerson)
	if err != nil {
		return err
	}
	return mirror.Suppress(ctx, p.site.ID, [][]byte{p.key.PersonHash(personID)})
}

// find adds the visitors whom only a search of the store can name.
func (p *pending) find(ctx context.Context, holder Holder) (found bool, err error) {
	var visitorIDs []string
	switch Kind(p.row.Kind) {
	case Person:
		var personID string
		if personID, err = p.key.Open(p.row.SealedPerson); err == nil {
			visitorIDs, err = holder.VisitorsOf(ctx, p.site, personID)
		}
	case Suppressions:
		visitorIDs, err = p.suppressedIn(ctx, holder)
	}
	if err != nil || len(visitorIDs) == 0 {
		return false, err
	}
	return true, db.Write(ctx, p.pool, func(tx *db.Tx) error { return p.addVisitors(ctx, tx, p.site, p.row.ID, visitorIDs) })
}

// suppressedIn returns the visitors who are suppressed, or who carried the id of a person who is.
func (p *pending) suppressedIn(ctx context.Context, holder Holder) ([]string, error) {
	hashes, err := p.queries.SuppressionList(ctx, p.site.ID)
	if err != nil {
		return nil, err
	}
	suppressed, found := make(map[string]bool, len(hashes)), map[string]bool{}
	for _, hash := range hashes {
		suppressed[string(hash)] = true
	}
	err = holder.EachVisitor(ctx, p.site, func(visitorID string) {
		if suppressed[string(p.key.Hash(visitorID))] {
			found[visitorID] = true
		}
	})
	if err != nil {
		return nil, err
	}
	var personIDs []string
	err = holder.EachPerson(ctx, p.site, func(personID string) {
		if suppressed[string(p.key.PersonHash(personID))] {
			personIDs = append(personIDs, personID)
		}
	})
	for i := 0; err == nil && i < len(personIDs); i++ {
		var theirs []string
		theirs, err = holder.VisitorsOf(ctx, p.site, personIDs[i])
		for _, visitorID := range theirs {
			found[visitorID] = true
		}
	}
	return slices.Collect(maps.Keys(found)), err
}

// purge counts, deletes, and counts again to confirm.
func (p *pending) purge(ctx context.Context, holder Holder, batch []*pending, note func(id, rows int64) error) error {
	var all []string
	for _, one := range batch {
		visitorIDs, err := one.visitorIDs(ctx)
		if err != nil {
			return err
		}
		held, err := holder.Holdings(ctx, p.site, visitorIDs)
		if err != nil {
			return err
		}
		if err := note(one.row.ID, held.Events); err != nil {
			return err
		}
		all = append(all, visitorIDs...)
	}
	atOnce := PurgeLimit
	if _, batches := holder.(BatchHolder); batches {
		atOnce = max(len(all), 1)
	}
	for some := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(all))), atOnce) {
		if err := holder.Purge(ctx, p.site, some); err != nil {
			return err
		}
	}
	held, err := holder.Holdings(ctx, p.site, all)
	if err == nil && held.Events > 0 {
		err = fmt.Errorf("%d rows are still there after the delete", held.Events)
	}
	return err
}

func (p *pending) visitorIDs(ctx context.Context) ([]string, error) {
	sealed, err := p.queries.ErasureVisitorList(ctx, p.row.ID)
	visitorIDs := make([]string, len(sealed))
	for i := 0; err == nil && i < len(sealed); i++ {
		visitorIDs[i], err = p.key.Open(sealed[i])
	}
	return visitorIDs, err
}
