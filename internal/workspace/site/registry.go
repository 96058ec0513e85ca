package site

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/dogear/dogear/db"
	"github.com/dogear/dogear/internal/calendar"
	"github.com/dogear/dogear/internal/fault"
)

// Registry reads and changes the sites table.
type Registry struct {
	pool     *pgxpool.Pool
	creators map[Mode]Creator
	// always follow every creation.
	always []Step
}

// NewRegistry returns the registry of the primary database.
func NewRegistry(pool *pgxpool.Pool) *Registry {
	return &Registry{pool: pool, creators: map[Mode]Creator{}}
}

// Step is further work that commits or fails together with a change to a site.
type Step func(ctx context.Context, tx *db.Tx, s *Site) error

// AfterCreate adds a step to the creation of every site. It is called before any other method.
func (r *Registry) AfterCreate(step Step) { r.always = append(r.always, step) }

// Create adds a site.
func (r *Registry) Create(ctx context.Context, slug string, mode Mode, settings Settings, steps ...Step) (*Site, error) {
	if err := checkIdentity(slug, mode); err != nil {
		return nil, err
	}
	s, err := normalise(settings, Settings{}, mode)
	if err != nil {
		return nil, err
	}
	rules, options, err := s.jsonColumns()
	if err != nil {
		return nil, err
	}
	var created *Site
	steps = slices.Concat(steps, r.always)
	err = db.Write(ctx, r.pool, func(tx *db.Tx) error {
		created, err = FromRow(tx.SiteCreate(ctx, db.SiteCreateParams{
			Slug: slug, Mode: string(mode), Origins: s.Origins, TimeZone: s.TimeZone, ContentRules: rules,
			HighIntentTypes: s.HighIntentTypes, DarkSocialDepth: int32(s.DarkSocialDepth),
			DropOptedOut: s.DropOptedOut, ExcludedNetworks: s.ExcludedNetworks, CookieName: s.CookieName, IsDemo: s.IsDemo,
			Goals: s.Goals, CollectBrowser: &s.CollectBrowser, CollectOs: &s.CollectOS,
			CollectLanguage: &s.CollectLanguage, CollectRegion: &s.CollectRegion, Options: options,
		}))
		if db.IsDuplicate(err) {
			return fault.Conflict("slug: there is already a site %q", slug)
		}
		for i := 0; err == nil && i < len(steps); i++ {
			err = steps[i](ctx, tx, created)
		}
		return err
	})
	return created, err
}

// Update lets change edit a site's settings, and stores them if they are valid.
func (r *Registry) Update(ctx context.Context, slug string, change func(*Settings)) (*Site, error) {
	return r.UpdateExpecting(ctx, slug, func(*Settings) {}, change)
}

// UpdateExpecting is Update for a caller who read the settings some time ago. expected
// writes those that they read. If one has changed since, the fault is a conflict.
func (r *Registry) UpdateExpecting(ctx context.Context, slug string, expected, change func(*Settings)) (*Site, error) {
	var updated *Site
	err := r.change(ctx, slug, func(tx *db.Tx, old *Site) error {
		read, s := old.Settings, old.Settings
		expected(&read)
		change(&s)
		s, err := normalise(s, old.Settings, old.Mode)
		if err != nil {
			return err
		}
		if err := checkUnchanged(read, old.Settings, s); err != nil {
			return err
		}
		if s.TimeZone != old.TimeZone {
			if err := checkZoneIsFree(ctx, tx, old); err != nil {
				return err
			}
		}
		revision := old.Revision
		if !countsAlike(old.Settings, s) {
			revision++
		}
		rules, options, err := s.jsonColumns()
		if err != nil {
			return err
		}
		updated, err = FromRow(tx.SiteUpdate(ctx, db.SiteUpdateParams{
			ID: old.ID, Origins: s.Origins, TimeZone: s.TimeZone, ContentRules: rules,
			HighIntentTypes: s.HighIntentTypes, DarkSocialDepth: int32(s.DarkSocialDepth),
			DropOptedOut: s.DropOptedOut, ExcludedNetworks: s.ExcludedNetworks, CookieName: s.CookieName, Revision: revision,
			Goals: s.Goals, CollectBrowser: &s.CollectBrowser, CollectOs: &s.CollectOS,
			CollectLanguage: &s.CollectLanguage, CollectRegion: &s.CollectRegion, Options: options,
		}))
		return err
	})
	return updated, err
}

// ChangeGoalRules replaces the GoalRules of the site of that id with what change returns.
func (r *Registry) ChangeGoalRules(ctx context.Context, id int32, change func(*Site) (string, error)) (changed *Site, err error) {
	err = db.Write(ctx, r.pool, func(tx *db.Tx) error {
		if changed, err = FromRow(tx.SiteLock(ctx, id)); db.IsMissing(err) {
			return fault.NotFound("there is no such site")
		} else if err != nil {
			return err
		}
		if changed.GoalRules, err = change(changed); err != nil {
			return err
		}
		return tx.SiteSetGoalRules(ctx, []byte(changed.GoalRules), id)
	})
	return changed, err
}

