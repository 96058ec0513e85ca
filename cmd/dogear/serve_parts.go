package main

import (
	"context"
	"log/slog"
	"time"

	"github.com/dogear/dogear/graph"
	"github.com/dogear/dogear/internal/team/mcp"
	"github.com/dogear/dogear/internal/workspace/site"
	"github.com/dogear/dogear/jobs"
	"github.com/dogear/dogear/server"
)

// part is what a mode, or another subject, hands the node. Any field may be left out.
// The node only adds parts up, so none can replace what another has given.
type part struct {
	routes func(*server.Server)
	// api sets the subject's own services.
	api  func(*graph.Resolver)
	jobs jobs.Services
	// ready must pass for /readyz, and rollUp finish for the rollup route.
	ready, rollUp jobs.Task
	// siteChanged follows the API's change or deletion of a site.
	siteChanged func(context.Context, *site.Site) error
}

// wiring starts a subject's services on a node.
type wiring func(*node, context.Context) (part, error)

// parts are all those of one node.
type parts []part

// wireParts starts the modes, and then what works across them.
func (n *node) wireParts(ctx context.Context) (wired parts, err error) {
	var wirings []wiring
	for _, m := range modes {
		wirings = append(wirings, m.wire)
	}
	wirings = append(wirings, (*node).wireImports, (*node).wireErasure, (*node).wireMirror, (*node).wireDemo, (*node).wireWorkspace, (*node).wireTeam)
	for _, wire := range wirings {
		p, err := wire(n, ctx)
		if err != nil {
			return nil, err
		}
		wired = append(wired, p)
	}
	return wired, nil
}

// mount serves the parts' routes, their API and their readiness.
func (ps parts) mount(s *server.Server, directory *site.Directory) {
	resolver := &graph.Resolver{SiteChanged: func(ctx context.Context, changed *site.Site) error {
		return ps.siteChanged(ctx, directory, changed)
	}}
	var checks []func(context.Context) error
	for _, p := range ps {
		if p.routes != nil {
			p.routes(s)
		}
		if p.api != nil {
			p.api(resolver)
		}
		if p.ready != nil {
			checks = append(checks, p.ready)
		}
	}
	api := graph.NewHandler(resolver, slog.Default())
	s.MountGraphQL(api)
	s.MountMCP(mcp.NewHandler(api, version()))
	s.MountHealth(checks...)
}

func (ps parts) siteChanged(ctx context.Context, directory *site.Directory, changed *site.Site) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	_, err := directory.Fresh(ctx)
	for _, p := range ps {
		if err == nil && p.siteChanged != nil {
			err = p.siteChanged(ctx, changed)
		}
	}
	return err
}

// tasks returns the parts' jobs, and the work of the rollup route.
func (ps parts) tasks() (services jobs.Services, rollUp jobs.Task) {
	for _, p := range ps {
		services, rollUp = services.With(p.jobs), rollUp.Then(p.rollUp)
	}
	return services, rollUp
}
