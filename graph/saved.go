package graph

import (
	"context"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/engagement/saved"
	"github.com/dogear/dogear/internal/workspace/site"
)

func (r siteResolver) Segments(ctx context.Context, s *site.Site) ([]*saved.Segment, error) {
	return r.SavedSegments.List(ctx, s)
}

func (r mutationResolver) CreateSegment(ctx context.Context, input gql.CreateSegmentInput) (*saved.Segment, error) {
	s, err := r.editorSite(ctx, input.Site)
	if err != nil {
		return nil, err
	}
	return r.SavedSegments.Create(ctx, s, &saved.Segment{Header: saved.Header{Name: input.Name}, Where: conditions(input.Where)})
}

func (r mutationResolver) UpdateSegment(ctx context.Context, id string, input saved.SegmentChange) (*saved.Segment, error) {
	return asEditor(ctx, func(mayEdit site.Allowed) (*saved.Segment, error) {
		return r.SavedSegments.Update(ctx, id, mayEdit, input.Apply)
	})
}

func (r mutationResolver) DeleteSegment(ctx context.Context, id string) (bool, error) {
	return asEditor(ctx, func(mayEdit site.Allowed) (bool, error) {
		return true, r.SavedSegments.Delete(ctx, id, mayEdit)
	})
}

func (r siteResolver) Funnels(ctx context.Context, s *site.Site) ([]*saved.Funnel, error) {
	return r.SavedFunnels.List(ctx, s)
}

func (r mutationResolver) CreateFunnel(ctx context.Context, input gql.CreateFunnelInput) (*saved.Funnel, error) {
	s, err := r.editorSite(ctx, input.Site)
	if err != nil {
		return nil, err
	}
	draft := &saved.Funnel{Header: saved.Header{Name: input.Name}, WindowHours: input.WindowHours}
	for _, step := range input.Steps {
		draft.Steps = append(draft.Steps, *step)
	}
	return r.SavedFunnels.Create(ctx, s, draft)
}

func (r mutationResolver) UpdateFunnel(ctx context.Context, id string, input saved.FunnelChange) (*saved.Funnel, error) {
	return asEditor(ctx, func(mayEdit site.Allowed) (*saved.Funnel, error) {
		return r.SavedFunnels.Update(ctx, id, mayEdit, input.Apply)
	})
}

func (r mutationResolver) DeleteFunnel(ctx context.Context, id string) (bool, error) {
	return asEditor(ctx, func(mayEdit site.Allowed) (bool, error) {
		return true, r.SavedFunnels.Delete(ctx, id, mayEdit)
	})
}
