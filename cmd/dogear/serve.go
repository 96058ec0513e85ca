package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"strings"
	"sync"

	"github.com/dogear/dogear/internal/classify/geo"
	"github.com/dogear/dogear/internal/collect/clientaddr"
	"github.com/dogear/dogear/internal/engagement/report"
	"github.com/dogear/dogear/internal/mail"
	"github.com/dogear/dogear/internal/ops/metrics"
	"github.com/dogear/dogear/internal/webhook"
	"github.com/dogear/dogear/internal/workspace/account"
	"github.com/dogear/dogear/internal/workspace/signon"
	"github.com/dogear/dogear/internal/workspace/site"
	"github.com/dogear/dogear/server"
)

type serveCommand struct {
	Role []string `env:"DOGEAR_ROLE" default:"all" help:"What this node does: all, or any of web, collector, loader and worker."`

	Settings  serveSettings     `embed:""`
	Mail      mailSettings      `embed:"" group:"For mail:"`
	Team      teamSettings      `embed:"" group:"For webhooks and other front ends:"`
	SignOn    signOnSettings    `embed:"" group:"For single sign-on:"`
	Aggregate aggregateSettings `embed:"" group:"For aggregate sites:"`
	Apps      appSettings       `embed:"" group:"For apps:"`
	Demo      demoSettings      `embed:""`
}

// node is one running server. Each subject has a serve_*.go file, which hands it a part.
type node struct {
	*installation
	*serveCommand
	roles     roles
	publicURL *url.URL
	geo       *geo.Database
	limiter   *clientaddr.Limiter
	directory *site.Directory
	metrics   *metrics.Registry
	server    *server.Server
	apps      apps
	users     *account.Service
	// reports is made once, since it holds the turns of large passes.
	reports  func() *report.Service
	webhooks *webhook.Sender
	// mail and provider are nil where there is none.
	mail     *mail.Sender
	provider *signon.Provider
	// greeting is what the operator is told once the server is up.
	greeting []string
	// started says that the node came up, so that a later error is no failed start.
	started bool
}

func (c *serveCommand) Run(ctx context.Context, s *settings) error {
	// Settings are checked before the database is opened, which can take a while.
	proxies, err := clientaddr.ParseNetworks(c.Settings.TrustedProxies)
	if err != nil {
		return badSetting("DOGEAR_TRUSTED_PROXIES", err)
	}
	// A secret that was saved with its line ending could never be sent in a header.
	c.Settings.AdminToken, c.Settings.CronSecret = strings.TrimSpace(c.Settings.AdminToken), strings.TrimSpace(c.Settings.CronSecret)
	n := &node{serveCommand: c, metrics: metrics.NewRegistry(), limiter: clientaddr.NewLimiter(int(c.Settings.RateLimit))}
	if n.roles, err = parseRoles(c.Role); err != nil {
		return err
	}
	if n.geo, err = openCountries(c.Settings.GeoIPDB); err != nil {
		return err
	}
	if n.mail, err = c.Mail.sender(); err != nil {
		return err
	}
	if n.webhooks, err = c.Team.webhooks(); err != nil {
		return err
	}
	if err := c.Demo.check(); err != nil {
		return err
	}
	if err := n.prepareApps(); err != nil {
		return err
	}
	c.Settings.Listen = cmp.Or(c.Settings.Listen, "127.0.0.1:8080")
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Settings.Listen)
	if err != nil {
		return badSetting("DOGEAR_LISTEN", err)
	}
	defer listener.Close()
	if n.publicURL, err = c.Settings.publicURL(listener.Addr()); err != nil {
		return err
	}
	config := server.Config{PublicURL: n.publicURL, TrustedProxies: proxies, Logger: slog.Default()}
	if config.APIOrigins, err = c.Team.apiOrigins(); err != nil {
		return err
	}
	if n.provider, err = c.SignOn.provider(n.publicURL); err != nil {
		return err
	}
	if s.DatabaseURL != "" && n.roles.only(roleCollector, roleLoader) {
		return n.serveAfterOutage(ctx, s, listener, config)
	}
	return n.serve(ctx, s, listener, config)
}

// serve starts the node and runs it to its end. A start that fails leaves nothing running, and can be tried again.
func (n *node) serve(ctx context.Context, s *settings, listener net.Listener, config server.Config) error {
	ctx, stopWatchers := context.WithCancel(ctx)
	defer stopWatchers()
	return s.with(ctx, func(in *installation) error {
		n.installation, n.greeting = in, nil
		if err := n.wire(ctx, config); err != nil {
			return err
		}
		n.started = true
		slog.InfoContext(ctx, "serving", "address", listener.Addr().String(), "database", in.schema.Edition, "version", version())
		fmt.Printf("\nDogear is at %s/\n", n.publicURL)
		for _, line := range n.greeting {
			fmt.Println(line)
		}
		// HTTP drains first; then the closers stop jobs, commit what is queued, and close the database.
		defer slog.InfoContext(ctx, "stopping")
		return n.server.Serve(ctx, listener)
	})
}

func (n *node) wire(ctx context.Context, config server.Config) error {
	n.directory = site.NewDirectory(n.sites.List)
	if _, err := n.directory.Fresh(ctx); err != nil {
		return err
	}
	go n.directory.Watch(ctx)
	config.Sites, config.MaxConnections = n.directory, int(n.Settings.MaxConnections)
	n.server, n.users, n.reports = server.New(config), n.accounts(), sync.OnceValue(n.newReports)
	n.users.PasswordsOff = n.SignOn.NoPasswords
	wired, err := n.wireParts(ctx)
	if err != nil {
		return err
	}
	wired.mount(n.server, n.directory)
	if err := n.startJobs(ctx, wired); err != nil {
		return err
	}
	// Access comes last: it may make a token that is shown only once.
	if err := n.openAccess(ctx); err != nil {
		return err
	}
	n.server.MountMetrics(n.metrics.Handler())
	n.server.Restrict(n.roles.has(roleCollector), n.roles.has(roleWeb))
	return nil
}
