package subscription

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/mail"
	"github.com/dogear/dogear/internal/team/alert"
	"github.com/dogear/dogear/internal/team/brief"
	"github.com/dogear/dogear/internal/webhook"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Service keeps subscriptions, plans their messages and sends them. It does not ask who is calling.
type Service struct {
	Pool     *pgxpool.Pool
	Sites    *site.Registry
	Segments *saved.Segments
	Briefs   brief.Writer
	// IsBehind reports whether a site's reports lack events, so that nothing can be said of it yet.
	IsBehind func(ctx context.Context, siteID int32) (bool, error)
	// Mail is nil where there is no mail server.
	Mail     *mail.Sender
	Webhooks *webhook.Sender
	Now      func() time.Time
}

// subject is what a message is about. Subscriptions with the same one share the work of a run.
type subject struct {
	siteID, segmentID int32
	kind              Kind
}

func subjectOf(row db.Subscription) subject {
	about := subject{siteID: row.SiteID, kind: Kind(row.Kind)}
	if row.SegmentID != nil {
		about.segmentID = *row.SegmentID
	}
	return about
}

// watch finds a subscription's segment, if it has one.
func (s *Service) watch(ctx context.Context, of *site.Site, row db.Subscription) (w alert.Watch, err error) {
	w = alert.Watch{Reports: s.Briefs.Reports, PublicURL: s.Briefs.PublicURL, Site: of, Now: s.Now()}
	if row.SegmentID != nil {
		w.Segment, err = s.Segments.Get(ctx, of, db.FormatID(*row.SegmentID))
	}
	return w, err
}

func (s *Service) sitesByID(ctx context.Context) (map[int32]*site.Site, error) {
	sites, err := s.Sites.List(ctx)
	byID := make(map[int32]*site.Site, len(sites))
	for _, one := range sites {
		byID[one.ID] = one
	}
	return byID, err
}

// planned is a message for the outbox.
type planned struct {
	occasion string
	content
}

func (p planned) add(ctx context.Context, queries *db.Queries, row db.Subscription, now time.Time) error {
	encoded, err := json.Marshal(p.content)
	if err != nil {
		return err
	}
	giveUpAt := now.Add(kinds[Kind(row.Kind)].patience)
	if p.Test {
		giveUpAt = now
	}
	return queries.OutboxAdd(ctx, db.OutboxAddParams{SubscriptionID: row.ID, Occasion: p.occasion, Content: encoded, NextTryAt: now, GiveUpAt: giveUpAt})
}

// once returns what work first gave for a key.
func once[Key comparable, Value any](known map[Key]func() (Value, error), key Key, work func() (Value, error)) (Value, error) {
	if known[key] == nil {
		known[key] = sync.OnceValues(work)
	}
	return known[key]()
}
