package graph

import (
	"context"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (r siteResolver) Conversions(
	ctx context.Context, s *site.Site, days calendar.Range, goal *string, where []*explore.Condition, first int, after *string,
) (*report.Conversions, error) {
	paging, err := listing.NewPaging(report.ConversionOrder, first, after)
	if err != nil {
		return nil, err
	}
	kept, err := narrowed(ctx, where)
	if err != nil {
		return nil, err
	}
	return r.Reports.Conversions(ctx, s, report.ConversionQuery{
		Range: days, Goal: goal, Where: kept, Paging: paging,
		WithChains: selects(ctx, "rows", "chain") || selects(ctx, "rows", "chainOmitted"),
		GoalsOnly:  selectsOnly(ctx, "total", "byGoal", "degraded"),
	})
}

type conversionReportResolver struct{}

func (root) ConversionReport() gql.ConversionReportResolver { return conversionReportResolver{} }

func (conversionReportResolver) ByGoal(_ context.Context, c *report.Conversions, first int) ([]*listing.LabelCount, error) {
	return firstOf(c.ByGoal, first)
}

func (conversionReportResolver) ByLandingPage(_ context.Context, c *report.Conversions, first int) ([]*listing.LabelCount, error) {
	return firstOf(c.ByLandingPage, first)
}

func (conversionReportResolver) ByContentType(_ context.Context, c *report.Conversions, first int) ([]*listing.LabelCount, error) {
	return firstOf(c.ByContentType, first)
}

func (conversionReportResolver) ByCampaign(_ context.Context, c *report.Conversions, first int) ([]*report.CampaignRow, error) {
	return firstOf(c.ByCampaign, first)
}

type conversionResolver struct{ *Resolver }

func (r root) Conversion() gql.ConversionResolver { return conversionResolver(r) }

func (conversionResolver) PersonID(ctx context.Context, c *report.Conversion) (*string, error) {
	return forAdmins(ctx, c.PersonID), nil
}

func (conversionResolver) AccountID(ctx context.Context, c *report.Conversion) (*string, error) {
	return forAdmins(ctx, c.AccountID), nil
}

func forAdmins(ctx context.Context, text string) *string {
	if !access.From(ctx).Admin {
		return nil
	}
	return optional(text)
}
