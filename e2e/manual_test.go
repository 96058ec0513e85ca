package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogear/dogear/internal/testkit/dogeartest"
	"github.com/dogear/dogear/internal/testkit/pgtest"
)

// example is a block of shell or GraphQL in the manual, with the JSON block that follows it, if any.
type example struct{ language, code, answer string }

var examplePattern = regexp.MustCompile("(?s)```(sh|graphql)\n(.*?)```\n(?:\n```json\n(.*?)```)?")

func examplesOf(t *testing.T, page string) (examples []example) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../docs", page))
	for _, match := range examplePattern.FindAllStringSubmatch(string(text), -1) {
		examples = append(examples, example{match[1], match[2], match[3]})
	}
	if len(examples) == 0 {
		t.Fatalf("%s has no examples: %v", page, err)
	}
	return examples
}

// runShell returns the last line that a script prints. The script finds the binary as dogear.
func runShell(t *testing.T, env dogeartest.Env, script, stdin string) string {
	t.Helper()
	dogear, shell := env.Command(t), exec.CommandContext(t.Context(), "sh", "-ec", script)
	var complaints strings.Builder
	shell.Dir, shell.Stdin, shell.Stderr = t.TempDir(), strings.NewReader(stdin), &complaints
	shell.Env = append(dogear.Environ(), "PATH="+filepath.Dir(dogear.Path)+":"+os.Getenv("PATH"))
	out, err := shell.Output()
	if err != nil {
		t.Fatalf("%s%v\n%s", script, err, &complaints)
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	return lines[len(lines)-1]
}

var someFigure = regexp.MustCompile(`":[1-9]`)

func TestTheAPIPagesExamplesRun(t *testing.T) {
	t.Parallel()
	server := dogeartest.On(pgtest.Plain.Migrated(t).URL).Serve(t, "--demo", "--demo-days", "7")
	variables := dogeartest.Object{"range": dogeartest.Object{"from": recentDate(-7), "to": recentDate(0)}}
	for _, e := range slices.Concat(examplesOf(t, "api.md"), examplesOf(t, "explore.md"), examplesOf(t, "editors.md")) {
		var reply string
		if e.language == "sh" {
			reply = runShell(t, server.With("DOGEAR="+server.URL), e.code, "")
		} else {
			reply = server.Request(t, http.MethodPost, "/graphql", dogeartest.Object{"query": e.code, "variables": variables},
				"Content-Type: application/json", "Authorization: Bearer "+dogeartest.AdminToken).Body
		}
		var want, got dogeartest.Object
		switch {
		case json.Unmarshal([]byte(reply), &got) != nil:
			t.Errorf("%sgave no JSON: %s", e.code, reply)
		case e.answer == "":
			if got["errors"] != nil || !someFigure.MatchString(reply) {
				t.Errorf("%sgave errors, or no figures: %s", e.code, reply)
			}
		case json.Unmarshal([]byte(e.answer), &want) != nil || !cmp.Equal(want, got):
			t.Errorf("%sgave %s\nand the page shows %s", e.code, reply, e.answer)
		}
	}
}

func TestTheTeamPagesExamplesRun(t *testing.T) {
	t.Parallel()
	server := dogeartest.On(pgtest.Plain.Migrated(t).URL, "DOGEAR_ROLE=web").Serve(t)
	server.Query(t, `mutation { createSite(input: {slug: "demo"}) { slug } }`, nil)
	for _, e := range slices.Concat(examplesOf(t, "sharing.md"), examplesOf(t, "briefs.md")) {
		if answer := server.TryQuery(t, e.code, nil); len(answer.Errors) > 0 || strings.Contains(string(answer.Data), "null") {
			t.Errorf("%sgave %s %+v", e.code, answer.Data, answer.Errors)
		}
	}
}

func TestTheAccountsPagesCommandsRun(t *testing.T) {
	t.Parallel()
	env := dogeartest.On(pgtest.Plain.Migrated(t).URL)
	env.Run(t, "site", "create", "blog")
	env.Run(t, "site", "create", "shop")
	for _, e := range examplesOf(t, "accounts.md") {
		runShell(t, env, e.code, userPassword)
	}
	left := env.Run(t, "user", "list") + env.Run(t, "token", "list")
	if !regexp.MustCompile(`^EMAIL.*\nadmin@example.com .* admin\nauthor@example.com .* viewer of blog\nID.*\n3 +checkout .* writer of shop\n2 +prometheus .* admin\n$`).MatchString(left) {
		t.Errorf("the commands left:\n%s", left)
	}
}