// checkZoneIsFree holds the rollup lock, so that a first event that arrives
// meanwhile is counted only once the new zone is in force.
func checkZoneIsFree(ctx context.Context, tx *db.Tx, s *Site) error {
	if err := tx.Lock(ctx, db.RollupLock(s.ID)); err != nil {
		return err
	}
	hasEvents, err := tx.SiteHasEvents(ctx, s.ID)
	if err == nil && hasEvents {
		err = fault.Conflict("timeZone: fixed once a site has events; to change it, export them and import them into a new site")
	}
	return err
}

// Delete removes a site. Once it returns, no node stores another event for it;
// a job then deletes its data.
func (r *Registry) Delete(ctx context.Context, slug string) error {
	return r.change(ctx, slug, func(tx *db.Tx, s *Site) error {
		if err := tx.Lock(ctx, db.WritersLock); err != nil {
			return err
		}
		return tx.SiteMarkDeleted(ctx, s.ID)
	})
}

func (r *Registry) change(ctx context.Context, slug string, fn func(*db.Tx, *Site) error) error {
	return db.Write(ctx, r.pool, func(tx *db.Tx) error {
		s, err := bySlug(ctx, slug, tx.SiteLockBySlug)
		if err != nil {
			return err
		}
		return fn(tx, s)
	})
}

// Lock holds the site's row until tx ends, so that nothing is added to a site whose purge has begun.
func (s *Site) Lock(ctx context.Context, tx *db.Tx) error {
	_, err := tx.SiteLock(ctx, s.ID)
	if db.IsMissing(err) {
		return NotFound(s.Slug)
	}
	return err
}

// Allowed reports whether a caller may change what belongs to a site.
type Allowed func(siteID int32) bool

// Get returns the site with that slug, or a fault of code NotFound.
func (r *Registry) Get(ctx context.Context, slug string) (*Site, error) {
	return bySlug(ctx, slug, db.New(r.pool).SiteGetBySlug)
}

func bySlug(ctx context.Context, slug string, query func(context.Context, string) (db.Site, error)) (*Site, error) {
	if !slugSyntax.MatchString(slug) {
		return nil, NotFound(slug)
	}
	s, err := FromRow(query(ctx, slug))
	if db.IsMissing(err) {
		return nil, NotFound(slug)
	}
	return s, err
}

// NotFound is the fault for a slug that names no site that the caller may see.
func NotFound(slug string) error { return fault.NotFound("there is no site %.70q", slug) }

// List returns every site, by slug.
func (r *Registry) List(ctx context.Context) ([]*Site, error) {
	rows, err := db.New(r.pool).SiteList(ctx)
	sites := make([]*Site, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		sites[i], err = FromRow(rows[i], nil)
	}
	if err != nil {
		return nil, fmt.Errorf("list sites: %w", err)
	}
	return sites, nil
}

func (s *Settings) jsonColumns() (rules, options []byte, err error) {
	if rules, err = json.Marshal(s.ContentRules); err == nil {
		options, err = json.Marshal(s.Options)
	}
	return rules, options, err
}

// FromRow turns the result of a query for one site into a Site.
func FromRow(row db.Site, err error) (*Site, error) {
	if err != nil {
		return nil, err
	}
	s := &Site{
		ID: row.ID, Slug: row.Slug, Mode: Mode(row.Mode), Revision: row.Revision, CreatedAt: row.CreatedAt, Deleted: row.DeletedAt != nil,
		GoalRules: string(row.GoalRules), Retention: calendar.Retention{Period: int(row.RetentionDays), EarliestHorizon: row.EarliestHorizon},
		Settings: Settings{
			Origins: row.Origins, TimeZone: row.TimeZone, HighIntentTypes: row.HighIntentTypes,
			DarkSocialDepth: int(row.DarkSocialDepth), DropOptedOut: row.DropOptedOut,
			ExcludedNetworks: row.ExcludedNetworks, CookieName: row.CookieName, IsDemo: row.IsDemo, Goals: row.Goals,
			CollectBrowser: row.CollectBrowser, CollectOS: row.CollectOs,
			CollectLanguage: row.CollectLanguage, CollectRegion: row.CollectRegion, Options: optionsOfOldSites(),
		},
	}
	if err := errors.Join(json.Unmarshal(row.ContentRules, &s.ContentRules), json.Unmarshal(row.Options, &s.Options)); err != nil {
		return nil, fmt.Errorf("site %s: settings: %w", row.Slug, err)
	}
	s.Zone, err = calendar.LoadZone(row.TimeZone)
	return s, err
}
