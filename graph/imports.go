package graph

import (
	"context"
	"strconv"

	"github.com/dogear/dogear/graph/gql"
	"github.com/dogear/dogear/internal/engagement/explore"
	"github.com/dogear/dogear/internal/engagement/history"
	"github.com/dogear/dogear/internal/fault"
	"github.com/dogear/dogear/internal/listing"
	"github.com/dogear/dogear/internal/workspace/site"
)

// ImportServices are the services behind other products' history.
type ImportServices struct {
	History *history.Service
	// ImportedDays asks the primary, so that an import shows at once.
	ImportedDays func(context.Context, *site.Site) (*explore.Imported, error)
}

func (queryResolver) ImportFormats(context.Context) ([]*history.Format, error) {
	return history.Formats, nil
}

func (r queryResolver) Imports(ctx context.Context, slug string, first int) ([]*history.Import, error) {
	s, err := r.adminSite(ctx, slug)
	if err != nil {
		return nil, err
	}
	imports, err := r.History.List(ctx, s)
	if err == nil {
		err = listing.CheckFirst(first)
	}
	if err != nil {
		return nil, err
	}
	return imports[:min(first, len(imports))], nil
}

func (r mutationResolver) StartImport(ctx context.Context, input gql.StartImportInput) (*history.Import, error) {
	s, err := r.adminSite(ctx, input.Site)
	if err != nil {
		return nil, err
	}
	return r.History.StartUpload(ctx, s, history.Upload{Format: input.Format, FileName: input.FileName, Bytes: input.Bytes})
}

func (r mutationResolver) UndoImport(ctx context.Context, slug, id string) (bool, error) {
	s, err := r.adminSite(ctx, slug)
	if err != nil {
		return false, err
	}
	number, err := strconv.ParseInt(id, 10, 64)
	if err != nil {
		return false, fault.NotFound("site %s has no import %.40q", s.Slug, id)
	}
	_, err = r.History.Undo(ctx, s, number)
	return true, err
}

func (r siteResolver) Imported(ctx context.Context, s *site.Site) (*explore.Imported, error) {
	return r.ImportedDays(ctx, s)
}

func (r siteResolver) ImportedEvents(ctx context.Context, s *site.Site) (*explore.Imported, error) {
	return r.History.EventDays(ctx, s)
}

type importedDaysResolver struct{}

func (root) ImportedDays() gql.ImportedDaysResolver { return importedDaysResolver{} }

func (importedDaysResolver) Products(_ context.Context, days *explore.Imported) (products []string, _ error) {
	for _, format := range days.Formats {
		products = append(products, history.ProductOf(format))
	}
	return products, nil
}

type importResolver struct{}

func (root) Import() gql.ImportResolver { return importResolver{} }

func (importResolver) ID(_ context.Context, im *history.Import) (string, error) {
	return strconv.FormatInt(im.ID, 10), nil
}
