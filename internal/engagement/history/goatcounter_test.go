package history_test

import (
	"fmt"
	"strings"
	"testing"
)

const goatCounterHeader = "2Path,Title,Event,UserAgent,Browser,System,Session,Bot,Referrer,Referrer scheme,Screen size,Location,FirstVisit,Date\n"

func TestGoatCountersPageviews(t *testing.T) {
	t.Parallel()
	const rows = `/b/,B,0,,Firefox 80,Linux Ubuntu,a1-b,0,Hacker News,g,"1280,0,1",US-TX,1,DAYT10:00:00Z
/a?x=1,A,false,,Firefox 80,Linux Ubuntu,a1-b,0,,o,"1280,0,1",US-TX,1,DAYT10:00:00Z
sign-up,,1,,Firefox 80,Linux Ubuntu,a1-b,0,,o,"1280,0,1",US-TX,1,DAYT10:00:05Z
/a,A,0,,Safari 14.0,iOS 14.2,0-0,0,weekly,c,"390,0,1",DE,1,DAYT11:00:00Z
/a,A,0,,Safari 14.0,iOS 14.2,0-0,0,www.reddit.com/r/go,h,"390,0,1",,1,DAYT12:00:00+01:00
/a,A,0,,,,c1-d,150,,,,,1,DAYT11:00:00Z
/a,A,maybe,,,,c1-d,0,,,,,1,DAYT11:00:00Z
`
	f := newFixture(t)
	im := f.bring(t, "goatcounter", goatCounterHeader+strings.ReplaceAll(rows, "DAY", "2024-03-20")+strings.ReplaceAll(rows, "DAY", "2026-10-20"))
	if im.Events != 5 || im.Days != 1 || im.BadCount != 2 || im.Skipped["of a bot"] != 2 {
		t.Errorf("the summary is %+v", im.Summary)
	}
	for _, date := range []string{"2024-03-20", "2026-10-20"} {
		on := between(date, date)
		f.expect(t, on, "PAGE", "actions", counts{"/a": 1, "/b": 0})
		f.expect(t, on, "ENTRY_PAGE", "visitors", counts{"/a": 2, "/b": 1})
		f.expect(t, on, "SOURCE", "views", counts{"Hacker News": 2, "weekly": 1, "Reddit": 1})
		f.expect(t, on, "OS", "visitors", counts{"Linux": 1, "iOS": 2})
		f.expect(t, on, "DEVICE", "visitors", counts{"desktop": 1, "mobile": 2})
		f.expect(t, on, "COUNTRY", "visitors", counts{"US": 1, "DE": 1, "": 1})
	}

	// Dogear's own export has all that Dogear measures.
	f.bring(t, "jsonl", lineAt("a", "2026-10-22T10:00:00"))
	if days, err := f.service.EventDays(t.Context(), f.site); err != nil || fmt.Sprint(*days) != "{2026-10-20 2026-10-20 1 [goatcounter]}" {
		t.Errorf("the days with another product's events are %v: %v", days, err)
	}

	f.bring(t, "goatcounter", "1Path,Title,Event,Bot,Session,FirstVisit,Referrer,Referrer scheme,Browser,Screen size,Location,Date\n"+
		"/a,A,false,0,7,true,,,Mozilla/5.0 (X11; Linux x86_64; rv:80.0) Gecko/20100101 Firefox/80.0,,,2020-06-01T10:00:00Z\n")
	f.expect(t, between("2020-06-01", "2020-06-01"), "BROWSER", "views", counts{"Firefox": 1})
	_, err := f.try(t, "goatcounter", "3"+goatCounterHeader[1:])
	expectFailure(t, err, "version 3")
}

