// Package jobs owns background work: River's workers, and the one schedule. A
// worker only calls a service; no job's arguments ever hold a visitor id.
//
// Other programs may rely on the names that the first release exported. Later ones are not offered to them.
package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

// Each kind of work has its own queue, so that slow work holds up no other kind.
const (
	queueRollup      = "rollup"
	queueErasure     = "erasure"
	queueMirror      = "mirror"
	queueImport      = "import"
	queueMessages    = "messages"
	queueMaintenance = "maintenance"
)

// Connections is what jobs need of their pool: one for each worker below, and one for River.
const Connections = 14

// stopTimeout is how long jobs get to finish at shutdown before they are cancelled.
const stopTimeout = 10 * time.Second

// Client inserts jobs and, once started, works them.
type Client struct {
	river  *river.Client[pgx.Tx]
	logger *slog.Logger
}

// New returns a client whose workers call services.
func New(pool *pgxpool.Pool, logger *slog.Logger, services Services) (*Client, error) {
	config := &river.Config{
		Logger:  slog.New(warningsOnly{logger.Handler()}),
		Workers: river.NewWorkers(),
		Queues: map[string]river.QueueConfig{
			queueRollup:      {MaxWorkers: 3},
			queueErasure:     {MaxWorkers: 2},
			queueMirror:      {MaxWorkers: 2},
			queueImport:      {MaxWorkers: 1},
			queueMessages:    {MaxWorkers: 3},
			queueMaintenance: {MaxWorkers: 2},
		},
		// LISTEN does not pass through a pooler in transaction mode.
		PollOnly:                    true,
		JobTimeout:                  30 * time.Minute,
		RescueStuckJobsAfter:        35 * time.Minute,
		SoftStopTimeout:             stopTimeout,
		CompletedJobRetentionPeriod: time.Hour,
		DiscardedJobRetentionPeriod: 24 * time.Hour,
	}
	river.AddWorker(config.Workers, &eraseWorker{finish: services.FinishErasure})
	river.AddWorker(config.Workers, importWorker(services.Import))
	schedule(config, services)
	client, err := river.NewClient(riverpgxv5.New(pool), config)
	if err != nil {
		return nil, fmt.Errorf("set up jobs: %w", err)
	}
	return &Client{client, config.Logger}, nil
}

// Start begins to work jobs. stop returns once those under way have ended.
func (c *Client) Start(ctx context.Context) (stop func() error, err error) {
	ctx = context.WithoutCancel(ctx)
	if err := c.river.Start(ctx); err != nil {
		return nil, fmt.Errorf("start jobs: %w", err)
	}
	return func() error {
		ctx, cancel := context.WithTimeout(ctx, 2*stopTimeout)
		defer cancel()
		return c.river.Stop(ctx)
	}, nil
}

// warningsOnly keeps River's routine chatter out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
