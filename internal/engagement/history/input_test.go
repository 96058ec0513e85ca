package history_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/dogear/dogear/internal/engagement/history"
	"github.com/dogear/dogear/internal/fault"
)

const cleanPages = "date,page,pageviews\n2024-03-01,/a,1234\n2024-03-13,\"/b,c\",5\n"

func gzipped(t *testing.T, text string) string {
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	_, err := w.Write([]byte(text))
	must(t, err)
	must(t, w.Close())
	return buffer.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanPages)
	must(t, err)
	for name, file := range map[string]string{
		"clean": cleanPages, "gzipped": gzipped(t, cleanPages), "in UTF-16": wide,
		"from Windows":    "\ufeff" + strings.ReplaceAll(cleanPages, "\n", "\r\n"),
		"from an old Mac": strings.ReplaceAll(cleanPages, "\n", "\r"),
		"with a picture":  files{"imported_pages.csv": cleanPages, "a.png": "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00"}.zipped(t),
		"rearranged":      "Notes,Pageviews,Page,Date\n\"two\nlines\",1234,/a,2024-03-01\n,5,\"/b,c\",2024-03-13",
		"through Excel":   "Old site,,,\n,,,\ndate,page,pageviews,\n3/1/2024,/a,\"1,234\",\n3/13/2024,\"/b,c\",5,\n,,,\n",
		"through Germany": "date;page;pageviews\n01.03.2024;/a;1.234\n13.03.2024;/b,c;5,00\n",
		"through Britain": "date\tpage\tpageviews\n01/03/2024\t/a\t1234\n13/03/2024\t/b,c\t5\n",
		"zipped on a Mac": files{
			"export/imported_pages.csv": cleanPages, "export/imported_pages copy.csv": cleanPages,
			"__MACOSX/export/._imported_pages.csv": "\x00\x05\x16\x07", "export/.DS_Store": "\x00",
		}.zipped(t),
	} {
		t.Run(name, func(t *testing.T) {
			im := f.bring(t, "plausible", file)
			f.expect(t, between("2024-01-01", "2024-12-31"), "DAY PAGE", "views", counts{"2024-03-01 /a": 1234, "2024-03-13 /b,c": 5})
			if f.undo(t, im); im.BadCount > 0 {
				t.Error(im.BadRows)
			}
		})
	}
	for file, cause := range map[string]string{
		"date,page,pageviews\n01/03/2024,/a,1\n":                       "could have its day or its month first",
		files{"a.csv.gz": gzipped(t, cleanPages)}.zipped(t):            `holds another archive, "a.csv.gz"`,
		files{"A.ZIP": files{"a.csv": cleanPages}.zipped(t)}.zipped(t): `holds another archive, "A.ZIP"`,
		files{"xl/workbook.xml": ""}.zipped(t):                         "save it as CSV",
		files{"a.csv": cleanPages}.zipped(t)[:60]:                      "cut short",
		gzipped(t, cleanPages)[:40]:                                    "cut short",
		"date,page,pageviews\nyesterday,/a,1\n":                        "line 2: date: must be a date",
		cleanPages + strings.Repeat("x", 2<<20):                        "line 4 is over the limit",
		gzipped(t, strings.Repeat("\n", 65<<20)):                       "expands past the limit of 64 MB",
		files{"a": string(make([]byte, 65<<20))}.zipped(t):             "expands past the limit of 64 MB",
	} {
		_, err := f.try(t, "plausible", file)
		if expectFailure(t, err, cause); fault.CodeOf(err) == "" {
			t.Errorf("%v is not for the user", err)
		}
	}
	f.expectNothing(t)
}

func TestAFolder(t *testing.T) {
	t.Parallel()
	f, folder := newFixture(t), t.TempDir()
	for name, text := range plausibleExport {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	in, err := history.OpenPath(folder)
	must(t, err)
	defer in.Close()
	_, err = f.service.Run(t.Context(), history.Request{Site: f.site, Format: history.FormatNamed("plausible"), Input: in})
	must(t, err)
	f.expect(t, march, "PAGE", "views", counts{"/": 22, "/blog/café": 18})
}

func TestABadRowCostsNoOther(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	bad := []string{
		`2024-03-01,"/open,1`, "2024-03-01,/short", "2024-03-01,/long,1,1", "2024-03-01,/x,-1", "2024-03-01,/x,1.5", "2024-02-30,/x,1",
		"2031-01-01,/x,1", "1970-01-01,/x,1", "2024-03-01,x,1", "2024-03-01,/\xe9,1", "2024-03-01,/\x00,1",
	}
	const good = "\n2024-03-01,\"/good\",1\n"
	im := f.bring(t, "plausible", "date,page,pageviews"+good+strings.Join(bad, good)+good)
	f.expect(t, march, "PAGE", "views", counts{"/good": int64(len(bad) + 1)})
	for i := range bad {
		if !slices.ContainsFunc(im.BadRows, func(text string) bool { return strings.Contains(text, fmt.Sprintf("line %d:", 3+2*i)) }) {
			t.Errorf("%q is not named in %q", bad[i], im.BadRows)
		}
	}
}

func TestLinesAreNumberedAlikeWhateverEndsThem(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	// With rows of an odd length, one of the reader's buffers ends between a carriage return and its line feed.
	file := "date,page,pageviews\n" + strings.Repeat("2024-03-01,/a,1\n", 70_000) + "bad\n"
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		im := f.bring(t, "plausible", strings.ReplaceAll(file, "\n", ending))
		if im.Rows != 70_000 || im.BadCount != 1 || !strings.Contains(im.BadRows[0], "line 70002:") {
			t.Errorf("with %q the summary is %+v", ending, im.Summary)
		}
	}
}

func TestARouteInAFragmentIsAPageOfItsOwn(t *testing.T) {
	t.Parallel()
	const hit = ",,0,,,,a,0,,,,,1,2024-03-01T10:00:00Z\n"
	for format, c := range map[string]struct {
		file string
		want counts
	}{
		// Plausible keeps a fragment only in its hash mode, where any is a route.
		"plausible": {
			"date,page,pageviews\n2024-03-01,/,1\n2024-03-01,/#/a,2\n2024-03-01,/app#!/b?c=d,3\n2024-03-01,/#e,4\n",
			counts{"/": 1, "/a": 2, "/app/b": 3, "/e": 4},
		},
		"ga4": {
			"Date,Page location,Views\n20240301,https://example.com/#/a,2\n20240301,https://example.com#/a,3\n20240301,https://example.com/b#top,4\n",
			counts{"/a": 5, "/b": 4},
		},
		"goatcounter": {goatCounterHeader + "/#/a" + hit + "/b#top" + hit, counts{"/a": 1, "/b": 1}},
	} {
		t.Run(format, func(t *testing.T) {
			f := newFixture(t)
			f.bring(t, format, c.file)
			f.expect(t, march, "PAGE", "views", c.want)
		})
	}
}
