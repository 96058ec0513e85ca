package graph

import (
	"context"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/team/sharedlink"
)

func (queryResolver) Dimensions(context.Context) ([]*explore.Dimension, error) {
	return explore.Dimensions, nil
}

func (queryResolver) Metrics(context.Context) ([]*explore.Metric, error) { return explore.Metrics, nil }

type (
	dimensionInfoResolver struct{}
	metricInfoResolver    struct{}
)

func (root) DimensionInfo() gql.DimensionInfoResolver { return dimensionInfoResolver{} }
func (root) MetricInfo() gql.MetricInfoResolver       { return metricInfoResolver{} }

func (dimensionInfoResolver) Offered(ctx context.Context, d *explore.Dimension) (bool, error) {
	return sharedlink.Of(ctx).OffersDimension(d), nil
}

func (metricInfoResolver) Offered(ctx context.Context, m *explore.Metric) (bool, error) {
	return sharedlink.Of(ctx).OffersMetric(m), nil
}
