package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/ops/demo"
	"github.com/dogear/dogear/internal/workspace/site"
	"github.com/dogear/dogear/server"
)

type demoSettings struct {
	Enabled bool `name:"demo" env:"DOGEAR_DEMO" help:"Add a sample site and a sample app, with pages to click on and generated traffic."`
	Days    uint `name:"demo-days" env:"DOGEAR_DEMO_DAYS" default:"90" help:"How many days of traffic to generate for it, at most 90."`
}

func (d *demoSettings) check() error {
	if d.Days > calendar.DefaultRetentionDays {
		return badSetting("DOGEAR_DEMO_DAYS", fmt.Errorf("must be at most %d", calendar.DefaultRetentionDays))
	}
	return nil
}

func (n *node) wireDemo(ctx context.Context) (part, error) {
	if !n.Demo.Enabled {
		return part{}, nil
	}
	origins := []string{n.publicURL.Scheme + "://" + n.publicURL.Host}
	// People type either name.
	if other := map[string]string{"127.0.0.1": "localhost", "localhost": "127.0.0.1"}[n.publicURL.Hostname()]; other != "" && n.publicURL.Port() != "" {
		origins = append(origins, n.publicURL.Scheme+"://"+net.JoinHostPort(other, n.publicURL.Port()))
	}
	root := n.publicURL.Path + "/demo"
	s, err := demo.EnsureSite(ctx, n.sites, saved.NewFunnels(n.pool), origins, root)
	if err != nil {
		return part{}, err
	}
	days := int(n.Demo.Days)
	traffic := demo.SiteTraffic(root, s.CreatedAt)
	summary, err := traffic.Load(ctx, s, n.events.Intake(), days, time.Now())
	if err != nil {
		return part{}, err
	}
	if days > 0 {
		if _, err := traffic.LoadLive(ctx, s, n.events.Intake(), time.Now()); err != nil {
			return part{}, err
		}
		go n.keepDemoLive(ctx, traffic, s)
	}
	if err := n.events.Settle(ctx); err != nil {
		return part{}, err
	}
	if err := demo.LoadApp(ctx, n.sites, n.appStoreOn(n.pool), days, time.Now()); err != nil {
		return part{}, err
	}
	slog.InfoContext(ctx, "generated traffic for the demo site", "events", summary.Stored)
	n.greeting = append(n.greeting, fmt.Sprintf("The demo site is at %s/demo/ (its traffic, but for your own, is generated)", n.publicURL))
	return part{routes: func(on *server.Server) { on.MountDemo(demo.Handler(s)) }}, nil
}

// keepDemoLive is not a job, since only a node with --demo has the traffic.
func (n *node) keepDemoLive(ctx context.Context, traffic *demo.Traffic, s *site.Site) {
	for ticks := time.Tick(20 * time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if _, err := traffic.LoadLive(ctx, s, n.events.Intake(), time.Now()); err != nil {
			slog.DebugContext(ctx, "the demo's live readers were not stored", "error", err)
		}
	}
}
