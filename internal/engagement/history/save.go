package history

import (
	"context"
	"maps"
	"slices"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/daycolumn"
	"github.com/dogear/dogear/internal/engagement/explore"
)

// batchBytes is about how much of the totals goes to Postgres at once.
const batchBytes = 2 << 20

// loadDays tells the sink which days the site already has.
func (s *Sink) loadDays(ctx context.Context, tx *db.Tx, own map[calendar.Day]int64) error {
	for day := range own {
		s.own[day] = true
	}
	withEvents, err := tx.ImportListEventDays(ctx, s.Site.ID)
	if err != nil {
		return err
	}
	for _, day := range withEvents {
		s.own[day], s.earlier[day] = false, "(events)" // no format's name, so that none adds totals to them
	}
	list := func(q *db.Queries) ([]db.ImportedTotalListHeldRow, error) {
		return q.ImportedTotalListHeld(ctx, s.Site.ID)
	}
	return db.Each(tx.Queries, list, func(row *db.ImportedTotalListHeldRow) {
		s.earlier[row.Day] = row.Format
		s.stored[dayOf{row.Day, explore.Name(row.Dimension)}] |= explore.SumsNamed(row.Names)
	})
}

// save stores the sums that no earlier import has. progress hears what part of the days is done.
func (s *Sink) save(ctx context.Context, tx *db.Tx, progress func(float64)) error {
	var batch []db.ImportedTotalInsertParams
	days, spans, bytes := slices.Sorted(maps.Keys(s.seen)), s.spans(), 0
	for i, day := range days {
		before := len(batch)
		err := s.packDay(day, spans, func(of explore.Name, part int16, totals daycolumn.Packed) {
			bytes += len(totals.Data) + 200
			batch = append(batch, db.ImportedTotalInsertParams{
				ImportID: s.ImportID, SiteID: s.Site.ID, Day: day, Part: part, Dimension: string(of),
				Names: totals.Names, Ends: totals.Ends, Data: totals.Data,
			})
		})
		switch {
		case err != nil:
			return err
		case len(batch) > before:
			s.Summary.Days++
			s.Summary.Cover(day)
		case s.own[day]:
			s.Summary.OwnDays++
		case s.earlier[day] != "":
			s.Summary.RepeatedDays++
		}
		if bytes >= batchBytes || i == len(days)-1 {
			if _, err := tx.ImportedTotalInsert(ctx, batch); err != nil {
				return err
			}
			batch, bytes = nil, 0
			progress(float64(i+1) / float64(len(days)))
		}
	}
	return nil
}

// span is the days from a dimension's first total to its last, and all its sums.
type span struct {
	calendar.Range
	held explore.SumSet
}

func (s *Sink) spans() map[explore.Name]span {
	spans := map[explore.Name]span{}
	for of, g := range s.given {
		known, begun := spans[of.name]
		if !begun {
			known.From = of.day
		}
		spans[of.name] = span{calendar.Range{From: min(known.From, of.day), To: max(known.To, of.day)}, known.held | g.all}
	}
	return spans
}

func (s *Sink) packDay(day calendar.Day, spans map[explore.Name]span, fn func(explore.Name, int16, daycolumn.Packed)) error {
	names := slices.Sorted(maps.Keys(spans))
	if !slices.ContainsFunc(names, func(of explore.Name) bool { return s.given[dayOf{day, of}] != nil }) {
		return nil
	}
	var summed, total explore.Total
	packed := false
	for _, of := range names {
		var held explore.SumSet
		if g := s.given[dayOf{day, of}]; g != nil {
			held = g.all
		} else if of != "" && spans[of].From < day && day < spans[of].To { // a quiet day, such as one with no download
			held = spans[of].held
		}
		if of == eventName && held != 0 { // likewise
			held |= spans[of].held & explore.SetOf(summable(of)...)
		}
		gathered := explore.NewGatherer(of, held)
		err := s.totals.each(dayOf{day, of}, func(record []byte) {
			readTotal(record, &total)
			gathered.Add(&total)
		})
		if err != nil {
			return err
		}
		// A table may lack some rows, as one of countries lacks the unknown ones, so the greatest sum is the truest.
		for _, sum := range summable(of) {
			if held&explore.SetOf(sum) != 0 {
				summed.Add(sum, max(gathered.Sum(sum)-summed.Sums[sum], 0))
			}
		}
		if fresh := held &^ s.stored[dayOf{day, of}]; fresh != 0 {
			gathered.Pack(fresh, func(part int16, totals daycolumn.Packed) { fn(of, part, totals) })
			packed = true
		}
	}
	if packed {
		whole := explore.NewGatherer(explore.Summed, summed.Held)
		whole.Add(&summed)
		whole.Pack(summed.Held, func(part int16, totals daycolumn.Packed) { fn(explore.Summed, part, totals) })
	}
	return nil
}

// summable returns the sums whose values of a dimension add up to the site's figure.
func summable(of explore.Name) []explore.Sum {
	switch d := explore.Find(of); {
	case of == explore.Page:
		return []explore.Sum{explore.Views, explore.EngagedSeconds, explore.Conversions}
	case of == eventName:
		return []explore.Sum{explore.Actions, explore.Downloads, explore.OutboundClicks}
	case d != nil && d.Kind == explore.OfSession:
		return []explore.Sum{explore.Views, explore.Sessions, explore.Bounces, explore.EngagedSeconds, explore.Conversions}
	}
	return nil
}
