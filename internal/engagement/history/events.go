package history

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/classify/useragent"
	"github.com/dogear/dogear/internal/collect"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/store"
)

const (
	// shares divide a day's visitors, so that a busy day is never in memory whole.
	shares = 32
	// eventsAtOnce is how many events are gathered from a day's shares before they are stored or counted.
	eventsAtOnce = 2000
)

// measures is what a product's events can tell. Day totals hold nothing else, so the rest is null and not zero.
type measures struct {
	sums explore.SumSet
	// dimensions is nil for all.
	dimensions []explore.Name
}

// eventSink takes a format's events in any order. Its finish stores those from the horizon on, and gives the Sink the totals
// of the earlier days. Close it after use.
type eventSink struct {
	*Sink
	measures
	// complete, unless it is nil, may change the events of some whole sessions, which are in order of visitor and time.
	complete func(day calendar.Day, events []event.Event) error

	source event.Source
	agents *useragent.Cache
	seed   maphash.Seed
	// lines has records of a session's hash and a line. counts has how many each day has.
	lines  spool[dayShare]
	counts map[calendar.Day]int64
	buffer []byte
	// viewDays has, by the hash of a visitor, the days on which they lately had a pageview.
	viewDays map[uint64]recentDays
}

type dayShare struct {
	day   calendar.Day
	share uint8
}

func (s *Sink) newEventSink(m measures) *eventSink {
	return &eventSink{
		Sink: s, measures: m, source: event.SourceOf(s.Site), agents: useragent.NewCache(), seed: maphash.MakeSeed(),
		counts: map[calendar.Day]int64{}, viewDays: map[uint64]recentDays{},
	}
}

func (s *eventSink) close() { s.lines.close() }

// addFields is addLine for the fields of one. It leaves out those that are empty.
func (s *eventSink) addFields(fields map[string]any) error {
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == "" })
	line, err := json.Marshal(fields, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return s.addLine(line)
}

// addLine takes an event as export writes it. One of a day that is left out is dropped, and is no error.
func (s *eventSink) addLine(line []byte) error {
	e, err := s.parse(line)
	if err != nil {
		return err
	}
	day := calendar.DayOf(e.At, s.Site.Zone)
	switch {
	case day < firstDay:
		return fmt.Errorf("the date is before %s", firstDay)
	case e.At.After(s.now.Add(collect.MaxAhead)):
		return fmt.Errorf("the time, on %s, is in the future", day)
	case !s.IsFree(day):
		return nil
	case e.Agent.IsBot && day < s.Horizon:
		return Skip("of a bot, before the horizon")
	}
	s.counts[day]++
	s.buffer = append(binary.LittleEndian.AppendUint64(s.buffer[:0], s.sessionOf(&e)), line...)
	if err := s.lines.add(dayShare{day, uint8(maphash.String(s.seed, e.VisitorID) % shares)}, s.buffer); err != nil {
		return fatal{err}
	}
	return nil
}

func (s *eventSink) parse(line []byte) (event.Event, error) {
	return event.ParseLine(line, s.source, s.agents.Classify)
}

func (s *eventSink) sessionOf(e *event.Event) uint64 { return maphash.Comparable(s.seed, e.Session()) }

// finish follows the last event.
func (s *eventSink) finish(ctx context.Context) error {
	days := slices.Sorted(maps.Keys(s.counts))
	retained, _ := slices.BinarySearch(days, s.Horizon)
	var all, done int64
	for _, count := range s.counts {
		all += count
	}
	for i, day := range days {
		var err error
		if i == retained { // first, so that even a killed import can be taken out again
			err = s.noteEventDays(ctx, days[retained:])
		}
		if err == nil && i < retained {
			err = s.addTotals(ctx, day)
		} else if err == nil {
			err = s.store(ctx, day)
		}
		if err != nil {
			return err
		}
		done += s.counts[day]
		s.worked(float64(done) / float64(all))
	}
	if s.Summary.Events == 0 {
		return nil
	}
	rollUp := s.service.Store.RollUp
	if s.Summary.Events >= store.BulkLoad {
		rollUp = s.service.Store.Settle
	}
	if err := rollUp(ctx); err != nil {
		return err
	}
	return s.noteEventDays(ctx, days[retained:])
}

// noteEventDays notes with each day the visitors that are rolled up by now.
func (s *eventSink) noteEventDays(ctx context.Context, days []calendar.Day) error {
	if len(days) == 0 {
		return nil
	}
	own, err := s.service.Store.OwnDays(ctx, s.Site, calendar.Range{From: days[0], To: days[len(days)-1]})
	if err != nil {
		return err
	}
	visitors := make([]int64, len(days))
	for i, day := range days {
		visitors[i] = own[day]
	}
	return db.New(s.service.Pool).ImportSetEventDays(ctx, days, visitors, s.ImportID)
}

func (s *eventSink) store(ctx context.Context, day calendar.Day) error {
	intake := s.service.Store.Intake()
	return s.eachBatch(ctx, day, func(events []event.Event) error {
		events = slices.DeleteFunc(events, func(e event.Event) bool { return !s.isOn(day, &e) })
		for some := range slices.Chunk(events, 2*eventsAtOnce) {
			for i := range some {
				some[i].ImportID = s.ImportID
			}
			receipt, err := intake.Append(ctx, some)
			if err != nil {
				return err
			}
			if s.Summary.Events += receipt.Stored; receipt.Stored > 0 {
				s.Summary.Cover(day)
			}
		}
		return nil
	})
}

func (s *eventSink) isOn(day calendar.Day, e *event.Event) bool {
	return calendar.DayOf(e.At, s.Site.Zone) == day
}
