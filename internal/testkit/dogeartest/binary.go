// Package dogeartest runs the built binary for tests, as an operator would.
package dogeartest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

var binaryDir string

// Main is the TestMain of a package that uses the binary. It removes the binary afterwards.
func Main(m *testing.M) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "dogear-binary"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryDir)
	m.Run()
}

// build builds the binary once, with the race detector if the tests have it.
var build = sync.OnceValues(func() (string, error) {
	path := filepath.Join(binaryDir, "dogear")
	args := []string{"build", "-o", path}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if out, err := exec.Command("go", append(args, "github.com/dogear/dogear/cmd/dogear")...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the binary: %w\n%s", err, out)
	}
	return path, nil
})

// Released is the commit of the first release.
const Released = "e9c8405"

// buildReleased takes that commit from the repository's history.
var buildReleased = sync.OnceValues(func() (string, error) {
	const script = `mkdir "$1" && git -C "$(git rev-parse --show-toplevel)" archive "$2" | tar -x -C "$1" && go -C "$1" build ./cmd/dogear`
	folder := filepath.Join(binaryDir, Released)
	if out, err := exec.Command("sh", "-c", script, "sh", folder, Released).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", Released, err, out)
	}
	return filepath.Join(folder, "dogear"), nil
})

// OfRelease is a setting of an Env that has its commands run the first release's binary.
const OfRelease = "DOGEARTEST_BINARY=" + Released

// Env is an installation's settings, each as NAME=value. A later one wins.
type Env []string

// On returns the settings of an installation on that database.
func On(databaseURL string, more ...string) Env {
	return append(Env{"DOGEAR_DATABASE_URL=" + databaseURL}, more...)
}

// With returns e and more.
func (e Env) With(more ...string) Env { return slices.Concat(e, more) }

// Command returns a dogear command that has no settings but e.
func (e Env) Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	built := build
	if slices.Contains(e, OfRelease) {
		built = buildReleased
	}
	path, err := built()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.Command(path, args...)
	inherited := slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "DOGEAR_") })
	// The race detector otherwise sleeps for a second at exit. The host's zone must never matter.
	command.Env = slices.Concat(inherited, []string{"GORACE=atexit_sleep_ms=0 halt_on_error=1", "TZ=Pacific/Chatham"}, e)
	return command
}

// Output is what a command printed, and its exit code.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// Try runs a command to its end, whatever its exit code.
func (e Env) Try(t testing.TB, stdin string, args ...string) Output {
	t.Helper()
	var stdout, stderr bytes.Buffer
	command := e.Command(t, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return Output{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// Run runs a command that must succeed, and returns its standard output.
func (e Env) Run(t testing.TB, args ...string) string {
	t.Helper()
	out := e.Try(t, "", args...)
	if out.Code != 0 {
		t.Fatalf("dogear %s: exit %d\n%s", strings.Join(args, " "), out.Code, out.Stderr)
	}
	return out.Stdout
}
