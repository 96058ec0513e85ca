// Package goal owns the goals that a team defines: their names, their limits, and their place in a site's row.
package goal

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/workspace/site"
)

// MaxBytes is for all of a site's goals, as JSON. They are read with the site.
const MaxBytes = 64 << 10

var errNotFound = fault.NotFound("there is no goal with that id")

// Change is what to replace in a goal. A nil field stays as it is.
type Change struct {
	Name  *string
	Where []explore.Condition
}

// Create adds a goal to an engagement site, and returns the site as it then is.
func Create(ctx context.Context, sites *site.Registry, s *site.Site, name string, where []explore.Condition) (*explore.GoalRule, *site.Site, error) {
	if err := s.Require(site.Engagement, "createGoal"); err != nil {
		return nil, nil, err
	}
	created := explore.GoalRule{ID: fmt.Sprintf("%d-%.10s", s.ID, strings.ToLower(rand.Text()))}
	s, err := edit(ctx, sites, s.ID, func(goals []explore.GoalRule) ([]explore.GoalRule, error) {
		if len(goals) >= explore.MaxGoals {
			return nil, fault.Conflict("the site has %d goals, which is the limit: delete one first", explore.MaxGoals)
		}
		err := Change{&name, append([]explore.Condition{}, where...)}.apply(&created, goals)
		return append(goals, created), err
	})
	return &created, s, err
}

// Update renames a goal, replaces its conditions, or both.
func Update(
	ctx context.Context, sites *site.Registry, id string, allowed site.Allowed, change Change,
) (updated *explore.GoalRule, s *site.Site, err error) {
	s, err = editOne(ctx, sites, id, allowed, func(goals []explore.GoalRule, at int) ([]explore.GoalRule, error) {
		updated = &goals[at]
		return goals, change.apply(updated, goals)
	})
	return updated, s, err
}

// Delete removes a goal.
func Delete(ctx context.Context, sites *site.Registry, id string, allowed site.Allowed) (*site.Site, error) {
	return editOne(ctx, sites, id, allowed, func(goals []explore.GoalRule, at int) ([]explore.GoalRule, error) {
		return slices.Delete(goals, at, at+1), nil
	})
}

func (c Change) apply(goal *explore.GoalRule, all []explore.GoalRule) (err error) {
	if c.Name != nil {
		if goal.Name, err = saved.CleanName(*c.Name); err != nil {
			return err
		}
	}
	if c.Where != nil {
		goal.Where = c.Where
	}
	switch {
	case slices.ContainsFunc(all, func(other explore.GoalRule) bool {
		return other.ID != goal.ID && strings.EqualFold(other.Name, goal.Name)
	}):
		return fault.Conflict("name: the site already has a goal called %q", goal.Name)
	case goal.Name == explore.Other:
		return fault.Invalid("name: %s stands for the goals that a day's totals do not keep apart", explore.Other)
	case len(goal.Where) == 0:
		return fault.Invalid("where: a goal needs at least one condition")
	}
	return explore.CheckGoal(goal.Where)
}

// editOne finds a goal by its id, which starts with its site's.
func editOne(
	ctx context.Context, sites *site.Registry, id string, allowed site.Allowed,
	change func(goals []explore.GoalRule, at int) ([]explore.GoalRule, error),
) (*site.Site, error) {
	start, _, _ := strings.Cut(id, "-")
	siteID := db.ParseID(start)
	if !allowed(siteID) {
		return nil, errNotFound
	}
	s, err := edit(ctx, sites, siteID, func(goals []explore.GoalRule) ([]explore.GoalRule, error) {
		if at := slices.IndexFunc(goals, func(g explore.GoalRule) bool { return g.ID == id }); at >= 0 {
			return change(goals, at)
		}
		return nil, errNotFound
	})
	if fault.CodeOf(err) == fault.CodeNotFound {
		return nil, errNotFound
	}
	return s, err
}

func edit(ctx context.Context, sites *site.Registry, siteID int32, change func([]explore.GoalRule) ([]explore.GoalRule, error)) (*site.Site, error) {
	return sites.ChangeGoalRules(ctx, siteID, func(s *site.Site) (string, error) {
		goals, err := explore.GoalsOf(s)
		if err == nil {
			goals, err = change(goals)
		}
		if err != nil {
			return "", err
		}
		encoded, err := json.Marshal(goals)
		if len(encoded) > MaxBytes {
			return "", fault.Invalid("where: the site's goals would be over the limit of %d KiB: use fewer or shorter values", MaxBytes>>10)
		}
		return string(encoded), err
	})
}
