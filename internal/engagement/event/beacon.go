package event

import (
	"bytes"
	"errors"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/dogear/dogear/internal/fault"
)

// Limits on a beacon.
const (
	MaxBeaconBytes  = 64 << 10
	MaxBeaconEvents = 64
)

var errTooManyEvents = fault.Invalid("events: over the limit of %d in one beacon", MaxBeaconEvents)

// Beacon is a request to the collector whose envelope is valid.
type Beacon struct {
	// Site is the slug that the sender named, or "".
	Site string
	// UserAgent and IP are what the sender says of the reader. Only a server with a token is believed.
	UserAgent, IP string

	visitor sentVisitor
	events  sentEvents
}

// Rejection names an event of a beacon that was not stored, and why.
type Rejection struct {
	Index  int    `json:"index"`
	Reason string `json:"reason"`
}

type sentEvents []composite[sentEvent]

// UnmarshalJSONFrom stops at the limit: 64 KiB can hold 30,000 items.
func (events *sentEvents) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*events = (*events)[:0]
	if decoder.PeekKind() != '[' {
		return decoder.SkipValue()
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for decoder.PeekKind() != ']' {
		if len(*events) == MaxBeaconEvents {
			return errTooManyEvents
		}
		*events = append(*events, composite[sentEvent]{})
		if err := (*events)[len(*events)-1].UnmarshalJSONFrom(decoder); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

// ParseBeacon reads a beacon and checks its envelope. An error names the field at fault.
func ParseBeacon(body []byte) (*Beacon, error) {
	var sent struct {
		sentVisitor
		SchemaVersion value      `json:"schemaVersion"`
		Site          value      `json:"site"`
		UserAgent     value      `json:"userAgent"`
		IP            value      `json:"ip"`
		Events        sentEvents `json:"events"`
	}
	// Each event names its type, so the list seldom has to grow.
	sent.Events = make(sentEvents, 0, min(bytes.Count(body, []byte(`"type"`)), MaxBeaconEvents))
	// The decoder's own errors quote the body, so they are not passed on.
	switch err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), &sent, lenient); {
	case errors.Is(err, errTooManyEvents):
		return nil, errTooManyEvents
	case err != nil:
		return nil, fault.Invalid("body: must be one JSON object")
	case !sent.SchemaVersion.is(1):
		return nil, fault.Invalid("schemaVersion: must be 1")
	case sent.Site.present() && sent.Site.kind != '"':
		return nil, fault.Invalid("site: must be a string")
	}
	// Whether the visitor may be left out depends on the site.
	if err := sent.validate(); err != nil && sent.VisitorID.present() {
		return nil, err
	}
	if len(sent.Events) == 0 {
		return nil, fault.Invalid("events: must be an array of 1 to %d events", MaxBeaconEvents)
	}
	return &Beacon{
		Site: sent.Site.text, UserAgent: sent.UserAgent.string(), IP: sent.IP.string(), visitor: sent.sentVisitor, events: sent.Events,
	}, nil
}

// Len returns how many events were sent, valid or not.
func (b *Beacon) Len() int { return len(b.events) }

// NamesVisitor reports whether the sender gave a visitor id.
func (b *Beacon) NamesVisitor() bool { return b.visitor.VisitorID.present() }

// Events returns the rows to store for b, and the events that were rejected. Unless b names its visitor, source needs a Reader.
func (b *Beacon) Events(source Source, received time.Time) (events []Event, rejected []Rejection) {
	events = make([]Event, 0, len(b.events))
	for index := range b.events {
		e, err := b.event(index, source, received)
		if err != nil {
			rejected = append(rejected, Rejection{Index: index, Reason: err.Error()})
			continue
		}
		events = append(events, e)
	}
	keepBatchOrder(events)
	return events, rejected
}

func (b *Beacon) event(index int, source Source, received time.Time) (Event, error) {
	if !b.events[index].ok {
		return Event{}, fault.Invalid("event: must be a JSON object")
	}
	sent := &b.events[index].value
	e, err := build(sent, &b.visitor, source)
	if err != nil {
		return Event{}, err
	}
	sentMs, ok := sent.TS.number()
	if !ok {
		return Event{}, fault.Invalid("ts: must be a number, in Unix milliseconds")
	}
	sentAt := stamp(&e, sentMs, received, index)
	parts := []string{e.VisitorID, e.SessionID, string(e.Type), sent.Path.text, sent.TS.text, strconv.Itoa(index)}
	e.ID = NewID(append(parts, sent.customParts()...)...)
	if !b.NamesVisitor() {
		// A session that the sender names could outlast the day, and would then join two days' visitors.
		e.ID, e.VisitorID, e.SessionID = source.Reader.EventID(e.ID), source.Reader.VisitorID(e.At), ""
		if e.Pin != nil || source.Reader.MayHaveTried(sentAt) {
			e.SentAt = new(sentAt)
		}
	}
	return e, nil
}
