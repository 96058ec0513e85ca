package jobs

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"golang.org/x/time/rate"
)

// RollupInterval is how often new events are rolled up. A run that finds more than
// that much work leaves the rest to the next, so runs do not pile up.
const RollupInterval = 5 * time.Second

// Task is recurring work. It finds what there is to do in the database, so a run
// that is missed, repeated or overlapped by another does no harm. That is why
// tasks are not unique jobs: a crashed one would block its successors until rescued.
type Task func(context.Context) error

// Then returns a task that runs t and then next, whatever became of t. Either may be nil.
func (t Task) Then(next Task) Task {
	switch {
	case t == nil:
		return next
	case next == nil:
		return t
	}
	return func(ctx context.Context) error { return errors.Join(t(ctx), next(ctx)) }
}

// Services is what the workers call. A nil Task is not scheduled.
type Services struct {
	RollUp            Task
	PurgeDeletedSites Task
	Expire            Task
	DestroyOldSalts   Task

	FinishErasure         func(ctx context.Context, erasureID int64) error
	FinishPendingErasures Task
	CopyToMirror          Task
	Reconcile             Task

	Import      func(ctx context.Context, importID int64) error
	TidyImports Task

	RollUpApps      Task
	ExpireApps      Task
	SweepAggregates Task
	ExpireSignIns   Task

	PlanMessages, SendMail, SendWebhooks Task
}

// With returns the work of both. Where each has a Task for one job, that job runs the two in turn.
func (s Services) With(other Services) Services {
	if s.FinishErasure == nil {
		s.FinishErasure = other.FinishErasure
	}
	if s.Import == nil {
		s.Import = other.Import
	}
	return Services{
		RollUp:                s.RollUp.Then(other.RollUp),
		PurgeDeletedSites:     s.PurgeDeletedSites.Then(other.PurgeDeletedSites),
		Expire:                s.Expire.Then(other.Expire),
		DestroyOldSalts:       s.DestroyOldSalts.Then(other.DestroyOldSalts),
		FinishErasure:         s.FinishErasure,
		FinishPendingErasures: s.FinishPendingErasures.Then(other.FinishPendingErasures),
		CopyToMirror:          s.CopyToMirror.Then(other.CopyToMirror),
		Reconcile:             s.Reconcile.Then(other.Reconcile),
		Import:                s.Import,
		TidyImports:           s.TidyImports.Then(other.TidyImports),
		RollUpApps:            s.RollUpApps.Then(other.RollUpApps),
		ExpireApps:            s.ExpireApps.Then(other.ExpireApps),
		SweepAggregates:       s.SweepAggregates.Then(other.SweepAggregates),
		ExpireSignIns:         s.ExpireSignIns.Then(other.ExpireSignIns),
		PlanMessages:          s.PlanMessages.Then(other.PlanMessages),
		SendMail:              s.SendMail.Then(other.SendMail),
		SendWebhooks:          s.SendWebhooks.Then(other.SendWebhooks),
	}
}

// schedule lists all recurring work.
func schedule(config *river.Config, s Services) {
	every[rollUpReports](config, RollupInterval, queueRollup, s.RollUp)
	every[purgeDeletedSites](config, time.Minute, queueMaintenance, s.PurgeDeletedSites)
	every[expireEvents](config, time.Hour, queueMaintenance, s.Expire)
	every[destroyOldSalts](config, time.Minute, queueErasure, s.DestroyOldSalts)
	every[finishPendingErasures](config, time.Minute, queueErasure, s.FinishPendingErasures)
	every[copyToMirror](config, RollupInterval, queueMirror, s.CopyToMirror)
	every[reconcileStores](config, 15*time.Minute, queueMirror, s.Reconcile)
	every[tidyImports](config, time.Minute, queueMaintenance, s.TidyImports)
	every[rollUpApps](config, RollupInterval, queueRollup, s.RollUpApps)
	every[expireApps](config, time.Hour, queueMaintenance, s.ExpireApps)
	every[sweepAggregates](config, time.Minute, queueMaintenance, s.SweepAggregates)
	every[expireSignIns](config, time.Hour, queueMaintenance, s.ExpireSignIns)
	every[planMessages](config, time.Minute, queueMessages, s.PlanMessages)
	every[sendMail](config, 10*time.Second, queueMessages, s.SendMail)
	every[sendWebhooks](config, 10*time.Second, queueMessages, s.SendWebhooks)
}

// The kinds are what an operator reads in the job UI.
type (
	rollUpReports         struct{}
	purgeDeletedSites     struct{}
	expireEvents          struct{}
	destroyOldSalts       struct{}
	finishPendingErasures struct{}
	copyToMirror          struct{}
	reconcileStores       struct{}
	tidyImports           struct{}
	rollUpApps            struct{}
	expireApps            struct{}
	sweepAggregates       struct{}
	expireSignIns         struct{}
	planMessages          struct{}
	sendMail              struct{}
	sendWebhooks          struct{}
)

func (rollUpReports) Kind() string         { return "roll_up_reports" }
func (purgeDeletedSites) Kind() string     { return "purge_deleted_sites" }
func (expireEvents) Kind() string          { return "expire_old_events" }
func (destroyOldSalts) Kind() string       { return "destroy_old_salts" }
func (finishPendingErasures) Kind() string { return "finish_pending_erasures" }
func (copyToMirror) Kind() string          { return "copy_to_mirror" }
func (reconcileStores) Kind() string       { return "reconcile_stores" }
func (tidyImports) Kind() string           { return "tidy_interrupted_imports" }
func (rollUpApps) Kind() string            { return "roll_up_app_reports" }
func (expireApps) Kind() string            { return "expire_old_app_events" }
func (sweepAggregates) Kind() string       { return "remove_cleared_aggregates" }
func (expireSignIns) Kind() string         { return "expire_old_sign_ins" }
func (planMessages) Kind() string          { return "plan_briefs_and_alerts" }
func (sendMail) Kind() string              { return "send_mail" }
func (sendWebhooks) Kind() string          { return "send_webhooks" }

func every[Args river.JobArgs](config *river.Config, interval time.Duration, queue string, task Task) {
	if task == nil {
		return
	}
	var args Args
	var running sync.Mutex
	// A store that is down fails every run. The job UI shows them all; the log needs fewer.
	complain := rate.Sometimes{Interval: time.Minute}
	river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[Args]) error {
		// A second run of a rollup passes a site that holds up the first. Of any other task, it would only take a worker.
		if queue != queueRollup {
			if !running.TryLock() {
				return nil
			}
			defer running.Unlock()
		}
		err := task(ctx)
		if err != nil && ctx.Err() == nil {
			complain.Do(func() { config.Logger.ErrorContext(ctx, "job failed", "kind", args.Kind(), "error", err) })
		}
		return err
	}))
	config.PeriodicJobs = append(config.PeriodicJobs, river.NewPeriodicJob(
		river.PeriodicInterval(interval),
		// The next run is the retry.
		func() (river.JobArgs, *river.InsertOpts) {
			return args, &river.InsertOpts{Queue: queue, MaxAttempts: 1}
		},
		&river.PeriodicJobOpts{RunOnStart: true},
	))
}
