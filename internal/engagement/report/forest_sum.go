package report

import (
	"context"

	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
)

// shareEventBytes is about what building a forest holds for an event, besides its texts.
const shareEventBytes = 190

// ForestSum makes the referral chains from shares, share visits and form submits, in any order.
type ForestSum struct {
	builder sharegraph.Builder
	hold    func(int)
}

// NewForestSum returns an empty sum for a read of a store.
func NewForestSum(ctx context.Context) *ForestSum { return &ForestSum{hold: Holder(ctx)} }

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
	f.hold(shareEventBytes + len(e.Visitor) + len(e.Token) + len(e.ParentToken) + len(e.Path) + len(e.Target))
	f.builder.Add(e)
}

// Finish is its peak of memory.
func (f *ForestSum) Finish() *sharegraph.Forest { return f.builder.Finish() }
