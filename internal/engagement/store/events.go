package store

import (
	"context"
	"iter"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/identity"
	"github.com/dogear/dogear/internal/workspace/site"
)

// Events is what the commands and the server ask of an installation's events, in one store or spread over two.
type Events interface {
	Appender
	erasure.Holder
	Upkeep
	Status
	// Intake stores events as they come from senders, within the bound on a site's names. Keep it for as long as they come.
	Intake() Appender
	// Refused returns those of the senders of events whom Append would refuse.
	Refused(ctx context.Context, events []event.Event) (identity.Refused, error)
	// EventsBetween is as in EventLog.
	EventsBetween(ctx context.Context, siteID int32, start, end time.Time) iter.Seq2[[]event.Event, error]
	// RemoveImportedEvents is as in Replica.
	RemoveImportedEvents(ctx context.Context, of ImportCopy) error
	// RollUpFor is RollUp for about as long as limit.
	RollUpFor(ctx context.Context, limit time.Duration) error
	// Settle is RollUp after a load of BulkLoad events or more.
	Settle(ctx context.Context) error
	// RollupAge returns how long the oldest event that reports do not yet show has waited.
	RollupAge(ctx context.Context) (time.Duration, error)
}

// BulkLoad is the number of events from which a load needs Settle.
const BulkLoad = 50_000

// Status tells what has become of a site's events.
type Status interface {
	// HasEvents reports whether one has ever been stored, as far as the store still shows.
	HasEvents(ctx context.Context, of *site.Site) (bool, error)
	// HasReaders is HasEvents for those that are neither a bot's nor a tracked link.
	HasReaders(ctx context.Context, of *site.Site) (bool, error)
	// OwnDays returns the visitors of each day on which Dogear itself counted any.
	OwnDays(ctx context.Context, of *site.Site, days calendar.Range) (map[calendar.Day]int64, error)
	// RecentBots names the senders of the latest events that were taken for bots, the latest first. It is for a site with no readers.
	RecentBots(ctx context.Context, of *site.Site) ([]string, error)
	// TakenForBots counts the recent beacons that were stored as bots'. Senders of actions come first, since
	// they are the likeliest to be the site's own servers.
	TakenForBots(ctx context.Context, of *site.Site) (*report.TakenForBots, error)
	// IsBehind reports whether the site's reports lack an event that has waited for minutes.
	IsBehind(ctx context.Context, siteID int32) (bool, error)
}

// The bounds of RecentBots and TakenForBots.
const (
	// BotMemory is how long a bot is named after its latest event.
	BotMemory = 24 * time.Hour
	// BotEvents bounds the cost of naming bots, after an import of a large access log too.
	BotEvents = 1000
	MaxBots   = 10
	// LatestEvents bounds the cost of counting the events of bots among those of readers.
	LatestEvents = 100_000
)
