package brief

import (
	"math"

	"github.com/dogear/dogear/internal/team/message"
)

// What a claim needs.
const (
	// fewVisitors is the least for a brief to have lists.
	fewVisitors = 30
	// fewInRow is the least that puts a row on a list.
	fewInRow = 5
	// fewForRate is the least that a rate may be of, and that the larger side of a change must be.
	fewForRate = 30
	// leastChange is the smallest worth a word.
	leastChange = 0.05
	// chance is how many standard deviations of steady traffic a change must pass. It is above the usual two
	// because a brief makes many comparisons, and because one reader's views do not come independently.
	chance = 3
)

// change is a count in two periods, which may differ in length.
type change struct {
	now, before         float64
	daysNow, daysBefore int
}

// ratio compares a day of each. It is infinite if there was nothing before.
func (c change) ratio() float64 {
	return c.now / float64(c.daysNow) / (c.before / float64(c.daysBefore))
}

// deviations is how far the later count lies from that of steady traffic, where each event falls in a period by its share of the days.
func (c change) deviations() float64 {
	both, share := c.now+c.before, float64(c.daysNow)/float64(c.daysNow+c.daysBefore)
	return math.Abs(c.now-both*share) / math.Sqrt(both*share*(1-share))
}

// isReal reports whether the change is more than chance, and enough to matter.
func (c change) isReal() bool {
	return max(c.now, c.before) >= fewForRate && math.Abs(c.ratio()-1) >= leastChange && c.deviations() > chance
}

// words are empty where the numbers are too small to say anything.
func (c change) words() string {
	perDay := ""
	if c.daysNow != c.daysBefore {
		perDay = " per day"
	}
	switch ratio := c.ratio(); {
	case max(c.now, c.before) < fewForRate:
		return ""
	case !c.isReal():
		return "no clear change"
	case c.before < fewForRate:
		return "up from " + message.Count(c.before)
	case ratio > 1:
		return "up " + message.Percent(ratio-1) + perDay
	default:
		return "down " + message.Percent(1-ratio) + perDay
	}
}

// ratesDiffer reports whether two parts of two wholes differ by more than chance.
func ratesDiffer(part, whole, partBefore, wholeBefore float64) bool {
	pooled := (part + partBefore) / (whole + wholeBefore)
	gap := math.Abs(part/whole - partBefore/wholeBefore)
	return min(whole, wholeBefore) >= fewForRate && gap >= 0.01 && gap > chance*math.Sqrt(pooled*(1-pooled)*(1/whole+1/wholeBefore))
}
