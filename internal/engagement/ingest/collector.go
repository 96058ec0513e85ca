// Package ingest owns what happens to a beacon between its request and its
// commit: which site it is for, whether it is wanted, and what the sender is told.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/classify/arrival"
	"github.com/dogear/dogear/internal/classify/geo"
	"github.com/dogear/dogear/internal/classify/useragent"
	"github.com/dogear/dogear/internal/collect"
	"github.com/dogear/dogear/internal/collect/groupcommit"
	"github.com/dogear/dogear/internal/collect/refusal"
	"github.com/dogear/dogear/internal/engagement/dailyid"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/ops/metrics"
	"github.com/dogear/dogear/internal/workspace/site"
)

// failureMemory is how long a failed write keeps a Collector from being ready, unless
// a later one stores something. It must end, since a node that is not ready gets no beacons.
const failureMemory = 10 * time.Second

var (
	errRecentFailure = errors.New("the last write of events failed")
	errNoVisitor     = fault.Invalid("visitorId: required, unless the site has daily ids")
	errNoReader      = fault.Invalid("ip: must be the reader's address, in a beacon that has a token and no visitorId")
)

// Appender commits events.
type Appender interface {
	Append(ctx context.Context, events []event.Event) (event.Receipt, error)
}

// Config is what a Collector works with.
type Config struct {
	Sites   *site.Directory
	Store   Appender
	Salts   *dailyid.Salts
	Geo     *geo.Database
	Metrics *metrics.Registry
	Logger  *slog.Logger
	Now     func() time.Time
	// FewWrites says that the store is better served by fewer, larger writes than by quick answers.
	FewWrites bool
	// Timeout bounds the wait for a commit. The default is 5 s.
	Timeout time.Duration
}

// Collector stores beacons.
type Collector struct {
	config   Config
	queue    *groupcommit.Queue[event.Event, event.Receipt]
	agents   *useragent.Cache
	counts   *metrics.Collection
	refusals *refusal.Log
	complain rate.Sometimes
	// failedAt is when a write last failed, or nil if one has stored events since.
	failedAt atomic.Pointer[time.Time]
}

// NewCollector starts a collector. Close it once no request can reach it.
func NewCollector(config Config) *Collector {
	c := &Collector{
		config: config,
		agents: useragent.NewCache(),
		counts: config.Metrics.Collection("engagement", collect.BadEnvelope, collect.UnknownSite, collect.ForeignOrigin, collect.BadToken,
			collect.TooLarge, collect.RateLimited, collect.InvalidEvent, collect.OptedOut, collect.OwnNetwork,
			collect.SpamReferrer, collect.Suppressed, collect.StoreFailed, collect.StoreTimeout, collect.QueueFull),
		complain: rate.Sometimes{Interval: 10 * time.Second},
	}
	options := groupcommit.ForEvents(db.IsBadRow)
	options.Timeout = cmp.Or(config.Timeout, options.Timeout)
	if config.FewWrites {
		options.Company, options.GroupRows, options.Pace = 1000, 8000, 50*time.Millisecond
	}
	c.queue = groupcommit.New(c.write, options)
	return c
}

func (c *Collector) write(ctx context.Context, events []event.Event) (event.Receipt, error) {
	if len(events) == 0 {
		return c.config.Store.Append(ctx, nil)
	}
	defer c.counts.Committed(time.Now())
	receipt, err := c.config.Store.Append(ctx, events)
	if err != nil && !db.IsBadRow(err) {
		c.failedAt.Store(new(time.Now()))
	} else if receipt.Stored > 0 {
		c.failedAt.Store(nil)
	}
	return receipt, err
}

// Close commits what is queued.
func (c *Collector) Close() { c.queue.Close() }

// Ready returns nil if a beacon could be stored now. It finds out by writing no rows,
// and from the last real write, since a full disk still has room for no rows.
func (c *Collector) Ready(context.Context) error {
	if at := c.failedAt.Load(); at != nil && time.Since(*at) < failureMemory {
		return errRecentFailure
	}
	_, err := c.queue.Submit(0, nil)
	return err
}

// NoteRefusalsIn has the collector say there why it drops events. It is called before any request.
func (c *Collector) NoteRefusalsIn(log *refusal.Log) { c.refusals = log }

// Refused counts a request from origin that was turned away before it reached Collect.
func (c *Collector) Refused(origin string, cause collect.Cause) {
	c.drop(refusal.Request{Mode: site.Engagement, Origin: origin}, cause, 1, "")
}

// Request is a beacon, with what its HTTP request said.
type Request struct {
	Body           []byte
	Origin         string
	UserAgent      string
	AcceptLanguage string
	Addr           netip.Addr
	// Country is what a trusted proxy said, if anything.
	Country  string
	GPC, DNT bool
	// Token is nil unless the beacon came from a server, with a token that may write.
	Token Token
	// UnknownBearer is set if it bore a token that is not in the form of Dogear's, and may be another program's.
	UnknownBearer bool
}

// Result is what the sender is told. It is the zero Result whenever valid events
// were not stored, so that the reply does not tell an erased visitor from an outage.
type Result struct {
	Accepted int
	Rejected []event.Rejection
}

