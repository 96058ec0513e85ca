package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/dogear/dogear/internal/workspace/site"
)

// settings are those of every command.
type settings struct {
	DatabaseURL   string `env:"DOGEAR_DATABASE_URL" placeholder:"URL" help:"Postgres or TimescaleDB. Without it, Dogear runs a database of its own."`
	MirrorURL     string `env:"DOGEAR_MIRROR_URL" placeholder:"URL" help:"A second Postgres or TimescaleDB, which answers the reports of engagement sites."`
	ClickHouseURL string `env:"DOGEAR_CLICKHOUSE_URL" name:"clickhouse-url" placeholder:"URL" help:"ClickHouse's HTTP interface and a database there, for the events of new and moved engagement sites."`
	DataDir       string `env:"DOGEAR_DATA_DIR" placeholder:"DIR" help:"Where Dogear's own database lives. The default is in the platform's data folder."`
	LogFormat     string `env:"DOGEAR_LOG_FORMAT" default:"text" help:"text or json. To import an access log of an unknown layout, that layout, as in nginx's log_format."`
	LogLevel      string `env:"DOGEAR_LOG_LEVEL" default:"info" help:"debug, info, warn or error."`
}

// serveSettings are those of the server.
type serveSettings struct {
	Listen         string   `env:"DOGEAR_LISTEN" default:"127.0.0.1:8080" help:"The address to serve on."`
	PublicURL      string   `env:"DOGEAR_PUBLIC_URL" placeholder:"URL" help:"Where users reach the server; it may have a path. The default follows the listen address."`
	AdminToken     string   `env:"DOGEAR_ADMIN_TOKEN" placeholder:"TOKEN" help:"A bearer token with the admin role. Without it, one is made and shown on first start."`
	CronSecret     string   `env:"DOGEAR_CRON_SECRET" placeholder:"SECRET" help:"Opens the routes that run jobs by hand."`
	TrustedProxies []string `env:"DOGEAR_TRUSTED_PROXIES" default:"127.0.0.0/8,::1" help:"The addresses or ranges whose forwarding and country headers are believed."`
	RateLimit      uint     `env:"DOGEAR_RATE_LIMIT" default:"1200" help:"Beacons a minute from one address, on each node. 0 is no limit; loopback is exempt."`
	MaxConnections uint     `env:"DOGEAR_MAX_CONNECTIONS" default:"4096" help:"Open connections on each node. Past it, the one that has been quiet longest is closed. 0 is no limit."`
	ReportMemory   uint     `env:"DOGEAR_REPORT_MEMORY" default:"1024" placeholder:"MB" help:"About the most memory that one report may hold, in MB. 0 is no limit."`
	GeoIPDB        string   `env:"DOGEAR_GEOIP_DB" name:"geoip-db" placeholder:"FILE" help:"A country or city MMDB file, for visitors whose country no proxy names."`
}

// badSetting names the setting at fault both ways that it can be given.
func badSetting(variable string, err error) error {
	flag := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(variable, "DOGEAR_"), "_", "-"))
	return fmt.Errorf("%s (--%s): %w", variable, flag, err)
}

func (s *settings) logger() (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(cmp.Or(s.LogLevel, "info"))) != nil {
		return nil, badSetting("DOGEAR_LOG_LEVEL", errors.New("must be debug, info, warn or error"))
	}
	options := &slog.HandlerOptions{Level: level}
	switch s.LogFormat {
	case "text", "":
		return slog.New(slog.NewTextHandler(os.Stderr, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(os.Stderr, options)), nil
	}
	return nil, badSetting("DOGEAR_LOG_FORMAT", errors.New("must be text or json"))
}

// publicURL returns the public URL with no trailing slash, its host spelled as in an Origin header.
func (s *serveSettings) publicURL(listening net.Addr) (*url.URL, error) {
	if s.PublicURL == "" {
		bound, err := netip.ParseAddrPort(listening.String())
		host, _, _ := net.SplitHostPort(s.Listen)
		if bound.Addr().IsUnspecified() {
			host = "localhost"
		}
		return &url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(int(bound.Port())))}, err
	}
	u, err := url.Parse(strings.TrimRight(s.PublicURL, "/"))
	if err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.User == nil && u.RawQuery == "" && u.Fragment == "" {
		if origin, err := site.NormaliseOrigin(u.Scheme + "://" + u.Host); err == nil {
			return url.Parse(origin + u.EscapedPath())
		}
	}
	return nil, badSetting("DOGEAR_PUBLIC_URL", errors.New("must be like https://stats.example.com or https://example.com/stats"))
}
