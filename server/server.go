// Package server owns HTTP: routes, limits, origins and who is calling. Each file
// mounts the routes of one subject, and leaves its rules to a package under internal.
//
// Other programs may rely on the names that the first release exported. Later ones are not offered to them.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/dogear/dogear/internal/collect/clientaddr"
	"github.com/dogear/dogear/internal/collect/refusal"
	"github.com/dogear/dogear/internal/engagement/ingest"
	"github.com/dogear/dogear/internal/team/sharedlink"
	"github.com/dogear/dogear/internal/workspace/access"
	"github.com/dogear/dogear/internal/workspace/account"
	"github.com/dogear/dogear/internal/workspace/site"
)

// drainTimeout is how long requests that are under way get to finish at shutdown.
const drainTimeout = 15 * time.Second

// Config is what every route shares.
type Config struct {
	// PublicURL is where users reach the server. Its path has no trailing slash.
	PublicURL      *url.URL
	TrustedProxies clientaddr.Networks
	Sites          *site.Directory
	Logger         *slog.Logger
	// MaxConnections bounds the open connections. 0 is no limit.
	MaxConnections int
	// APIOrigins are those whose pages may call the API with a token.
	APIOrigins []string
}

// Server is an HTTP handler to which routes are mounted before it serves.
type Server struct {
	config       Config
	mux          router
	mounted      *routes
	origins      *http.CrossOriginProtection
	accounts     *account.Service
	senders      *account.Senders
	collector    *ingest.Collector
	refusals     *refusal.Log
	adminToken   access.Digest
	draining     atomic.Bool
	proxyWarning sync.Once
	inFlight     *inFlight
	links        *sharedlink.Registry
	linkBudget   *sharedlink.Budget
	// signsOn and mailsResets tell the sign-in page what to offer.
	signsOn, mailsResets bool
	signOnWarnings       *rate.Limiter
}

// New returns a server with no routes.
func New(config Config) *Server {
	origins := http.NewCrossOriginProtection()
	// Over plain HTTP a browser sends only Origin, and a proxy may have rewritten the Host that
	// it would be compared with. This fails only for what is not an origin, which then stays untrusted.
	_ = origins.AddTrustedOrigin(config.PublicURL.Scheme + "://" + config.PublicURL.Host)
	mounted := &routes{}
	return &Server{
		config: config, mux: mounted, mounted: mounted, origins: origins, refusals: refusal.NewLog(config.Sites, time.Now), inFlight: newInFlight(),
	}
}

// Refusals returns where the collection routes note what they turn away.
func (s *Server) Refusals() *refusal.Log { return s.refusals }

// ServeHTTP serves every route both under the public URL's path and at the root,
// so that it does not matter whether a proxy strips that path.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch prefix := s.config.PublicURL.Path; {
	case prefix != "" && r.URL.Path == prefix:
		http.Redirect(w, r, s.link("/"), http.StatusTemporaryRedirect)
	case prefix != "" && strings.HasPrefix(r.URL.Path, prefix+"/"):
		http.StripPrefix(prefix, s.mux).ServeHTTP(w, r)
	default:
		s.mux.ServeHTTP(w, r)
	}
}

// link returns the path by which a browser reaches a route.
func (s *Server) link(route string) string { return s.config.PublicURL.EscapedPath() + route }

// redirect sends GET requests for pattern on to route. The mux's own redirects would leave the public path.
func (s *Server) redirect(pattern, route string) {
	s.mux.Handle("GET "+pattern, http.RedirectHandler(s.link(route), http.StatusTemporaryRedirect))
}

// Serve serves until ctx ends, then lets the requests that are under way finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	for _, pattern := range s.mounted.patterns {
		s.config.Logger.DebugContext(ctx, "mounted", "route", pattern)
	}
	server := &http.Server{
		Handler:           endingHeader(s.recovering(s)),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      2 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		ConnContext:       withConn,
		ConnState:         followConnections(s.config.MaxConnections),
		// net/http's own messages name the client's address.
		ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(headerListener{listener, &s.inFlight.headers}) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.draining.Store(true)
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := server.Shutdown(drain); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	s.config.Logger.WarnContext(ctx, "closed requests that had not finished", "after", drainTimeout)
	return server.Close()
}
