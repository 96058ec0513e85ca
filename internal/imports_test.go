// Package internal_test fixes the direction of imports.
package internal_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/dogear/dogear/"

// layers go from the top down. A package belongs to the longest entry that its path starts with. It may import
// those of the same entry and of lower layers, and not those of another entry of its own layer.
var layers = [][]string{
	{"cmd", "internal/testkit"},
	{"server", "graph", "jobs"},
	{"internal/ops", "internal/team"},
	{"internal/engagement", "internal/app", "internal/aggregate"},
	{"internal/ops/metrics"},
	{"internal/collect"},
	{"internal/workspace"},
	{"migrations", "internal/secret", "internal/listing"},
	{"internal/classify", "db"},
	{"internal/calendar", "internal/collect/clientaddr", "internal/fair", "internal/mail", "internal/webhook", "web"},
	{"internal/fault"},
}

// place returns a package's entry and the number of its layer, or "" if it has none.
func place(pkg string) (entry string, layer int) {
	for i, entries := range layers {
		for _, e := range entries {
			if strings.HasPrefix(pkg+"/", e+"/") && len(e) > len(entry) {
				entry, layer = e, i
			}
		}
	}
	return entry, layer
}

func mayImport(from, to string) bool {
	fromEntry, fromLayer := place(from)
	toEntry, toLayer := place(to)
	return fromEntry != "" && toEntry != "" && (fromEntry == toEntry || fromLayer < toLayer)
}

// Tests are exempt, since their fixtures wire several layers.
func TestImportsPointDown(t *testing.T) {
	root, checked := os.DirFS(".."), 0
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || slices.Contains([]string{"node_modules", "testdata"}, entry.Name())):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if to, isOurs := strings.CutPrefix(imported, module); isOurs {
				if checked++; !mayImport(path.Dir(name), to) {
					t.Errorf("%s imports %s, which is not in a layer below its own", name, to)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}

func TestWhatTheLayersForbid(t *testing.T) {
	for _, pair := range [][2]string{
		{"internal/app/store", "internal/engagement/event"},
		{"internal/collect/refusal", "internal/app/ingest"},
		{"internal/workspace/erasure", "internal/engagement/event"},
		{"internal/engagement/ingest", "internal/ops/demo"},
		{"server", "internal/testkit/pgtest"},
		{"internal/unplaced", "db"},
	} {
		if mayImport(pair[0], pair[1]) {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
