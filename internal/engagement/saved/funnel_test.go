package saved_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/fault"
)

func TestAFunnelsLifeBesideASegmentOfItsName(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	funnels, namesake := saved.NewFunnels(f.Pool), f.create(t, f.blog, "Buyers")
	steps := []explore.Step{{Name: new("Read"), Where: pages("/a")}, {Where: pages("/pricing")}}
	made, err := funnels.Create(ctx, f.blog, &saved.Funnel{Header: saved.Header{Name: "Buyers"}, Steps: steps, WindowHours: 168})
	must(t, err)
	_, err = funnels.Update(ctx, made.ID, anySite, saved.FunnelChange{WindowHours: new(24)}.Apply)
	must(t, err)

	for want, change := range map[string]saved.FunnelChange{
		"name: must":        {Name: new("")},
		"steps: must":       {Steps: steps[:1]},
		"steps[1].where[0]": {Steps: []explore.Step{steps[0], {Where: pages()}}},
		"windowHours: must": {WindowHours: new(0)},
	} {
		if _, err := funnels.Update(ctx, made.ID, anySite, change.Apply); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	for _, err := range []error{funnels.Delete(ctx, namesake.ID, anySite), f.Delete(ctx, made.ID, anySite)} {
		if fault.CodeOf(err) != fault.CodeNotFound {
			t.Errorf("an id of the other kind: %v", err)
		}
	}
	listed, err := funnels.List(ctx, f.blog)
	if diff := cmp.Diff([]*saved.Funnel{{Header: made.Header, Steps: steps, WindowHours: 24}}, listed); err != nil || diff != "" {
		t.Error(err, diff)
	}

	must(t, funnels.Delete(ctx, made.ID, anySite))
	if listed, err = funnels.List(ctx, f.blog); err != nil || len(listed) > 0 {
		t.Errorf("after the delete: %v, %v", listed, err)
	}
	expectList(t, f.Segments, f.blog, namesake)
}
