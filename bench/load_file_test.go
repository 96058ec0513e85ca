package bench

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/storetest"
)

var fileEvents = flag.Int("file-events", 1_000_000, "about how many events LoadFile imports")

// BenchmarkLoadFile has this binary and the first release's import the same 90 days, each until its reports are complete.
func BenchmarkLoadFile(b *testing.B) {
	// The release knows no custom events.
	var all bytes.Buffer
	storetest.Must(b, traffic(*fileEvents).Write(&all, calendar.DefaultRetentionDays, time.Now()))
	lines := slices.DeleteFunc(bytes.SplitAfter(all.Bytes(), []byte("\n")), func(line []byte) bool { return bytes.Contains(line, []byte(`"type":"custom"`)) })
	file := filepath.Join(b.TempDir(), "events.jsonl")
	storetest.Must(b, os.WriteFile(file, bytes.Join(lines, nil), 0o600))
	took := func(name string, settings ...string) (elapsed time.Duration) {
		b.Run(name, func(b *testing.B) {
			d := withSite(b, settings...)
			command := dogeartest.On(d.URL, settings...).Command(b, "import", "--site", slug, file)
			elapsed = timed(func() { measureCommand(b, "  "+name, command) })
			d.Exec(b, `VACUUM`)
			describeDisk(b, d)
		})
		return elapsed
	}
	var ratios []float64
	for range *rounds {
		ratios = append(ratios, float64(took(dogeartest.Released, dogeartest.OfRelease))/float64(took("now")))
	}
	figure(fmt.Sprint("Import of ", len(lines), " events"), "%.2f times as fast as %s, of %.2f",
		slices.Sorted(slices.Values(ratios))[*rounds/2], dogeartest.Released, ratios)
}
