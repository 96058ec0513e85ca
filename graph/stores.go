package graph

import (
	"context"
	"time"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/app/kafka"
	"github.com/dogear/dogear/internal/engagement/mirror"
	"github.com/dogear/dogear/internal/engagement/placement"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/migrations"
)

// StoreServices are the services behind erasure and the stores.
type StoreServices struct {
	Erasures  *erasure.Service
	Edition   migrations.Edition
	RollupAge func(context.Context) (time.Duration, error)
	// Pair is nil without a mirror.
	Pair *mirror.Pair
	// Kafka is nil without brokers.
	Kafka *kafka.Monitor
	// Stores is nil without ClickHouse.
	Stores *placement.Stores
}

func (r queryResolver) StoreHealth(ctx context.Context) (*gql.StoreHealth, error) {
	if err := access.RequireAdmin(ctx); err != nil {
		return nil, err
	}
	age, err := r.RollupAge(ctx)
	if err != nil {
		return nil, err
	}
	health := &gql.StoreHealth{Edition: string(r.Edition), RollupAgeSeconds: age.Seconds(), Redis: r.Aggregates.Health()}
	if r.Kafka != nil {
		health.Kafka = r.Kafka.Health()
	}
	if health.PendingErasures, err = r.Resolver.Erasures.Pending(ctx); err == nil && r.Pair != nil {
		health.Mirror, err = r.Pair.Health(ctx)
	}
	if err == nil && r.Stores != nil {
		health.ClickHouse, err = r.Stores.Health(ctx)
	}
	return health, err
}
