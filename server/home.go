package server

import (
	"bytes"
	"cmp"
	"html"
	"net/http"
	"strings"
)

// dashboardPolicy allows no inline script or style, and no markup from a string:
// the titles, paths and targets that the dashboard shows come from strangers.
func dashboardPolicy(frameOrigins ...string) string {
	return "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; " +
		"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors " + cmp.Or(strings.Join(frameOrigins, " "), "'none'") +
		"; require-trusted-types-for 'script'; trusted-types 'none'"
}

func (s *Server) dashboardPage() http.HandlerFunc {
	const name = "dashboard/index.html"
	return static(name, bytes.ReplaceAll(built(name), []byte("%ROOT%"), []byte(html.EscapeString(s.link("")))), pageCaching)
}

// MountHome serves the dashboard. Its page is public and holds no data; it reads the view from its own URL.
// Each area is mounted with and without its slash, since the mux's own redirect would leave the public path.
func (s *Server) MountHome() {
	dashboard := underPolicy(s.dashboardPage(), dashboardPolicy())
	for _, pattern := range []string{"/{$}", "/add-site", "/add-site/", "/sites", "/sites/", "/settings", "/settings/"} {
		s.mux.Handle("GET "+pattern, dashboard)
	}
	s.mountAssets("dashboard")
}
