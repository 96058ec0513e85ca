package graph

import (
	"context"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/goal"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/team/sharedlink"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (siteResolver) DefinedGoals(_ context.Context, s *site.Site) ([]*explore.GoalRule, error) {
	goals, err := explore.GoalsOf(s)
	if err != nil {
		return nil, err
	}
	return firstOf(goals, explore.MaxGoals)
}

func (r mutationResolver) CreateGoal(ctx context.Context, input gql.CreateGoalInput) (*explore.GoalRule, error) {
	s, err := r.editorSite(ctx, input.Site)
	if err != nil {
		return nil, err
	}
	created, s, err := goal.Create(ctx, r.Sites, s, input.Name, conditions(input.Where))
	if err != nil {
		return nil, err
	}
	return created, r.SiteChanged(ctx, s)
}

func (r mutationResolver) UpdateGoal(ctx context.Context, id string, input goal.Change) (*explore.GoalRule, error) {
	return asEditor(ctx, func(mayEdit site.Allowed) (*explore.GoalRule, error) {
		updated, s, err := goal.Update(ctx, r.Sites, id, mayEdit, input)
		if err != nil {
			return nil, err
		}
		return updated, r.SiteChanged(ctx, s)
	})
}

func (r mutationResolver) DeleteGoal(ctx context.Context, id string) (bool, error) {
	return asEditor(ctx, func(mayEdit site.Allowed) (bool, error) {
		s, err := goal.Delete(ctx, r.Sites, id, mayEdit)
		if err != nil {
			return false, err
		}
		return true, r.SiteChanged(ctx, s)
	})
}

func (r siteResolver) Funnel(
	ctx context.Context, s *site.Site, days calendar.Range, steps []*explore.Step, windowHours int, where []*explore.Condition,
	by *explore.Name, property *string, first int,
) (funnel *report.Funnel, err error) {
	pass := explore.FunnelPass{Selection: explore.Selection{Range: days}, WindowHours: windowHours}
	for _, step := range steps {
		if err := sharedlink.Of(ctx).Check(step.Where); err != nil {
			return nil, err
		}
		pass.Steps = append(pass.Steps, *step)
	}
	if by != nil {
		pass.By = []explore.Name{*by}
	}
	if pass.Where, err = narrowed(ctx, where, pass.By...); err != nil {
		return nil, err
	}
	if pass.By, err = explore.WithProperty(pass.By, property); err != nil {
		return nil, err
	}
	return r.Reports.Funnel(ctx, s, pass, first)
}

func (r siteResolver) Influence(
	ctx context.Context, s *site.Site, days calendar.Range, by explore.Name, model explore.Model, goal *string, windowDays int,
	where []*explore.Condition, keys []string, first int, after *string,
) (influence *report.Influence, err error) {
	q := report.InfluenceQuery{Model: model, Keys: keys, InfluencePass: explore.InfluencePass{
		Selection: explore.Selection{Range: days, Goal: goal}, By: by, WindowDays: windowDays,
	}}
	if q.Where, err = narrowed(ctx, where, by); err != nil {
		return nil, err
	}
	if q.Paging, err = listing.NewPaging(q.ListName(), first, after); err != nil {
		return nil, err
	}
	return r.Reports.Influence(ctx, s, q)
}

type influenceRowResolver struct{ *Resolver }

func (r root) InfluenceRow() gql.InfluenceRowResolver { return influenceRowResolver(r) }

func (r influenceRowResolver) Title(ctx context.Context, row *report.InfluenceRow) (*string, error) {
	return r.title(ctx, row.Path)
}
