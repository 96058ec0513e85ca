package report

import (
	"context"
	"math"

	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
)

// ForestSum makes the referral chains from shares and form submits, and after all of those the share visits.
type ForestSum struct {
	builder *sharegraph.Builder
	hold    func(int)
}

// NewForestSum returns an empty sum for a read of a store.
func NewForestSum(ctx context.Context, counted sharegraph.Range) *ForestSum {
	return &ForestSum{sharegraph.NewBuilder(counted), Holder(ctx)}
}

// Add takes an event of that type, and sets its Kind.
func (f *ForestSum) Add(of event.Type, e *sharegraph.Event) {
	switch of {
	case event.Share:
		e.Kind = sharegraph.Share
	case event.ShareVisit:
		e.Kind = sharegraph.Visit
	default:
		e.Kind = sharegraph.Submit
	}
	before := f.builder.Bytes()
	f.builder.Add(e)
	f.hold(f.builder.Bytes() - before)
}

// Finish is its peak of memory.
func (f *ForestSum) Finish() *sharegraph.Forest { return f.builder.Finish() }

// RangeOf returns the shortest range that holds all of conversions.
func RangeOf(conversions []*Conversion) sharegraph.Range {
	r := sharegraph.Range{From: math.MaxInt64}
	for _, c := range conversions {
		r.From, r.To = min(r.From, c.At.UnixMilli()), max(r.To, c.At.UnixMilli()+1)
	}
	return r
}
