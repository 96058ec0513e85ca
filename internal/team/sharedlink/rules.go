package sharedlink

import (
	"slices"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/fault"
)

// Confined reports whether l shows only a part of its site.
func (l *Link) Confined() bool { return l != nil && len(l.Where) > 0 }

// KeepsWholePages reports whether l's conditions, if any, only choose pages. The views of
// posts list a post whether or not any of its events is kept, so they need that.
func (l *Link) KeepsWholePages() bool {
	return l == nil || !slices.ContainsFunc(l.Where, func(c explore.Condition) bool { return !c.OfPages() })
}

// OffersDimension reports whether l may group or filter by d. No link has properties, which may single someone out.
func (l *Link) OffersDimension(d *explore.Dimension) bool {
	return l == nil || d.Name != explore.Property && (!l.Confined() || !d.TellsOfOthers)
}

// OffersMetric reports whether l may read or order by m.
func (l *Link) OffersMetric(m *explore.Metric) bool { return !l.Confined() || !m.TellsOfOthers() }

// Narrow returns the conditions to ask with in place of the caller's, who also groups by some dimensions.
func (l *Link) Narrow(where []explore.Condition, by ...explore.Name) ([]explore.Condition, error) {
	if l == nil {
		return where, nil
	}
	return slices.Concat(where, l.Where), l.Check(where, by...)
}

// Check refuses conditions or groups that use a dimension which l does not offer.
func (l *Link) Check(where []explore.Condition, by ...explore.Name) error {
	for _, name := range by {
		if d := explore.Find(name); d != nil && !l.OffersDimension(d) {
			return Withheld(string(name))
		}
	}
	for _, c := range where {
		if err := l.Check(c.And, c.Dimension); err != nil {
			return err
		}
	}
	return nil
}

// Withheld is the answer to a link that asks for what it may not.
func Withheld(what string) error { return fault.Forbidden("this shared link does not show %s", what) }
