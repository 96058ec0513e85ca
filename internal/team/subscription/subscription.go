// Package subscription owns who gets a site's briefs and alerts, and how each message gets there once.
//
// Plan puts what is due in an outbox, in the transaction that moves its subscription's memory on. A sender
// takes it out, under a lock on the subscription that ends with its node. So neither a crash nor a second node
// loses a message, and one is repeated only if its sender dies between the receiver's answer and the commit.
package subscription

import (
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/team/alert"
	"github.com/dogear/dogear/internal/team/brief"
	"github.com/dogear/dogear/internal/team/message"
)

// Kind is what is sent. Its values are those of the GraphQL enum.
type Kind string

// The kinds.
const (
	Weekly  Kind = "WEEKLY_BRIEF"
	Monthly Kind = "MONTHLY_BRIEF"
	Surges  Kind = "SURGES"
	Silence Kind = "SILENCE"
)

// kinds describes each.
var kinds = map[Kind]struct {
	// period is empty for an alert.
	period brief.Period
	// event is its type in a webhook, and words come before "for" and a site.
	event, words string
	// patience is how long a message is worth trying.
	patience time.Duration
}{
	Weekly:  {brief.Week, "brief.weekly", "the weekly brief", 7 * 24 * time.Hour},
	Monthly: {brief.Month, "brief.monthly", "the monthly brief", 7 * 24 * time.Hour},
	Surges:  {"", "alert.surge", "alerts of surges", 3 * time.Hour},
	Silence: {"", "alert.silence", "alerts of silence", 24 * time.Hour},
}

// Channel is how it is sent. Its values are those of the GraphQL enum.
type Channel string

// The channels.
const (
	Email   Channel = "EMAIL"
	Slack   Channel = "SLACK"
	Webhook Channel = "WEBHOOK"
)

// Subscription is one kind of message for one recipient.
type Subscription struct {
	ID      string
	Kind    Kind
	Channel Channel
	// Recipient is an email address, or enough of a URL to tell it by.
	Recipient string
	SegmentID *string
	// NextAt is nil for alerts, and once it has ended.
	NextAt                      *time.Time
	UnsubscribedAt, LastTriedAt *time.Time
	LastProblem                 *string
	Waiting                     int
}

// memory is what has been put in the outbox for a subscription. Its JSON is stored.
type memory struct {
	// Uncovered is the first day that no brief has covered.
	Uncovered     calendar.Day `json:"uncovered,omitempty"`
	Surges        alert.Surges `json:"surges,omitzero"`
	SilenceToldAt time.Time    `json:"silenceToldAt,omitzero"`
}

// content is what the outbox holds. A brief is written when it is sent, and an alert when it is found.
type content struct {
	Day   calendar.Day     `json:"day,omitempty"`
	Alert *message.Message `json:"alert,omitempty"`
	Test  bool             `json:"test,omitempty"`
}

func memoryOf(row db.Subscription) (m memory, err error) {
	if err := json.Unmarshal(row.Memory, &m); err != nil {
		return m, fmt.Errorf("subscription %d: %w", row.ID, err)
	}
	return m, nil
}

// sendingHour is when briefs go out, by the site's clock.
const sendingHour = 8

// dueAt returns the morning after a period.
func dueAt(days calendar.Range, zone *time.Location) time.Time {
	year, month, day := (days.To + 1).Start(time.UTC).Date()
	return time.Date(year, month, day, sendingHour, 0, 0, 0, zone)
}

func decode(row db.Subscription, zone *time.Location) (*Subscription, error) {
	s := &Subscription{
		ID: db.FormatID(row.ID), Kind: Kind(row.Kind), Channel: Channel(row.Channel), Recipient: row.Target,
		UnsubscribedAt: row.UnsubscribedAt, LastTriedAt: row.LastTriedAt, LastProblem: row.LastProblem,
	}
	// A webhook's path is often its only secret.
	if u, err := url.Parse(row.Target); s.Channel != Email && err == nil {
		s.Recipient = u.Host + "/…" + u.EscapedPath()[len(u.EscapedPath())-min(4, len(u.EscapedPath())/4):]
	}
	if row.SegmentID != nil {
		s.SegmentID = new(db.FormatID(*row.SegmentID))
	}
	m, err := memoryOf(row)
	if period := kinds[s.Kind].period; period != "" && row.UnsubscribedAt == nil {
		s.NextAt = new(dueAt(period.Around(m.Uncovered), zone))
	}
	return s, err
}
