package graph

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/99designs/gqlgen/graphql"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/team/sharedlink"
	"github.com/dogear/dogear/internal/workspace/site"
)

const exploreField = "explore"

// Explore takes its arguments from its field, as it has to for the aliases beside it: those
// that select the same events share a pass, which the first of them to be resolved runs.
func (r siteResolver) Explore(
	ctx context.Context, s *site.Site, _ calendar.Range, _ []explore.Name, _ *string, _ []*explore.Condition, _ *string,
	_ *calendar.Range, _ explore.Order, _ bool, _ int, _ *string, _ int, _ *string,
) (*report.Exploration, error) {
	field := graphql.GetFieldContext(ctx)
	own, err := r.askedBy(ctx, s, field)
	if err != nil {
		return nil, err
	}
	type passKey struct {
		parent    *graphql.FieldContext
		selection string
	}
	all := ctx.Value(lookupsKey{}).(*lookups)
	pass, _ := all.byKey.LoadOrStore(passKey{field.Parent, own.key}, sync.OnceValues(func() (map[string]*report.Exploration, error) {
		release, err := all.turns.takeForSite(ctx, s.ID)
		if err != nil {
			return nil, busyOr(err)
		}
		defer release()
		return r.exploreAliases(ctx, s, own)
	}))
	answers, err := pass.(func() (map[string]*report.Exploration, error))()
	return answers[field.Field.Alias], err
}

// exploreAliases answers, by alias, each explore of the enclosing site that has the same selection as one of them.
func (r siteResolver) exploreAliases(ctx context.Context, s *site.Site, own *asked) (map[string]*report.Exploration, error) {
	parent := graphql.GetFieldContext(ctx).Parent
	for parent.Child == nil { // an item of a list
		parent = parent.Parent
	}
	var aliases []string
	var questions []*report.Question
	for _, sibling := range graphql.CollectFields(graphql.GetOperationContext(ctx), parent.Field.Selections, []string{"Site"}) {
		if sibling.Name != exploreField {
			continue
		}
		// One that cannot be asked says so itself.
		if field, err := parent.Child(graphql.WithFreshResponseContext(ctx), sibling); err == nil {
			if other, err := r.askedBy(ctx, s, field); err == nil && other.key == own.key {
				aliases, questions = append(aliases, sibling.Alias), append(questions, &other.Question)
			}
		}
	}
	if sharedlink.Of(ctx).Confined() {
		hosts, err := r.Reports.Hosts(ctx, s)
		if err != nil {
			return nil, err
		}
		for _, q := range questions {
			q.TitlesNeedHost = len(hosts) > 1
		}
	}
	answers, err := r.Reports.Explore(ctx, s, own.Selection, questions...)
	byAlias := make(map[string]*report.Exploration, len(answers))
	for i, answer := range answers {
		byAlias[aliases[i]] = answer
	}
	return byAlias, err
}

// asked is what one explore field asks.
type asked struct {
	explore.Selection
	report.Question
	// key is equal for equal selections.
	key string
}

func (r siteResolver) askedBy(ctx context.Context, s *site.Site, field *graphql.FieldContext) (a *asked, err error) {
	args, operation, link := field.Args, graphql.GetOperationContext(ctx), sharedlink.Of(ctx)
	selects := func(path ...string) bool { return selectsUnder(operation, field.Field, path) }
	metricsUnder := func(paths ...[]string) []*explore.Metric {
		return slices.DeleteFunc(slices.Clone(explore.Metrics), func(m *explore.Metric) bool {
			return !link.OffersMetric(m) ||
				!slices.ContainsFunc(paths, func(path []string) bool { return selects(append(path, m.Name)...) })
		})
	}
	a = &asked{
		Selection: explore.Selection{Range: args["range"].(calendar.Range), Goal: args["goal"].(*string)},
		Question: report.Question{
			By: args["by"].([]explore.Name), Compare: args["compare"].(*calendar.Range), Order: args["orderBy"].(explore.Order),
			Ascending: args["ascending"].(bool), MinViews: args["minViews"].(int), Search: orZero(args["search"].(*string)),
			RowMetrics:   metricsUnder([]string{"rows", "metrics"}, []string{"rows", "previous"}),
			TotalMetrics: metricsUnder([]string{"totals"}, []string{"previous"}),
			SkipRows:     !selects("rows") && !selects("pageInfo") && !selects("setAside"),
		},
	}
	if a.Where, err = narrowed(ctx, args["where"].([]*explore.Condition), a.By...); err != nil {
		return nil, err
	}
	if order := explore.MetricOf(a.Order); order != nil && !link.OffersMetric(order) {
		return nil, sharedlink.Withheld(order.Name)
	}
	if a.By, err = explore.WithProperty(a.By, args["property"].(*string)); err != nil {
		return nil, err
	}
	if a.Paging, err = listing.NewPaging(a.ListName(), args["first"].(int), args["after"].(*string)); err != nil {
		return nil, err
	}
	if err := r.Reports.CheckQuestion(s, a.Selection, &a.Question); err != nil {
		return nil, err
	}
	key, err := json.Marshal(a.Selection)
	a.key = string(key)
	return a, err
}

// conditions returns the value of a `where`.
func conditions(where []*explore.Condition) []explore.Condition {
	values := make([]explore.Condition, len(where))
	for i, c := range where {
		values[i] = *c
	}
	return values
}

func (r siteResolver) FirstDay(ctx context.Context, s *site.Site) (*calendar.Day, error) {
	return r.Reports.FirstDay(ctx, s)
}

type exploreRowResolver struct{ *Resolver }

func (r root) ExploreRow() gql.ExploreRowResolver { return exploreRowResolver(r) }

func (r exploreRowResolver) Title(ctx context.Context, row *report.ExploreRow) (*string, error) {
	if row.Page == "" {
		return nil, nil //nolint:nilnil // GraphQL's null
	}
	return lookUp(ctx, "title", row.Page, r.Reports.Titles)
}