// Collect stores a beacon's valid events, and returns once they are committed.
// An error is the sender's mistake, which a retry will not mend, or else ErrNotStored.
func (c *Collector) Collect(ctx context.Context, r *Request) (Result, error) {
	received := c.config.Now()
	from := refusal.Request{Mode: site.Engagement, Origin: r.Origin}
	beacon, err := event.ParseBeacon(r.Body)
	if err != nil {
		return c.drop(from, collect.BadEnvelope, 1, err.Error()), err
	}
	from.Slug = beacon.Site
	if c.meantAsServer(r, beacon) {
		return c.drop(from, collect.BadToken, beacon.Len(), ""), ErrUnknownToken
	}
	// The site is looked up even if the sender has hung up, as a closing page does.
	s, err := c.config.Sites.Find(context.WithoutCancel(ctx), site.Sender(site.Engagement, beacon.Site, r.Origin))
	switch {
	case fault.CodeOf(err) == fault.CodeForbidden:
		return c.drop(from, collect.ForeignOrigin, beacon.Len(), ""), err
	case fault.CodeOf(err) != "":
		return c.drop(from, collect.UnknownSite, beacon.Len(), err.Error()), err
	case err != nil:
		return c.lost(ctx, r, from, err, beacon.Len())
	case r.Token != nil && !r.Token.CanWrite(s.ID):
		return c.drop(from, collect.BadToken, beacon.Len(), ""), errOtherSite
	}
	if r.Token != nil {
		r = r.ofReader(beacon)
	}

	source := c.sourceOf(r, s)
	switch {
	case beacon.NamesVisitor():
	case !s.DailyIDs:
		return c.drop(from, collect.BadEnvelope, beacon.Len(), errNoVisitor.Error()), errNoVisitor
	case r.Token != nil && !r.Addr.IsValid():
		return c.drop(from, collect.BadEnvelope, beacon.Len(), errNoReader.Error()), errNoReader
	default:
		if source.Reader, err = c.config.Salts.Reader(ctx, s, received, r.Addr, r.UserAgent); err != nil {
			return c.lost(ctx, r, from, err, beacon.Len())
		}
	}
	events, rejected := beacon.Events(source, received)
	if len(rejected) > 0 {
		c.drop(from, collect.InvalidEvent, len(rejected), rejected[0].Reason)
	}
	switch {
	case len(events) == 0:
		return Result{Rejected: rejected}, fault.Invalid("events: none is valid: events[0].%s", rejected[0].Reason)
	case s.DropOptedOut && (r.GPC || r.DNT):
		return c.drop(from, collect.OptedOut, len(events), ""), nil
	case s.Excludes(r.Addr):
		return c.drop(from, collect.OwnNetwork, len(events), ""), nil
	}

	receipt, err := c.queue.Submit(s.ID, events)
	switch {
	case err != nil:
		return c.lost(ctx, r, from, err, len(events))
	case receipt.Refuses(&events[0]):
		return c.drop(from, collect.Suppressed, len(events), ""), nil
	}
	accepted := 0
	for i := range events {
		if !receipt.IsSpam(&events[i]) {
			accepted++
		}
	}
	if accepted < len(events) {
		c.drop(from, collect.SpamReferrer, len(events)-accepted, "")
	}
	if accepted == 0 {
		return Result{}, nil
	}
	c.counts.Accepted(accepted)
	return Result{Accepted: accepted, Rejected: rejected}, nil
}

// DailyIDs returns the visitor ids that today's beacons from that address and user agent can have been given.
func (c *Collector) DailyIDs(ctx context.Context, s *site.Site, addr netip.Addr, userAgent string) ([]string, error) {
	now := c.config.Now()
	reader, err := c.config.Salts.Reader(ctx, s, now, addr, userAgent)
	if err != nil {
		return nil, err
	}
	return reader.VisitorIDs(now), nil
}

// sourceOf takes from a request what the site keeps of it.
func (c *Collector) sourceOf(r *Request, s *site.Site) event.Source {
	source := event.SourceOf(s)
	source.OwnSessions = s.DailyIDs
	source.Host, source.Country, source.GPC = arrival.ReferrerHost(r.Origin), event.Country(r.Country), r.GPC
	source.Language, source.Agent = event.Language(r.AcceptLanguage), c.agents.Classify(r.UserAgent)
	if source.Country == "" {
		source.Country = event.Country(c.config.Geo.Country(r.Addr))
	}
	if s.CollectRegion {
		source.Region = event.Region(c.config.Geo.Region(r.Addr), source.Country)
	}
	return source
}

func (c *Collector) drop(from refusal.Request, cause collect.Cause, events int, detail string) Result {
	c.counts.Dropped(cause, events)
	c.refusals.Note(from, cause, detail)
	return Result{}
}

// lost tells a server that it should try again. A browser is told no more than an erased visitor's would be.
func (c *Collector) lost(ctx context.Context, r *Request, from refusal.Request, err error, events int) (Result, error) {
	c.complain.Do(func() { c.config.Logger.ErrorContext(ctx, "beacons are not being stored", "error", err) })
	result := c.drop(from, groupcommit.CauseOf(err), events, "")
	if r.Token != nil {
		return result, ErrNotStored
	}
	return result, nil
}
