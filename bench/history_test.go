package bench

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os/exec"
	"testing"
	"time"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/ops/demo"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

var keptURL = flag.String("keep", "", "the URL of a database that keeps the larger history between runs")

// traffic has about that many events over 90 days, on 2,000 paths. Ten million come from about a million visitors,
// and hold about 100,000 shares. The blog's 750 posts are by 40 authors, and came out over the last year.
func traffic(events int) *demo.Traffic {
	t := &demo.Traffic{
		FormPath: "/request-demo", SessionsPerDay: events / 700, Visitors: events / 5, ShareRate: 0.135,
		Began: calendar.DayOf(time.Now(), time.UTC),
	}
	folders := []string{"blog", "blog", "blog", "docs", "docs", "glossary", "case-studies", "videos"}
	for i := range 1999 {
		folder := folders[i%len(folders)]
		page := demo.Page{
			Path: fmt.Sprintf("/%s/post-%d", folder, i), Title: fmt.Sprint("Post number ", i),
			Popularity: 1 / float64(i+1), Grip: 0.55 + 0.04*float64(i%10), Seconds: float64(60 + 40*(i%9)),
		}
		if folder == "blog" {
			page.Popularity *= 3 // since a post loses its readers with age
			page.Published = t.Began - calendar.Day((60+101*i)%365)
			page.Facts = event.Page{
				Authors: []string{fmt.Sprint("Author ", i/8%40)}, Section: fmt.Sprint("Section ", i%7),
				Topics:      []string{fmt.Sprint("Topic ", i%11), fmt.Sprint("Topic ", 11+i%97)},
				PublishedAt: page.Published.String(),
			}
		}
		t.Pages = append(t.Pages, page)
	}
	return t
}

// history returns a database into which dogear import has read 90 days of traffic.
func history(b *testing.B, events int, url string) *pgtest.Database {
	d := &pgtest.Database{URL: url}
	if url == "" {
		d = database(b)
	} else {
		var err error
		if d.Pool, err = db.Open(b.Context(), url, 4); err != nil {
			b.Fatal(err)
		}
		b.Cleanup(d.Pool.Close)
	}
	env := dogeartest.On(d.URL)
	if env.Try(b, "", "site", "show", slug).Code != 0 {
		importTraffic(b, env, events)
		// As autovacuum would have, over 90 days.
		d.Exec(b, `VACUUM ANALYZE`)
		d.Exec(b, `CHECKPOINT`)
	}
	describe(b, d)
	return d
}

// importTraffic creates the site, and imports 90 days with about that many events.
func importTraffic(b *testing.B, env dogeartest.Env, events int) {
	env.Run(b, "site", "create", slug, "--collect-region")
	reader, writer := io.Pipe()
	go func() {
		writer.CloseWithError(traffic(events).Write(writer, calendar.DefaultRetentionDays, time.Now()))
	}()
	command := env.Command(b, "import", "--site", slug, "-")
	command.Stdin = reader
	measureCommand(b, "Import, with its rollup", command)
}

func describe(b *testing.B, d *pgtest.Database) {
	events := d.Count(b, `SELECT count(*) FROM events`)
	figure("History", "%d events, %d visitors, %d paths, %d shares, %d rollup rows", events,
		d.Count(b, `SELECT count(*) FROM (SELECT DISTINCT visitor_id FROM session_pages) v`),
		d.Count(b, `SELECT count(*) FROM content_scopes WHERE kind = 'page'`),
		d.Count(b, `SELECT count(*) FROM share_events WHERE type = 'share'`),
		d.Count(b, `SELECT (SELECT count(*) FROM content_days) + (SELECT count(*) FROM content_returns)`))
	describeDisk(b, d)
}

func measureCommand(b *testing.B, what string, command *exec.Cmd) {
	var complaints bytes.Buffer
	command.Stderr = &complaints
	start := time.Now()
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	done := make(chan error)
	go func() { done <- command.Wait() }()
	// The rusage of a child starts from its parent's, so the peak is read from outside.
	for peak := 0.0; ; {
		select {
		case <-time.After(100 * time.Millisecond):
			peak = max(peak, peakMegabytes(command.Process.Pid))
		case err := <-done:
			if err != nil {
				b.Fatalf("%s: %v\n%s", what, err, &complaints)
			}
			figure(what, "%s, at most %.0f MB", time.Since(start).Round(100*time.Millisecond), peak)
			return
		}
	}
}
