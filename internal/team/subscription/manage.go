package subscription

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/webhook"
	"github.com/dogear/dogear/internal/workspace/account"
	"github.com/dogear/dogear/internal/workspace/site"
)

const (
	maxPerSite = 200
	keyBytes   = 24
)

var errNotFound = fault.NotFound("there is no subscription with that id")

// Draft is a subscription that is to be made.
type Draft struct {
	Kind    Kind
	Channel Channel
	// To is an email address or a URL.
	To      string
	Segment *string
}

// New is a subscription that has just been made.
type New struct {
	Subscription *Subscription
	// Secret is set for a Webhook, and shown only now.
	Secret *string
}

// Create adds a subscription. Its first brief is the next that falls due.
func (s *Service) Create(ctx context.Context, of *site.Site, draft Draft) (*New, error) {
	row, err := s.prepare(ctx, of, draft)
	if err != nil {
		return nil, err
	}
	made := &New{}
	if draft.Channel == Webhook {
		made.Secret = new(webhook.Secret(row.Key))
	}
	return made, db.Write(ctx, s.Pool, func(tx *db.Tx) error {
		if err := of.Lock(ctx, tx); err != nil {
			return err
		}
		if err := checkRoom(ctx, tx, row); err != nil {
			return err
		}
		stored, err := tx.SubscriptionCreate(ctx, row)
		if err == nil {
			made.Subscription, err = decode(stored, of.Zone)
		}
		return err
	})
}

func (s *Service) prepare(ctx context.Context, of *site.Site, draft Draft) (row db.SubscriptionCreateParams, err error) {
	row = db.SubscriptionCreateParams{
		SiteID: of.ID, Kind: string(draft.Kind), Channel: string(draft.Channel), Key: make([]byte, keyBytes), CreatedAt: s.Now(),
	}
	rand.Read(row.Key)
	kind, known := kinds[draft.Kind]
	if !known {
		return row, fault.Invalid("kind: must be WEEKLY_BRIEF, MONTHLY_BRIEF, SURGES or SILENCE")
	}
	if err := of.Require(site.Engagement, "createSubscription"); err != nil {
		return row, err
	}
	if row.Target, err = s.target(draft); err != nil {
		return row, err
	}
	if draft.Segment != nil {
		if _, err := s.Segments.Get(ctx, of, *draft.Segment); err != nil {
			return row, err
		}
		row.SegmentID = new(db.ParseID(*draft.Segment))
	}
	var m memory
	if today := calendar.DayOf(row.CreatedAt, of.Zone); kind.period != "" {
		m.Uncovered = kind.period.Around(today).From
		if last := kind.period.Before(today); row.CreatedAt.Before(dueAt(last, of.Zone)) {
			m.Uncovered = last.From
		}
	}
	row.Memory, err = json.Marshal(m)
	return row, err
}

func (s *Service) target(draft Draft) (string, error) {
	switch to := strings.TrimSpace(draft.To); draft.Channel {
	case Slack, Webhook:
		if err := s.Webhooks.CheckURL(to); err != nil {
			return "", fault.Invalid("to: %v", err)
		}
		return to, nil
	case Email:
		if s.Mail == nil {
			return "", fault.Invalid("channel: %v", errNoMail)
		}
		address, err := account.NormaliseEmail(to)
		if err != nil {
			return "", fault.Invalid("to: must be one address, such as name@example.com")
		}
		return address, nil
	}
	return "", fault.Invalid("channel: must be EMAIL, SLACK or WEBHOOK")
}

func checkRoom(ctx context.Context, tx *db.Tx, row db.SubscriptionCreateParams) error {
	others, err := tx.SubscriptionList(ctx, row.SiteID)
	if err != nil {
		return err
	}
	about := subjectOf(db.Subscription{SiteID: row.SiteID, SegmentID: row.SegmentID, Kind: row.Kind})
	for _, listed := range others {
		switch other := listed.Subscription; {
		case subjectOf(other) != about || other.Target != row.Target:
		case other.UnsubscribedAt != nil:
			return fault.Conflict("to: they have unsubscribed from this; if they want it again, delete the old subscription first")
		default:
			return fault.Conflict("to: already gets this")
		}
	}
	if len(others) >= maxPerSite {
		return fault.Conflict("the site has %d subscriptions, which is the limit: delete one first", maxPerSite)
	}
	return nil
}

// List returns a site's subscriptions, the oldest first.
func (s *Service) List(ctx context.Context, of *site.Site) ([]*Subscription, error) {
	rows, err := db.New(s.Pool).SubscriptionList(ctx, of.ID)
	list := make([]*Subscription, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		list[i], err = decode(rows[i].Subscription, of.Zone)
		list[i].Waiting = int(rows[i].Waiting)
	}
	return list, err
}

// find returns a subscription of a site that allowed accepts. Any other looks like one that does not exist.
func (s *Service) find(ctx context.Context, id string, allowed site.Allowed) (db.Subscription, error) {
	row, err := db.New(s.Pool).SubscriptionGet(ctx, db.ParseID(id))
	if db.IsMissing(err) || err == nil && !allowed(row.SiteID) {
		err = errNotFound
	}
	return row, err
}

// Delete removes a subscription, and what has yet to be sent for it.
func (s *Service) Delete(ctx context.Context, id string, allowed site.Allowed) error {
	row, err := s.find(ctx, id, allowed)
	if err != nil {
		return err
	}
	return db.New(s.Pool).SubscriptionDelete(ctx, row.ID)
}

// testOccasion is the same for all tests, so that no more than one waits.
const testOccasion = "test"

// Test has the latest brief, or an empty alert, sent as any message is. It is tried once.
func (s *Service) Test(ctx context.Context, id string, allowed site.Allowed) error {
	row, err := s.find(ctx, id, allowed)
	if err != nil {
		return err
	}
	if row.UnsubscribedAt != nil {
		return fault.Conflict("the recipient has unsubscribed")
	}
	return planned{testOccasion, content{Test: true}}.add(ctx, db.New(s.Pool), row, s.Now())
}
