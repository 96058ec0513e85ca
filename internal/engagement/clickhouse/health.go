package clickhouse

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
)

// healthTimeout bounds all the questions of Health, so that a server that hangs is soon told.
const healthTimeout = 3 * time.Second

// Health is how the database stands.
type Health struct {
	// Reachable is whether ClickHouse answered, even with a refusal.
	Reachable bool
	// Problem is nil unless a question failed.
	Problem *string
	// Warnings are about what someone has to see to.
	Warnings []string
	// These are nil if they are unknown. DiskBytes counts every replica that is up.
	DiskBytes        *int64
	RollupAgeSeconds *float64
}

// Health asks the server now.
func (s *Store) Health(ctx context.Context) *Health {
	ctx, cancel := context.WithTimeout(ctx, healthTimeout)
	defer cancel()
	q := s.query()
	here := " WHERE database = " + q.String(s.database)
	var bytes, detached int64
	err := q.onThoseUp(ctx, "SELECT (SELECT sum(bytes_on_disk) FROM system.parts"+here+")::Int64 AS bytes, "+
		"count() AS detached FROM system.detached_parts"+here, func(r *wire.Reader) { bytes, detached = bytes+r.Int(), detached+r.Int() })
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("ClickHouse did not answer within %d seconds", healthTimeout/time.Second)
	}
	if err != nil {
		_, refused := errors.AsType[*wire.Error](err)
		return &Health{Reachable: refused, Problem: new(err.Error()), Warnings: []string{}}
	}
	health := &Health{Reachable: true, Warnings: []string{}, DiskBytes: &bytes}
	// This asks Postgres too.
	if age, err := s.RollupAge(ctx); err != nil {
		health.Problem = new("it is not known how far its reports are behind: " + err.Error())
	} else {
		health.RollupAgeSeconds = new(age.Seconds())
	}
	if detached > 0 {
		health.Warnings = append(health.Warnings, errDetached(detached).Error())
	}
	return health
}
