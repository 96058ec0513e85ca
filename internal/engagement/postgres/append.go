package postgres

import (
	"context"
	"fmt"
	"slices"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/workspace/erasure"
)

// Append commits the events that are not yet stored, except those of suppressed visitors,
// suppressed persons, deleted sites and spam sessions. It stores all of them or none. After an error, it is safe to try again.
func (s *Store) Append(ctx context.Context, events []event.Event) (event.Receipt, error) {
	return s.appendAfter(ctx, events, nil)
}

// preparation returns what is to be stored of events that have been admitted.
type preparation func(*db.Tx, []event.Event) ([]event.Event, error)

// appendAfter is Append, of what prepare makes of the events. Unless prepare is given, or some event
// is not plain, it takes one round trip, and a second only to learn why an event was not stored.
func (s *Store) appendAfter(ctx context.Context, events []event.Event, prepare preparation) (receipt event.Receipt, err error) {
	screens := prepare != nil || slices.ContainsFunc(events, func(e event.Event) bool { return !isPlain(&e) })
	if s.elsewhere != nil {
		return s.route(ctx, events, screens, prepare)
	}
	err = db.WritePipelined(ctx, s.pool, func(tx db.Pipelined) (err error) {
		var unchecked erasure.Senders
		if screens {
			events, err = s.screen(ctx, tx.Tx, events, prepare, &receipt)
		} else {
			unchecked, err = erasure.SendersOf(s.key, events, (*event.Event).From), tx.JoinWriters(ctx)
		}
		if err != nil {
			return err
		}
		tx.CommitWithNext()
		if receipt.Stored, err = tx.EventInsert(ctx, insertParams(events, unchecked)); err != nil || screens || receipt.Stored == int64(len(events)) {
			return err
		}
		receipt.Refused, err = unchecked.Refused(ctx, tx.Tx)
		return err
	})
	if err != nil {
		return event.Receipt{}, fmt.Errorf("store events: %w", err)
	}
	return receipt, nil
}

// isPlain reports whether the INSERT is all that e needs.
func isPlain(e *event.Event) bool {
	return e.SessionID != "" && e.Spam == event.NotScreened && e.Pin == nil
}

// screen writes what events need besides their own rows, and returns those that are to be stored.
// It drops the erased first, so that they leave no trace in those other tables.
func (s *Store) screen(
	ctx context.Context, tx *db.Tx, events []event.Event, prepare preparation, receipt *event.Receipt,
) (_ []event.Event, err error) {
	if receipt.Refused, err = erasure.Admit(ctx, tx, s.key, events, (*event.Event).From); err != nil {
		return nil, err
	}
	if receipt.Refused.Any() {
		events = without(events, receipt.Refuses)
	}
	if events, receipt.Sessions, err = s.giveSessions(ctx, tx, events); err != nil {
		return nil, err
	}
	if receipt.Spam, err = spamSessions(ctx, tx, events, s.now()); err != nil {
		return nil, err
	}
	if len(receipt.Spam) > 0 {
		events = without(events, receipt.IsSpam)
	}
	if prepare != nil {
		if events, err = prepare(tx, events); err != nil {
			return nil, err
		}
	}
	return events, s.pin(ctx, tx, events)
}

// without leaves events as they are, since they are the caller's.
func without(events []event.Event, unwanted func(*event.Event) bool) []event.Event {
	return slices.DeleteFunc(slices.Clone(events), func(e event.Event) bool { return unwanted(&e) })
}
