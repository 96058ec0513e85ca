package transfer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/dogear/dogear/internal/collect"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/site"
)

const (
	usualBatch = 2000
	// flushEvery is how long lines from a slow pipe wait to be stored.
	flushEvery = time.Second
)

// Skip is why a well-formed line was not stored.
type Skip string

// The reasons to skip a line.
const (
	AlreadyStored Skip = "already stored"
	BeforeHorizon Skip = "before the horizon"
	ErasedVisitor Skip = "of an erased visitor"
	ErasedPerson  Skip = "of an erased person"
	SpamSession   Skip = "of a session from a spam referrer"
	HumanRequest  Skip = "by a human"
	NoPageFetch   Skip = "not a successful page fetch"
	OtherHost     Skip = "for another host"
)

func (s Skip) Error() string { return string(s) }

// Parser turns a line into an event, or returns a Skip, or says what is wrong with it.
type Parser func(line []byte) (event.Event, error)

// Appender commits events.
type Appender interface {
	Append(ctx context.Context, events []event.Event) (event.Receipt, error)
}

// Import reads files into one site.
type Import struct {
	// BatchSize is how many events are stored at once. 0 suits Postgres.
	BatchSize int
	Site      *site.Site
	Store     Appender
	Parse     Parser
	Now       func() time.Time
	// BadLine hears of each line that is wrong. The error never quotes the line.
	BadLine func(number int, err error)
}

// Summary counts what became of a file's lines.
type Summary struct {
	Stored  int64
	Bad     int64
	Skipped map[Skip]int64
}

type parsedLine struct {
	number int
	event  event.Event
	err    error
}

// Run stores every good line of file. The summary holds for what was read, even with an error.
func (im *Import) Run(ctx context.Context, file io.Reader) (Summary, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	// Lines are parsed while the previous batch is written.
	batchSize := cmp.Or(im.BatchSize, usualBatch)
	lines := make(chan parsedLine, batchSize)
	var readErr error
	go func() {
		defer close(lines)
		readErr = im.read(ctx, file, lines)
	}()

	summary := Summary{Skipped: map[Skip]int64{}}
	batch := make([]event.Event, 0, batchSize)
	ticker := time.NewTicker(flushEvery)
	defer ticker.Stop()
	for open := true; open; {
		var line parsedLine
		select {
		case <-ctx.Done():
			return summary, ctx.Err()
		case <-ticker.C:
		case line, open = <-lines:
		}
		if line.number > 0 {
			if batch = im.sort(&line, batch, &summary); len(batch) < batchSize {
				continue
			}
		}
		if err := im.store(ctx, batch, &summary); err != nil {
			return summary, err
		}
		batch = batch[:0]
	}
	return summary, readErr
}

func (im *Import) read(ctx context.Context, file io.Reader, lines chan<- parsedLine) error {
	var horizon, horizonExpires time.Time
	return EachLine(file, func(number int, text []byte, err error) bool {
		now := im.Now()
		if now.After(horizonExpires) {
			horizon, horizonExpires = im.Site.Horizon(now).Start(im.Site.Zone), now.Add(time.Second)
		}
		line := parsedLine{number: number, err: err}
		if err == nil {
			line.event, line.err = im.Parse(text)
		}
		switch {
		case line.err != nil:
		case line.event.At.Before(horizon):
			line.err = BeforeHorizon
		case line.event.At.After(now.Add(collect.MaxAhead)): // a beacon may be as far ahead, so an export may too
			line.err = fault.Invalid("ts: %s is in the future", line.event.At.Format(time.RFC3339))
		}
		select {
		case lines <- line:
			return true
		case <-ctx.Done():
			return false
		}
	})
}

// sort puts a line in the batch, or in the summary if it is not to be stored.
func (im *Import) sort(line *parsedLine, batch []event.Event, summary *Summary) []event.Event {
	if line.err == nil {
		return append(batch, line.event)
	}
	if skip, ok := errors.AsType[Skip](line.err); ok {
		summary.Skipped[skip]++
	} else {
		summary.Bad++
		im.BadLine(line.number, line.err)
	}
	return batch
}

func (im *Import) store(ctx context.Context, batch []event.Event, summary *Summary) error {
	if len(batch) == 0 {
		return nil
	}
	receipt, err := im.Store.Append(ctx, batch)
	if err != nil {
		return err
	}
	summary.Stored += receipt.Stored
	repeated := int64(len(batch)) - receipt.Stored
	for i := range batch {
		switch visitor, person := batch[i].From(); {
		case receipt.Refused.Visitors[visitor]:
			summary.Skipped[ErasedVisitor]++
		case receipt.Refused.Persons[person]:
			summary.Skipped[ErasedPerson]++
		case receipt.IsSpam(&batch[i]):
			summary.Skipped[SpamSession]++
		default:
			continue
		}
		repeated--
	}
	if repeated > 0 {
		summary.Skipped[AlreadyStored] += repeated
	}
	return nil
}
