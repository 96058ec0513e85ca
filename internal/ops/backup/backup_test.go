package backup_test

import (
	"archive/zip"
	"bytes"
	"io"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/dogear/dogear/internal/engagement/event"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/ops/backup"
	"github.com/dogear/dogear/internal/testkit/bruteforce"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/erasure"
	"github.com/dogear/dogear/internal/workspace/site"
	"github.com/dogear/dogear/migrations"
)

var (
	must  = storetest.Must
	quiet = slog.New(slog.DiscardHandler)
)

func filled(t *testing.T, server pgtest.Server) (*storetest.Fixture, *site.Site, []event.Event) {
	f := storetest.New(t, server)
	s := f.Site(t, "blog", "Europe/Berlin")
	events := bruteforce.Generate(storetest.Seeded(1), s, f.LastDays(s, 3), 200)
	events[0].Target = "tab\t, line\n\\.\n, back\\slash, \\N and 日本語"
	f.Append(t, events[50:]...)
	f.RollUp(t)
	f.Append(t, events[:50]...) // their marks must travel too
	return f, s, events
}

func write(t *testing.T, from *pgtest.Database) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := backup.Write(t.Context(), from.Pool, nil, &file)
	must(t, err)
	return file.Bytes()
}

func restore(t *testing.T, file []byte, into *pgtest.Database, replace bool) error {
	b, err := backup.Open(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return err
	}
	return b.Restore(t.Context(), into.Pool, replace)
}

// contents returns a backup's files by name, each with its lines sorted.
func contents(t *testing.T, file []byte) map[string]string {
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	must(t, err)
	files := map[string]string{}
	for _, entry := range archive.File {
		r, err := entry.Open()
		must(t, err)
		text, err := io.ReadAll(r)
		must(t, err)
		files[entry.Name] = strings.Join(slices.Sorted(strings.Lines(string(text))), "")
	}
	return files
}

func zipped(t *testing.T, files map[string]string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, text := range files {
		w, err := archive.Create(name)
		must(t, err)
		_, err = io.WriteString(w, text)
		must(t, err)
	}
	must(t, archive.Close())
	return file.Bytes()
}

func expectSameRows(t *testing.T, want []byte, database *pgtest.Database) {
	t.Helper()
	got := contents(t, write(t, database))
	for name, rows := range contents(t, want) {
		if strings.HasPrefix(name, "tables/") && got[name] != rows {
			t.Errorf("%s differs", name)
		}
	}
}

func TestABackupPassesBetweenEditions(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) {
		f, s, events := filled(t, server)
		f.Exec(t, `ALTER DATABASE `+f.Pool.Config().ConnConfig.Database+` SET DateStyle = 'SQL, DMY'`)
		f.Pool.Reset()
		file := write(t, f.Database)

		other := map[bool]pgtest.Server{true: pgtest.Apache, false: pgtest.Plain}[server == pgtest.Plain]
		restored := f.On(other.Empty(t))
		must(t, restore(t, file, restored.Database, false))
		expectSameRows(t, file, restored.Database)

		// It goes on from there: new sites and pages get ids of their own.
		restored.Site(t, "next", "UTC")
		more := bruteforce.Generate(storetest.Seeded(2), s, f.LastDays(s, 3), 50)
		more[0].Path = "/new"
		restored.Append(t, more...)
		restored.RollUp(t)
		restored.Check(t, s, f.LastDays(s, 3), slices.Concat(events, more))
	})
}

