package saved_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/ops/backup"
	"github.com/dogear/dogear/internal/testkit/pgtest"
	"github.com/dogear/dogear/internal/testkit/storetest"
	"github.com/dogear/dogear/internal/workspace/site"
)

var must = storetest.Must

func pages(paths ...string) []explore.Condition {
	return []explore.Condition{{Dimension: "PAGE", Op: explore.Is, Values: paths, Scope: explore.EventScope}}
}

var finishers = []explore.Condition{
	{Dimension: "READ", Op: explore.Is, Values: []string{"finished"}, Scope: explore.VisitorScope, And: pages(`/"é"\`, "")},
}

func segment(name string, where []explore.Condition) *saved.Segment {
	return &saved.Segment{Header: saved.Header{Name: name}, Where: where}
}

type fixture struct {
	*storetest.Fixture
	*saved.Segments
	blog *site.Site
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	f := storetest.New(t, pgtest.Plain)
	return fixture{f, saved.NewSegments(f.Pool), f.Site(t, "blog", "UTC")}
}

func (f fixture) create(t *testing.T, s *site.Site, name string) *saved.Segment {
	t.Helper()
	created, err := f.Create(t.Context(), s, segment(name, finishers))
	must(t, err)
	return created
}

func expectList(t *testing.T, r *saved.Segments, s *site.Site, want ...*saved.Segment) {
	t.Helper()
	got, err := r.List(t.Context(), s)
	must(t, err)
	if diff := cmp.Diff(append([]*saved.Segment{}, want...), got); diff != "" {
		t.Error(diff)
	}
}

func TestASegmentsLife(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	zebra, apple := f.create(t, f.blog, " Zebra "), f.create(t, f.blog, "apple")
	f.create(t, f.Site(t, "other", "UTC"), "apple")
	expectList(t, f.Segments, f.blog, apple, &saved.Segment{Header: saved.Header{ID: zebra.ID, Name: "Zebra"}, Where: finishers})

	_, err := f.Update(ctx, apple.ID, anySite, saved.SegmentChange{Where: pages("/b")}.Apply)
	must(t, err)
	_, err = f.Update(ctx, apple.ID, anySite, saved.SegmentChange{Name: new("Apple")}.Apply)
	must(t, err)
	must(t, f.Delete(ctx, zebra.ID, anySite))
	expectList(t, f.Segments, f.blog, &saved.Segment{Header: saved.Header{ID: apple.ID, Name: "Apple"}, Where: pages("/b")})

	for _, id := range []string{zebra.ID, "x", "99999999999"} {
		_, err := f.Update(ctx, id, anySite, saved.SegmentChange{}.Apply)
		if deleteErr := f.Delete(ctx, id, anySite); fault.CodeOf(err) != fault.CodeNotFound || fault.CodeOf(deleteErr) != fault.CodeNotFound {
			t.Errorf("the id %s: %v, %v", id, err, deleteErr)
		}
	}
}

func TestABadSegmentIsRefusedAndChangesNothing(t *testing.T) {
	f := newFixture(t)
	taken, own := f.create(t, f.blog, "Élan"), f.create(t, f.blog, "own")
	for _, c := range []struct {
		name  string
		where []explore.Condition
		want  string
	}{
		{" ", finishers, "name: must"},
		{"a\x00b", finishers, "name: must"},
		{strings.Repeat("é", saved.MaxNameLength+1), finishers, "name: must"},
		{"éLAN", pages("/b"), "name: the site already"},
		{"new", []explore.Condition{}, "where: a segment needs"},
		{"new", pages(), "where[0].values"},
		{"new", pages("a\x00b"), "where[0].values"},
		{"new", pages(slices.Repeat([]string{strings.Repeat("x", 2000)}, 9)...), "where: over the limit"},
	} {
		_, createErr := f.Create(t.Context(), f.blog, segment(c.name, c.where))
		_, updateErr := f.Update(t.Context(), own.ID, anySite, saved.SegmentChange{Name: &c.name, Where: c.where}.Apply)
		for _, err := range []error{createErr, updateErr} {
			if fault.CodeOf(err) == "" || !strings.HasPrefix(err.Error(), c.want) {
				t.Errorf("%.20q: %v, want %s", c.name, err, c.want)
			}
		}
	}
	expectList(t, f.Segments, f.blog, own, taken)
}

func TestConcurrentSavesKeepToTheLimitAndToOneName(t *testing.T) {
	f := newFixture(t)
	race := func(name func(int) string) {
		var wg sync.WaitGroup
		for i := range 8 {
			wg.Go(func() {
				if _, err := f.Create(t.Context(), f.blog, segment(name(i), finishers)); err != nil && fault.CodeOf(err) != fault.CodeConflict {
					t.Error(err)
				}
			})
		}
		wg.Wait()
	}
	race(func(i int) string { return []string{"same", "Same", "SAME"}[i%3] })
	if count := f.Count(t, `SELECT count(*) FROM saved_questions`); count != 1 {
		t.Fatalf("%d segments have one name", count)
	}
	f.Exec(t, `INSERT INTO saved_questions (site_id, kind, name, definition) SELECT $1, 'segment', n, '{}' FROM generate_series(4, $2) n`,
		f.blog.ID, saved.MaxPerSite)
	race(func(i int) string { return fmt.Sprint("racer ", i) })
	all, err := f.List(t.Context(), f.blog)
	if err != nil || len(all) != saved.MaxPerSite {
		t.Fatalf("%d segments: %v", len(all), err)
	}
	_, err = f.Update(t.Context(), all[0].ID, anySite, saved.SegmentChange{Name: new("renamed when full"), Where: finishers}.Apply)
	must(t, err)
}

func TestSegmentsAreInABackupAndGoWithTheirSite(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	other := f.Site(t, "other", "UTC")
	first, kept := f.create(t, f.blog, "saved"), f.create(t, other, "kept")

	var file bytes.Buffer
	_, err := backup.Write(ctx, f.Pool, nil, &file)
	must(t, err)
	opened, err := backup.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	must(t, err)
	into := pgtest.Plain.Empty(t)
	must(t, opened.Restore(ctx, into.Pool, false))
	restored := saved.NewSegments(into.Pool)
	next, err := restored.Create(ctx, f.blog, segment("then", finishers))
	must(t, err)
	expectList(t, restored, f.blog, first, next)

	must(t, f.Sites.Delete(ctx, f.blog.Slug))
	successor := f.Site(t, f.blog.Slug, "UTC")
	_, createErr := f.Create(ctx, f.blog, segment("late", finishers))
	_, updateErr := f.Update(ctx, first.ID, anySite, saved.SegmentChange{}.Apply)
	if fault.CodeOf(createErr) != fault.CodeNotFound || fault.CodeOf(updateErr) != fault.CodeNotFound {
		t.Errorf("on a deleted site: %v, %v", createErr, updateErr)
	}
	must(t, f.Store.PurgeDeletedSites(ctx))
	expectList(t, f.Segments, f.blog)
	expectList(t, f.Segments, successor)
	expectList(t, f.Segments, other, kept)
}

func anySite(int32) bool { return true }
