package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/sharegraph"
	"github.com/dogear/dogear/internal/team/brief"
	"github.com/dogear/dogear/internal/team/sharedlink"
)

const (
	whereDeclared = "where: [Condition!]! = []"
	// maxNames is how many of a site's event or property names describe lists.
	maxNames = 100
)

var tools = []tool{
	{
		name: "list_sites", title: "List the sites", answer: listSites,
		description: "Lists the sites that this token may read, with each one's date today. The other tools need a site whose mode is " +
			"ENGAGEMENT. Days before a site's horizon keep only totals, by one dimension at a time.",
		arguments: schemas{"search": text("Lists only the sites whose slug holds this.")},
	},
	{
		name: "describe", title: "Describe dimensions and metrics", answer: describe,
		description: "Defines each dimension and metric of explore. With a site, it also names that site's goals, segments, events and properties.",
		arguments:   schemas{"site": siteArgument},
	},
	{
		name: "explore", title: "Explore", answer: exploreTool, required: []string{"site"},
		description: "Gives metrics for some days: in total, and by up to three dimensions. For the author who was finished most last month: " +
			`{"period": "last_month", "by": ["AUTHOR"], "metrics": ["finishes"]}. ` +
			"Visitors are distinct, so rows do not add up to the totals. An empty key means that the value is unknown, as the author of a home page is.",
		arguments: overDays(schemas{
			"by": listOf("What to group by. With none there are only totals.", dimension(""), explore.MaxDimensions), "property": propertyArgument,
			"metrics": withDefault(listOf("The figures to give. Rows are ordered by the first.", metric(""), len(explore.Metrics)),
				[]string{"visitors", "views", "finishes"}),
			"where": where("Conditions, all of which must hold."), "goal": goalArgument,
			"order":    withDefault(choice("Highest or lowest first, or by key, which suits days and months.", "highest", "lowest", "key"), "highest"),
			"minViews": number("Leaves out rows with fewer views. Give about 20 when ordering by a rate.", 0, 1e9),
			"compare":  {Type: "boolean", Description: "Also gives the figures of the period before, as previous."},
			"first":    first("rows", maxRows),
		}),
	},
	{
		name: "funnel", title: "Funnel", answer: funnel, required: []string{"site", "steps"},
		description: "Counts the visitors who took some steps in order. The days must not start before the site's horizon.",
		arguments: overDays(schemas{
			"steps": listOf("Two to eight steps.", closed(schemas{"name": text(""), "where": where("What an event must fit to be this step.")}, "where"),
				explore.MaxSteps),
			"windowHours": withDefault(number("The most hours from the first step to the last.", 1, explore.MaxWindowHours), 168),
			"where":       where("Conditions on the events that count at all."),
			"by":          dimension("Also gives the funnel for each value that visitors started with."), "property": propertyArgument,
			"first": first("groups", maxRows),
		}),
	},
	{
		name: "influence", title: "What led to conversions", answer: influence, required: []string{"site"},
		description: "Shares out the conversions of some days among the pages that were really read, or the sessions that were begun, before them. " +
			"credit is a row's part of the conversions, and assisted counts those that it came before.",
		arguments: overDays(schemas{
			"by":    withDefault(dimension("A dimension of a page or a session, such as PAGE, AUTHOR or SOURCE."), explore.Page),
			"model": withDefault(choice("All to the first or the last touch, or the same to each.", explore.Models[:]...), explore.Even),
			"goal":  goalArgument, "where": where("Narrows the touches, not the conversions."),
			"windowDays": withDefault(number("How far back a touch may lie.", 1, 3660), explore.DefaultWindowDays),
			"first":      first("rows", maxRows),
		}),
	},
	{
		name: "share_chains", title: "Share chains", answer: shareChains, required: []string{"site"},
		description: "Lists links that readers passed on, each with the first three shares that followed from it. landings are the visits to " +
			"one link, and reach those to it and all under it. The days must not start before the site's horizon.",
		arguments: overDays(schemas{
			"path":    text("Lists only the chains that hold a share of this page."),
			"where":   where("Conditions on the event of sharing."),
			"orderBy": withDefault(choice("", sharegraph.Orders...), sharegraph.ByReach),
			"first":   first("chains", 25),
		}),
	},
	{
		name: "brief", title: "Weekly or monthly brief", answer: briefTool, required: []string{"site"},
		description: "Says what happened in a week or a month: what was finished, what was passed on, what came of it, and what to refresh. " +
			"It is the best start for an open question such as how a site is doing.",
		arguments: schemas{
			"site": siteArgument, "period": withDefault(choice("", brief.Week, brief.Month), brief.Week),
			"day":     text("Any day of the period, as YYYY-MM-DD. Left out: the latest that is over."),
			"segment": text("A segment's id, from describe."),
		},
	},
}