func TestGoatCountersExportsMayOverlap(t *testing.T) {
	t.Parallel()
	for _, date := range []string{"2024-03-20", "2026-10-20"} {
		hit := func(path, session, at string) string {
			return path + ",,0,,,," + session + ",0,,,,,1," + date + "T" + at + "Z\n"
		}
		first := hit("/a", "a1", "10:00:00")
		// Rows that are alike within one file are each a view.
		both := strings.Repeat(hit("/b", "a1", "10:00:05")+hit("/c", "0-0", "10:00:05"), 2)
		last := hit("/a", "b2", "11:00:00")
		f := newFixture(t)
		im := f.bring(t, "goatcounter", files{"1.csv": goatCounterHeader + first + both, "2.csv": goatCounterHeader + both + last}.zipped(t))
		if im.Skipped["repeats of another row"] != 4 {
			t.Errorf("the summary is %+v", im.Summary)
		}
		f.expect(t, between(date, date), "PAGE", "views", counts{"/a": 2, "/b": 2, "/c": 2})
		f.expect(t, between(date, date), "", "visitors", counts{"": 4})
	}
}

func TestGoatCountersStatistics(t *testing.T) {
	t.Parallel()
	export := files{
		"e/info.json":      `{"export_version": "1.1"}`,
		"e/paths.jsonl":    `{"id":1,"path":"/a/"}` + "\n" + `{"id":2,"path":"sign-up","event":true}`,
		"e/refs.jsonl":     `{"id":1,"ref":"","ref_scheme":"o"}` + "\r\n" + `{"id":2,"ref":"Google","ref_scheme":"g"}`,
		"e/browsers.jsonl": `{"id":5,"name":"Firefox","version":"83"}`,
		"e/hit_stats.jsonl": `{"hour":"2026-10-20T09:00:00Z","path_id":1,"ref_id":1,"count":4}
			{"hour":"2026-10-20T10:00:00Z","path_id":1,"ref_id":2,"count":3}
			{"hour":"2026-10-20T10:00:00Z","path_id":9,"ref_id":2,"count":3}
			{"hour":"2026-10-20T10:00:00Z","path_id":2,"ref_id":1,"count":2}`,
		"e/browser_stats.jsonl": `{"day":"2026-10-20","path_id":1,"browser_id":5,"count":7}
			{"day":"2026-10-20","path_id":2,"browser_id":5,"count":2}`,
		"e/language_stats.jsonl": `{"day":"2026-10-20","path_id":1,"language":"deu","count":7}`,
		"e/location_stats.jsonl": `{"day":"2026-10-20","path_id":1,"location":"RO-B","count":7}`,
	}
	f, on := newFixture(t), between("2026-10-20", "2026-10-20")
	if im := f.bring(t, "goatcounter", export.zipped(t)); im.BadCount != 1 || !strings.Contains(im.BadRows[0], "hit_stats.jsonl, line 3: path_id") {
		t.Errorf("the summary is %+v", im.Summary)
	}
	if again := f.bring(t, "goatcounter", export.zipped(t)); !again.IsEmpty() {
		t.Errorf("the second summary is %+v", again.Summary)
	}
	f.expect(t, on, "", "views", counts{"": 7})
	f.expect(t, on, "", "visitors", counts{"": null})
	f.expect(t, on, "PAGE", "visitors", counts{"/a": 7})
	f.expect(t, on, "CHANNEL", "views", counts{"DIRECT": 4, "SEARCH": 3})
	f.expect(t, on, "EVENT", "actions", counts{"sign-up": 2, "pageview": 0})
	f.expect(t, on, "BROWSER", "views", counts{"Firefox": 7})
	f.expect(t, on, "LANGUAGE", "views", counts{"de": 7})
	f.expect(t, on, "COUNTRY", "views", counts{"RO": 7})

	export["e/info.json"] = `{"export_version": "2.0"}`
	_, err := f.try(t, "goatcounter", export.zipped(t))
	expectFailure(t, err, `"2.0"`)
	delete(export, "e/paths.jsonl")
	_, err = f.try(t, "goatcounter", export.zipped(t))
	expectFailure(t, err, "lacks paths.jsonl")
}
