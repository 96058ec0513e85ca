package history_test

import (
	"strings"
	"testing"
)

const ga4Title = "# ----------------------------------------\n# Example\n# Free form 1\n# 20240301-20240303\n# ----------------------------------------\n\n"

func TestASnapshotOfGA4HasSeveralTables(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	const dates = "\n# \n# All Users\n# Start date: 20240229\n# End date: 20240303\n"
	im := f.bring(t, "ga4", "# ----\n# Reports snapshot\n# ----"+
		dates+"Nth day,Active users\n0000,0\n0001,\"1,234\"\n0002,5\n0003,1\n"+
		dates+"Nth day,Total revenue\n0000,0\n0001,9.5\n"+
		dates+"Date,Week 0,Week 1,Week 2\nJun 14 - Jun 20,73,2\n"+ // the rows of a cohort table are short
		dates+"Page title and screen class,Views\n#1 of all posts,70\n"+
		dates+"Nth day,Active users,Views\n0001,77,2000\n")
	if notes := strings.Join(im.Notes(), "\n"); im.Days != 3 || im.BadCount != 0 ||
		!strings.Contains(notes, "in a table with no date column: 1") || !strings.Contains(notes, "only the first counts") {
		t.Errorf("%d days and %d bad rows:\n%s", im.Days, im.BadCount, notes)
	}
	f.expect(t, march, "DAY", "visitors", counts{"2024-03-01": 1234, "2024-03-02": 5, "2024-03-03": 1})
	f.expect(t, march, "DAY", "views", counts{"2024-03-01": 2000, "2024-03-02": null, "2024-03-03": null})
}

func TestGA4sExplorationsAddToEachOther(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, table := range []string{
		`Date,Page path and screen class,Views,Active users,Average engagement time per active user
,,30,9,12.5,Grand total
20240301,/blog/a/,20,8,10.5
20240301,(other),10,2,"1,000"
`,
		`Date,Session source / medium,Sessions,Engaged sessions,Total users,Key events
20240301,google / organic,5,4,5,1.5
20240301,(direct) / (none),3,0,3,0
20240301,l.facebook.com / referral,2,1,2,0
20240301,google / cpc,1,1,1,1
`,
		"Date,Country,Language,Sessions,Active users\n20240301,Germany,German,7,6\n20240301,Türkiye,Turkish,3,3\n20240301,(not set),German,1,1\n",
		"Date,Event name,Event count\n20240301,page_view,30\n20240301,session_start,11\n20240301,click,2\n20240301,sign_up,1\n",
		"Date + hour (YYYYMMDDHH),Device category,Users,Sessions\n2024030109,mobile,4,4\n2024030110,mobile,4,7\n",
		"Date,Active users\n20240301,9\n",
	} {
		if im := f.bring(t, "ga4", ga4Title+table); im.Days != 1 || im.BadCount != 0 {
			t.Errorf("%s gave %+v", table, im.Summary)
		}
	}
	f.expect(t, march, "PAGE", "visitors", counts{"/blog/a": 8, "(other)": 2})
	f.expect(t, march, "PAGE", "engagedSeconds", counts{"/blog/a": 84, "(other)": 2000})
	f.expect(t, march, "SOURCE", "sessions", counts{"Google": 6, "": 3, "Facebook": 2})
	f.expect(t, march, "MEDIUM", "conversions", counts{"search": 2, "none": 0, "social": 0, "paid": 1})
	f.expect(t, march, "CHANNEL", "sessions", counts{"SEARCH": 5, "DIRECT": 3, "REFERRAL": 2, "CAMPAIGN": 1})
	f.expect(t, march, "COUNTRY", "sessions", counts{"DE": 7, "TR": 3, "": 1})
	f.expect(t, march, "LANGUAGE", "sessions", counts{"de": 8, "tr": 3})
	f.expect(t, march, "LANGUAGE", "visitors", counts{"de": null, "tr": null})
	f.expect(t, march, "DEVICE", "sessions", counts{"mobile": 11})
	f.expect(t, march, "DEVICE", "visitors", counts{"mobile": null})
	f.expect(t, march, "EVENT", "actions", counts{"pageview": 0, "outbound_click": 2, "sign_up": 1})
	for metric, want := range map[string]int64{"visitors": 9, "views": 30, "sessions": 11, "outboundClicks": 2, "finishes": null} {
		f.expect(t, march, "", metric, counts{"": want})
	}
	if rate := f.ask(t, march).Totals["bounceRate"]; rate != 5.0/11 {
		t.Errorf("the bounce rate is %v", rate)
	}
}

func TestWhatGA4CannotGive(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for file, cause := range map[string]string{
		ga4Title + "Page path and screen class,Views\n/,5\n":                                     "put Date under Rows",
		ga4Title + "Datum,Aufrufe\n20240301,5\n":                                                 "to English",
		"Nth day,Views\n0000,5\n":                                                                "# Start date:",
		"Date,Audience name,Total revenue,Total users\n20240301,All,9,5\n20240301,Buyers,9,2\n":  `line 3: the column "Audience name" divides`,
		"Date,Country,Ad id,Sessions\n20240301,Peru,1,5\n20240301,Chad,1,5\n20240301,Peru,2,2\n": `line 4: the column "Ad id" divides`,
		"Device category,mobile,Totals\nDate,Total users,Total users\n20240301,5,7\n":            "under Columns",
		"Date,Clicks\n2024-03-01,5\n":                                                            "no figure that Dogear keeps",
	} {
		_, err := f.try(t, "ga4", file)
		expectFailure(t, err, cause)
	}
	f.expectNothing(t)
}

func TestAColumnThatDogearDoesNotKnowCostsNothingWhereItCannotMislead(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, table := range []string{
		"Date,Notes,Total revenue,Total users\n20240301,launch,9.5,5\n20240302,,0,2\n",
		"Date,Full page URL,Views\n20240301,example.com/a,20\n20240301,example.com/b,10\n",
		"Date,City,Notes,Sessions\n20240301,Lima,a,4\n20240301,Oslo,b,3\n",
	} {
		f.bring(t, "ga4", strings.ReplaceAll(ga4Title+table, "\n", "\r"))
	}
	for metric, want := range map[string]int64{"visitors": 5, "views": 30, "sessions": 7} {
		f.expect(t, between("2024-03-01", "2024-03-01"), "", metric, counts{"": want})
	}
}
