//go:build unix

package clickhousetest

import (
	"bufio"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/dogear/dogear/internal/engagement/clickhouse/wire"
	"github.com/dogear/dogear/internal/secret"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

// Engine is a ClickHouse of one test's own, to kill or freeze, with one database.
type Engine struct {
	*Database
	dir, port string
	command   *exec.Cmd
}

// Start starts one on a free port.
func Start(t testing.TB) *Engine {
	t.Helper()
	pgtest.Setting(t, "DOGEAR_TEST_CHDB")
	e := &Engine{dir: t.TempDir(), port: "0"}
	t.Cleanup(e.Kill)
	e.Database = on(t, e.launch(t))
	return e
}

func (e *Engine) launch(t testing.TB) (address string) {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	e.command = exec.Command(filepath.Join(filepath.Dir(here), "../../../scripts/clickhouse-bridge"), filepath.Join(e.dir, "data"), e.port)
	// A kill leaves the inserts that it was given there.
	e.command.Env = append(os.Environ(), "TMPDIR="+e.dir)
	output, err := e.command.StdoutPipe()
	if err == nil {
		err = e.command.Start()
	}
	if err == nil {
		address, err = bufio.NewReader(output).ReadString('\n')
	}
	parsed, _ := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed == nil {
		t.Fatalf("ClickHouse did not start: %v", err)
	}
	e.port = parsed.Port()
	return parsed.String()
}

// PID returns the id of its process.
func (e *Engine) PID() int { return e.command.Process.Pid }

// Kill ends it as kill -9 does.
func (e *Engine) Kill() {
	if e.command != nil && e.command.Process != nil {
		_ = e.command.Process.Kill()
		_ = e.command.Wait() // reports the kill
		e.command = nil
	}
}

// Restart kills it if it is running, and starts it on the same port and data.
func (e *Engine) Restart(t testing.TB) {
	t.Helper()
	e.Kill()
	e.launch(t)
}

// Freeze stops it where it is. Connections are still taken, and what they send is acted on after Thaw.
func (e *Engine) Freeze() { _ = e.command.Process.Signal(syscall.SIGSTOP) }

// Thaw lets it go on.
func (e *Engine) Thaw() { _ = e.command.Process.Signal(syscall.SIGCONT) }

// ExpectNotOnDisk is ExpectNowhere for every part that is on disk now, in use or not. control is a text that one of those has to hold.
func (e *Engine) ExpectNotOnDisk(t testing.TB, key secret.SuppressionKey, control string, texts ...string) {
	t.Helper()
	found := on(t, e.URL)
	found.Exec(t, "CREATE DATABASE "+found.Name)
	defer found.Exec(t, "DROP DATABASE "+found.Name+" SYNC")
	tables := e.Texts(t, "SELECT table"+e.System("columns")+" AND name = 'site'", &wire.Args{})
	for _, table := range tables {
		found.Exec(t, "CREATE TABLE $"+table+" AS "+e.Name+"."+table)
	}
	parts := e.copyParts(t, tables, found)
	for _, part := range parts {
		found.Exec(t, "ALTER TABLE $"+part[0]+" ATTACH PART '"+part[1]+"'")
	}
	var args wire.Args
	if len(found.Texts(t, "SELECT 1 FROM $events WHERE visitor_id = "+args.String(control)+" LIMIT 1", &args)) == 0 {
		t.Errorf("the %d parts on disk lack a visitor who was not erased", len(parts))
	}
	found.ExpectNowhere(t, key, texts...)
}

// copyParts puts each whole part among the detached ones of the same table in another database, and returns their tables and names.
func (e *Engine) copyParts(t testing.TB, tables []string, to *Database) (parts [][2]string) {
	e.Freeze()
	defer e.Thaw()
	for _, table := range tables {
		for _, pattern := range []string{"*", "detached/*"} {
			whole, _ := filepath.Glob(filepath.Join(e.dir, "data/data", e.Name, table, pattern, "checksums.txt"))
			for _, checksums := range whole {
				dir := filepath.Dir(checksums)
				name := partName.FindString(filepath.Base(dir))
				// One that is being written or deleted may lack files.
				if name != filepath.Base(dir) && pattern == "*" {
					continue
				}
				if err := os.CopyFS(filepath.Join(e.dir, "data/data", to.Name, table, "detached", name), os.DirFS(dir)); err != nil {
					t.Fatal(err)
				}
				parts = append(parts, [2]string{table, name})
			}
		}
	}
	return parts
}

var partName = regexp.MustCompile(`(\d+|all)(_\d+){3,4}$`)
