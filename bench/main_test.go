// Package bench measures the built binary, with the load generator, the server and
// the database on one machine. Run it with make bench; docs/performance.md has the
// method. It prints figures and checks answers, but never fails for being slow.
package bench

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

var (
	loadTime = flag.Duration("load", 10*time.Second, "how long each load runs")
	edition  = flag.String("edition", pgtest.Apache.Name, "postgres, timescaledb or timescale-licence")
)

func TestMain(m *testing.M) { dogeartest.Main(m) }

// database returns an empty database of the chosen edition.
func database(b *testing.B) *pgtest.Database {
	b.Helper()
	for _, server := range []pgtest.Server{pgtest.Plain, pgtest.Apache, pgtest.Licensed} {
		if server.Name == *edition {
			d := server.Empty(b)
			if d.Count(b, `SELECT count(*) FROM pg_settings WHERE name = 'fsync' AND setting = 'off'`) > 0 {
				figure("warning", "fsync is off, so writes seem faster than they are")
			}
			return d
		}
	}
	b.Fatalf("-edition: there is no %q", *edition)
	return nil
}

// figure prints one result.
func figure(what, format string, args ...any) {
	fmt.Printf("  %-58s %s\n", what, fmt.Sprintf(format, args...))
}

// median times work that many times, after one run that warms the caches.
func median(runs int, work func()) time.Duration {
	work()
	times := make([]time.Duration, runs)
	for i := range times {
		times[i] = timed(work)
	}
	slices.Sort(times)
	return times[runs/2]
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start).Round(100 * time.Microsecond)
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// peakMegabytes returns the most memory that a running process has held, or 0 off Linux.
func peakMegabytes(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if match := highWaterMark.FindSubmatch(status); match != nil {
		kilobytes, _ := strconv.ParseFloat(string(match[1]), 64)
		return kilobytes * 1024 / 1e6
	}
	return 0
}