func TestABackupIsOfOneMoment(t *testing.T) {
	t.Parallel()
	f, s, _ := filled(t, pgtest.Plain)
	// Enough that the backup has to write some out while it is still reading the events.
	f.Append(t, bruteforce.Generate(storetest.Seeded(2), s, f.LastDays(s, 3), 3000)...)
	before := write(t, f.Database)
	var file bytes.Buffer
	_, err := backup.Write(t.Context(), f.Pool, nil, writerFunc(func(p []byte) (int, error) {
		if file.Len() == 0 {
			f.RollUp(t)
		}
		return file.Write(p)
	}))
	must(t, err)
	marks := "tables/rollup_marks.tsv"
	if got := contents(t, file.Bytes())[marks]; got == "" || got != contents(t, before)[marks] {
		t.Error("the backup shows a rollup that ran while it was taken")
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestADamagedBackupChangesNothing(t *testing.T) {
	t.Parallel()
	f, _, _ := filled(t, pgtest.Plain)
	file, empty := write(t, f.Database), pgtest.Plain.Empty(t)
	edited := func(name string, edit func(string) string) []byte {
		files := contents(t, file)
		files[name] = edit(files[name])
		return zipped(t, files)
	}
	manifest := func(old, text string) []byte {
		return edited("dogear-backup.json", func(m string) string { return strings.Replace(m, old, text, 1) })
	}
	flipped := slices.Clone(file)
	flipped[bytes.Index(file, []byte("tables/events.tsv"))+500] ^= 1
	for name, damaged := range map[string][]byte{
		"empty": nil, "half": file[:len(file)/2], "a byte short": file[:len(file)-1], "no start": file[100:], "a flipped bit": flipped,
		"text": []byte("hello\n"), "another archive": zipped(t, map[string]string{"a": "b"}),
		"a newer format": manifest(`"format":1`, `"format":2`), "a newer schema": manifest(`"schema":`, `"schema":99`),
		"another table": manifest(`"name":"sites"`, `"name":"pg_authid"`),
	} {
		if err := restore(t, damaged, empty, true); fault.CodeOf(err) != fault.CodeInvalid {
			t.Errorf("%s: %v", name, err)
		}
	}
	if tables := empty.Count(t, `SELECT count(*) FROM pg_tables WHERE schemaname = 'public'`); tables > 0 {
		t.Errorf("the empty database has %d tables", tables)
	}

	// These show only once the load is under way.
	for name, edit := range map[string]func(string) string{
		"a lost row": func(rows string) string { return rows[strings.Index(rows, "\n")+1:] },
		"a bad row":  func(rows string) string { return "visitor-1-id\n" + rows },
	} {
		if err := restore(t, edited("tables/events.tsv", edit), f.Database, true); fault.CodeOf(err) != fault.CodeInvalid || strings.Contains(err.Error(), "visitor") {
			t.Errorf("%s: %v", name, err)
		}
	}
	expectSameRows(t, file, f.Database)
}

func TestReplacingWithAnOlderBackupBringsNobodyBack(t *testing.T) {
	pgtest.EachEdition(t, func(t *testing.T, server pgtest.Server) {
		f, s, events := filled(t, server)
		file, erasures, visitor := write(t, f.Database), f.Erasures(t), bruteforce.VisitorID(1)
		_, err := erasures.Erase(t.Context(), s, erasure.Subject{ID: visitor})
		must(t, err)
		must(t, erasures.FinishPending(t.Context()))

		if err := restore(t, file, f.Database, false); fault.CodeOf(err) != fault.CodeConflict {
			t.Fatalf("a restore over a database in use: %v", err)
		}
		must(t, restore(t, file, f.Database, true))
		must(t, erasures.FinishPending(t.Context()))
		f.ExpectNowhere(t, visitor)
		f.RollUp(t)
		f.Check(t, s, f.LastDays(s, 3), storetest.Without(events, visitor))
	})
}

// The person had no events left when they were erased, so no visitor of theirs is suppressed.
func TestAnOlderBackupBringsNoPersonBack(t *testing.T) {
	t.Parallel()
	f, s, events := filled(t, pgtest.Plain)
	named := events[0]
	named.ID, named.VisitorID, named.ConsentTier, named.PersonID = event.NewID("named"), "named-visitor", 2, "person-7"
	f.Append(t, named)
	file, erasures := write(t, f.Database), f.Erasures(t)
	f.Exec(t, `DELETE FROM events WHERE person_id <> ''`)
	_, err := erasures.Erase(t.Context(), s, erasure.Subject{ID: named.PersonID, IsPerson: true})
	must(t, err)
	must(t, erasures.FinishPending(t.Context()))

	must(t, restore(t, file, f.Database, true))
	must(t, erasures.FinishPending(t.Context()))
	f.ExpectNowhere(t, named.VisitorID, named.PersonID)
}

func TestABackupOfAnOlderSchemaNeedsAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	old := pgtest.Plain.Empty(t)
	if _, err := backup.Write(t.Context(), old.Pool, nil, io.Discard); fault.CodeOf(err) != fault.CodeNotFound {
		t.Errorf("a backup of an empty database: %v", err)
	}
	_, err := migrations.UpTo(t.Context(), old.Pool, quiet, migrations.Latest()-1)
	must(t, err)
	old.Exec(t, `INSERT INTO secrets VALUES ('kept', 'value')`)
	file, target := write(t, old), pgtest.Apache.Empty(t)
	must(t, restore(t, file, target, false))
	if result, err := migrations.Up(t.Context(), target.Pool, quiet); err != nil || result.Applied != 1 || len(target.TablesHolding(t, "kept")) != 1 {
		t.Errorf("%+v: %v", result, err)
	}
	if err := restore(t, file, target, true); fault.CodeOf(err) != fault.CodeConflict {
		t.Errorf("a restore into a newer schema: %v", err)
	}
}
