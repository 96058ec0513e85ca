package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/site"
)

const (
	progressEvery = 500 * time.Millisecond
	// readingPart is how much of the progress is reading, and not storing.
	readingPart = 0.7
	// eventsPart is how much of the rest is the work on events, before they are rolled up.
	eventsPart = 0.8
	// cleanUpTime is how long an import that was cancelled may take to leave nothing. Tidy does the rest.
	cleanUpTime = time.Minute
)

// Request is an import to run.
type Request struct {
	Site   *site.Site
	Format *Format
	Input  *Input
	// BadRow hears of each row that is wrong, and Progress of a number from 0 to 1. Either may be nil.
	BadRow   func(message string)
	Progress func(float64)
}

// Run imports, once the site's other imports have ended. One that fails or stores nothing leaves no record, and has the ID 0.
// The summary of one that fails still names its bad rows.
func (sv *Service) Run(ctx context.Context, request Request) (*Import, error) {
	im := &Import{SiteID: request.Site.ID, Format: request.Format.Name, FileName: cleanName(request.Input.Name)}
	err := sv.locked(ctx, im.SiteID, db.WaitIfLocked, func() error {
		if err := sv.tidySite(ctx, im.SiteID); err != nil {
			return err
		}
		row, err := db.New(sv.Pool).ImportInsert(ctx, db.ImportInsertParams{
			SiteID: im.SiteID, Format: im.Format, FileName: im.FileName, State: string(Running),
		})
		if err != nil {
			return err
		}
		if im.Summary, err = sv.run(ctx, row.ID, request); err == nil && !im.IsEmpty() {
			im.ID, im.CreatedAt, im.State, im.Progress = row.ID, row.CreatedAt, Done, 1
			return nil
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
		defer cancel()
		return errors.Join(err, sv.remove(ctx, row))
	})
	return im, err
}

// run takes a Running import to Done. It needs the site's lock.
func (sv *Service) run(ctx context.Context, id int64, request Request) (Summary, error) {
	// Events that are not yet rolled up make a day the site's own too.
	if err := sv.Store.RollUp(ctx); err != nil {
		return Summary{}, err
	}
	sink := sv.newSink(id, request)
	defer sink.totals.close()
	own, err := sv.Store.OwnDays(ctx, request.Site, calendar.Range{From: firstDay, To: sink.lastDay})
	if err == nil {
		err = db.Read(ctx, sv.Pool, func(tx *db.Tx) error { return sink.loadDays(ctx, tx, own) })
	}
	if err != nil {
		return Summary{}, err
	}
	var saved atomic.Uint64
	defer sv.showProgress(ctx, id, request, &saved)()
	advance := func(part float64) { saved.Store(math.Float64bits(max(part, math.Float64frombits(saved.Load())))) }
	sink.worked = func(part float64) { advance(eventsPart * part) }

	err = request.Format.Read(ctx, request.Input, sink)
	switch summary := &sink.Summary; {
	case err != nil || sink.failure != nil:
		return *summary, cmp.Or(sink.failure, err)
	case summary.Rows == 0 && summary.BadCount > 0:
		return *summary, fault.Invalid("no row could be read as %s's export. The first: %s", request.Format.Product, summary.BadRows[0])
	}
	err = db.Write(ctx, sv.Pool, func(tx *db.Tx) error {
		if err := sink.save(ctx, tx, advance); err != nil {
			return err
		}
		// A deleted site is purged under this lock: either that sees these totals, or it has taken the record.
		if err := tx.Lock(ctx, db.RollupLock(request.Site.ID)); err != nil {
			return err
		}
		if live, err := tx.ImportIsOfLiveSite(ctx, id); err != nil || !live {
			return cmp.Or(err, errSiteDeleted)
		}
		return finish(ctx, tx.Queries, id, Done, "", sink.Summary)
	})
	return sink.Summary, err
}

var errSiteDeleted = fault.NotFound("the site was deleted")

func (sv *Service) newSink(id int64, request Request) *Sink {
	s, now := request.Site, sv.Now()
	sink := &Sink{
		service: sv, now: now, Site: s, ImportID: id, Horizon: s.Horizon(now), Summary: Summary{Skipped: map[Skip]int64{}},
		// The other product may have had another time zone.
		format: request.Format, lastDay: calendar.DayOf(now, s.Zone) + 1, badRow: request.BadRow,
		own: map[calendar.Day]bool{}, earlier: map[calendar.Day]string{}, stored: map[dayOf]explore.SumSet{},
		seen: map[calendar.Day]bool{}, given: map[dayOf]*given{}, treatment: treatmentOf(s),
	}
	if sink.badRow == nil {
		sink.badRow = func(string) {}
	}
	return sink
}

// showProgress keeps an import's record up to date until stop is called. saved holds the bits of a number from 0 to 1.
func (sv *Service) showProgress(ctx context.Context, id int64, request Request, saved *atomic.Uint64) (stop func()) {
	stopped, ticker := make(chan struct{}), time.NewTicker(progressEvery)
	var showing sync.WaitGroup
	showing.Go(func() {
		for in := request.Input; ; {
			select {
			case <-stopped:
				return
			case <-ticker.C:
			}
			progress := readingPart * min(float64(in.Done.Load())/float64(max(in.Size.Load(), 1)), 1)
			if part := math.Float64frombits(saved.Load()); part > 0 {
				progress = readingPart + (1-readingPart)*part
			}
			if request.Progress != nil {
				request.Progress(progress)
			}
			_ = db.New(sv.Pool).ImportSetProgress(ctx, float32(progress), id) // the import itself meets a lasting fault
		}
	})
	return func() {
		ticker.Stop()
		close(stopped)
		showing.Wait()
	}
}

func finish(ctx context.Context, queries *db.Queries, id int64, state State, failure string, summary Summary) error {
	encoded, err := json.Marshal(summary)
	if err != nil {
		return err
	}
	return queries.ImportFinish(ctx, db.ImportFinishParams{ID: id, State: string(state), Failure: failure, Summary: encoded})
}