func listSites(ctx context.Context, a api, arguments object) (object, error) {
	data, err := a.query(ctx, `{ sites { slug mode timeZone currency today horizon } }`, nil)
	if err != nil {
		return nil, err
	}
	search, _ := arguments["search"].(string)
	sites := slices.DeleteFunc(data["sites"].([]any), func(s any) bool {
		return !strings.Contains(strings.ToLower(fmt.Sprint(s.(object)["slug"])), strings.ToLower(search))
	})
	return object{"sites": sites[:min(len(sites), maxRows)], "more": len(sites) > maxRows}, nil
}

func describe(ctx context.Context, a api, arguments object) (object, error) {
	result, err := a.query(ctx, `{ dimensions { name kind description inHistory offered } metrics { name unit description offered } }`, nil)
	if err != nil {
		return nil, err
	}
	for name, list := range result {
		result[name] = slices.DeleteFunc(list.([]any), func(item any) bool {
			defer delete(item.(object), "offered")
			return item.(object)["offered"] != true
		})
	}
	// A shared link may read none of these.
	if arguments["site"] == nil || sharedlink.Of(ctx) != nil {
		return result, nil
	}
	names, err := a.site(ctx, arguments, `goals: definedGoals { name } segments { id name } eventNames propertyNames`)
	if err != nil {
		return nil, err
	}
	for name, list := range names {
		names[name] = list.([]any)[:min(len(list.([]any)), maxNames)]
	}
	maps.Copy(result, marked(names))
	return result, nil
}

func exploreTool(ctx context.Context, a api, arguments object) (object, error) {
	// The schema has checked that each is a metric's name.
	asked, selection := arguments["metrics"].([]any), ""
	if len(asked) == 0 {
		return nil, fmt.Errorf("metrics: name at least one, such as %s", explore.Metrics[0].Name)
	}
	for _, m := range explore.Metrics {
		if slices.Contains(asked, any(m.Name)) {
			selection += " " + m.Name
		}
		if m.Name == asked[0] {
			arguments["orderBy"] = m.Order
		}
	}
	if arguments["ascending"] = arguments["order"] != "highest"; arguments["order"] == "key" {
		arguments["orderBy"] = explore.ByKey
	}
	previous := ""
	if arguments["compare"] == true {
		previous = "previous {" + selection + " }"
	}
	result, err := a.report(ctx, arguments, "explore",
		fmt.Sprintf("totals {%s } %s rows { keys title metrics {%[1]s } %[2]s } pageInfo { hasNextPage } exact", selection, previous),
		"by: [Dimension!]! = []", "property: String", whereDeclared, "goal: String", "compare: DateRange",
		"orderBy: ExploreOrder!", "ascending: Boolean!", "minViews: Int! = 0", "first: Int!")
	return markedOr(result, err)
}

func funnel(ctx context.Context, a api, arguments object) (object, error) {
	return markedOr(a.report(ctx, arguments, "funnel", "steps { name visitors } groups { key steps { visitors } } exact",
		"steps: [FunnelStep!]!", "windowHours: Int!", whereDeclared, "by: Dimension", "property: String", "first: Int!"))
}

func influence(ctx context.Context, a api, arguments object) (object, error) {
	return markedOr(a.report(ctx, arguments, "influence",
		"conversions value uncredited rows { key title credit value assisted } pageInfo { hasNextPage } exact",
		"by: Dimension!", "model: CreditModel!", "goal: String", "windowDays: Int!", whereDeclared, "first: Int!"))
}

func shareChains(ctx context.Context, a api, arguments object) (object, error) {
	const share = "path network sharedAt landings reach chainConversions childCount"
	return markedOr(a.report(ctx, arguments, "referralChains",
		"shares landings conversions trees { title "+share+" children(first: 3) { "+share+" } } pageInfo { hasNextPage }",
		"path: String", whereDeclared, "orderBy: ShareOrder!", "first: Int!"))
}

func briefTool(ctx context.Context, a api, arguments object) (object, error) {
	found, err := a.site(ctx, arguments, `brief(period: $period, day: $day, segment: $segment) {
		from to summary figures { name value previous change } sections { name note rows { label key host text } } }`,
		"period: BriefPeriod!", "day: Date", "segment: ID")
	result, _ := found["brief"].(object)
	return markedOr(result, err)
}

func markedOr(result object, err error) (object, error) {
	if err != nil {
		return nil, err
	}
	return marked(result), nil
}
