package history

import (
	"context"
	"fmt"
	"slices"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/workspace/site"
)

// EventDays describes the days on which a site has events from other products, none of which measures reading. With none it is nil.
func (sv *Service) EventDays(ctx context.Context, s *site.Site) (*explore.Imported, error) {
	imports, err := db.New(sv.Pool).ImportListDone(ctx, s.ID)
	if err != nil {
		return nil, fmt.Errorf("list imports: %w", err)
	}
	formats := map[calendar.Day]string{}
	for _, im := range imports {
		if im.Format == jsonLines.Name {
			continue
		}
		for _, day := range im.EventDays {
			formats[day] = im.Format
		}
	}
	return explore.ImportedOf(formats), nil
}

// removeAllItCan is remove, and returns the days that keep the import's figures: those that were frozen with the site's own among them.
func (sv *Service) removeAllItCan(ctx context.Context, s *site.Site, row db.Import) (kept []calendar.Day, err error) {
	frozen := calendar.Range{From: firstDay, To: s.Horizon(sv.Now()) - 1}
	before, err := sv.Store.OwnDays(ctx, s, frozen)
	if err != nil {
		return nil, err
	}
	if err := sv.remove(ctx, row); err != nil {
		return nil, err
	}
	after, err := sv.Store.OwnDays(ctx, s, frozen)
	return slices.DeleteFunc(row.EventDays, func(day calendar.Day) bool { return after[day] == 0 || after[day] < before[day] }), err
}
