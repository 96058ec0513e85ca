package subscription

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/team/alert"
	"github.com/dogear/dogear/internal/team/brief"
	"github.com/dogear/dogear/internal/workspace/site"
)

// maxCaughtUp is how many missed briefs follow an outage: the latest.
const maxCaughtUp = 4

// plan is one run of Plan. It asks each question once.
type plan struct {
	*Service
	behind   map[int32]func() (bool, error)
	surging  map[subject]func() (*alert.Surging, error)
	silences map[subject]func() (*alert.Silence, error)
}

// Plan puts in the outbox each brief that is due, and each incident that is new. Any number of nodes may run it at once.
func (s *Service) Plan(ctx context.Context) error {
	rows, err := db.New(s.Pool).SubscriptionListActive(ctx)
	if err != nil || len(rows) == 0 {
		return err
	}
	sites, err := s.sitesByID(ctx)
	if err != nil {
		return err
	}
	p := plan{s, map[int32]func() (bool, error){}, map[subject]func() (*alert.Surging, error){}, map[subject]func() (*alert.Silence, error){}}
	var failures []error
	for _, row := range rows {
		if of := sites[row.SiteID]; of != nil && ctx.Err() == nil {
			if err := p.forSubscription(ctx, of, row); err != nil {
				failures = append(failures, fmt.Errorf("subscription %d: %w", row.ID, err))
			}
		}
	}
	return errors.Join(failures...)
}

func (p plan) forSubscription(ctx context.Context, of *site.Site, row db.Subscription) error {
	if behind, err := once(p.behind, of.ID, func() (bool, error) { return p.IsBehind(ctx, of.ID) }); err != nil || behind {
		return err
	}
	m, err := memoryOf(row)
	if err != nil {
		return err
	}
	before, _ := json.Marshal(m) // it was decoded from JSON
	var messages []planned
	if period := kinds[Kind(row.Kind)].period; period != "" {
		messages = dueBriefs(&m, period, p.Now(), of.Zone)
	} else if messages, err = p.newIncidents(ctx, of, row, &m); err != nil {
		return err
	}
	after, err := json.Marshal(m)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return db.Write(ctx, p.Pool, func(tx *db.Tx) error {
		first, err := tx.SubscriptionRemember(ctx, after, row.ID, row.Memory)
		for i := 0; err == nil && first > 0 && i < len(messages); i++ {
			err = messages[i].add(ctx, tx.Queries, row, p.Now())
		}
		return err
	})
}

func dueBriefs(m *memory, period brief.Period, now time.Time, zone *time.Location) (due []planned) {
	for days := period.Around(m.Uncovered); !now.Before(dueAt(days, zone)); days = period.Around(m.Uncovered) {
		due, m.Uncovered = append(due, planned{days.From.String(), content{Day: days.From}}), days.To+1
	}
	return due[max(0, len(due)-maxCaughtUp):]
}

func (p plan) newIncidents(ctx context.Context, of *site.Site, row db.Subscription, m *memory) ([]planned, error) {
	watch, err := p.watch(ctx, of, row)
	if err != nil {
		return nil, err
	}
	if Kind(row.Kind) == Silence {
		silence, err := once(p.silences, subjectOf(row), func() (*alert.Silence, error) { return watch.Silence(ctx) })
		// A late or an erased event can move the start of a silence that was told of, but not past the time of telling.
		if err != nil || silence == nil || !silence.Since.After(m.SilenceToldAt) {
			return nil, err
		}
		m.SilenceToldAt = watch.Now.UTC()
		return []planned{{silence.Since.Format(time.RFC3339), content{Alert: silence.Message}}}, nil
	}
	surging, err := once(p.surging, subjectOf(row), func() (*alert.Surging, error) { return watch.Surging(ctx) })
	if err != nil {
		return nil, err
	}
	pages := surging.Update(&m.Surges)
	if len(pages) == 0 {
		return nil, nil
	}
	told, err := surging.Message(ctx, pages)
	return []planned{{m.Surges.ToldAt.Format(time.RFC3339), content{Alert: told}}}, err
}
