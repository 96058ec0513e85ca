package graph

import (
	"context"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/team/sharedlink"
)

func anyLink(*sharedlink.Link) bool         { return true }
func wholeSiteLink(l *sharedlink.Link) bool { return !l.Confined() }

var wholePagesLink = (*sharedlink.Link).KeepsWholePages

// linkFields has the fields that a shared link may read, and which links may. Of a type that is
// listed here, a field that is not is refused, so a new one is closed until someone opens it.
// A report that is open to a link with conditions must pass its `where` through narrowed.
var linkFields = map[string]map[string]func(*sharedlink.Link) bool{
	"Mutation": {},
	"Query":    {"me": anyLink, "site": anyLink, "sites": anyLink, "dimensions": anyLink, "metrics": anyLink},
	"Site": {
		"slug": anyLink, "mode": anyLink, "timeZone": anyLink, "currency": anyLink, "dailyIds": anyLink, "isDemo": anyLink,
		"createdAt": anyLink, "horizon": anyLink, "eventRetentionDays": anyLink, "today": anyLink, "hasData": anyLink,
		"firstDay": anyLink, "imported": anyLink, "importedEvents": anyLink, "hosts": anyLink, "explore": anyLink, "funnel": anyLink,

		"postGroups": wholePagesLink, "newPosts": wholePagesLink, "postByAge": wholePagesLink, "fadingPosts": wholePagesLink,

		"sparkline": wholeSiteLink, "live": wholeSiteLink, "rightNow": wholeSiteLink, "eventNames": wholeSiteLink,
		"influence": wholeSiteLink, "contentPerformance": wholeSiteLink, "breakdown": wholeSiteLink,
		"referralChains": wholeSiteLink, "conversions": wholeSiteLink, "arrivalMix": wholeSiteLink,
		"crawlerReads": wholeSiteLink, "aggregateReport": wholeSiteLink, "appActivity": wholeSiteLink,
	},
	"ConversionReport": {
		"total": anyLink, "byGoal": anyLink, "byLandingPage": anyLink, "byContentType": anyLink, "byHighIntent": anyLink,
		"byChannel": anyLink, "byCampaign": anyLink, "exact": anyLink, "degraded": anyLink,
	},
}

// guardLinks refuses a link the fields that are not open to it.
func guardLinks(ctx context.Context, next graphql.Resolver) (any, error) {
	if link := sharedlink.Of(ctx); link != nil {
		field := graphql.GetFieldContext(ctx)
		open, listed := linkFields[field.Object]
		if allows := open[field.Field.Name]; listed && !strings.HasPrefix(field.Field.Name, "__") && (allows == nil || !allows(link)) {
			return nil, sharedlink.Withheld(field.Field.Name)
		}
	}
	return next(ctx)
}

// narrowed returns the value of a report's `where`, with the conditions of the caller's link. by is what the report groups by.
func narrowed(ctx context.Context, where []*explore.Condition, by ...explore.Name) ([]explore.Condition, error) {
	return sharedlink.Of(ctx).Narrow(conditions(where), by...)
}
