-- name: SiteCreate :one
INSERT INTO sites (
    slug, mode, origins, time_zone, content_rules, high_intent_types, dark_social_depth,
    drop_opted_out, excluded_networks, cookie_name, is_demo, goals,
    collect_browser, collect_os, collect_language, collect_region, options, retention_days
) VALUES (
    @slug, @mode, @origins, @time_zone, @content_rules, @high_intent_types, @dark_social_depth,
    @drop_opted_out, @excluded_networks, @cookie_name, @is_demo, @goals,
    coalesce(sqlc.narg(collect_browser)::bool, true), coalesce(sqlc.narg(collect_os)::bool, true),
    coalesce(sqlc.narg(collect_language)::bool, true), coalesce(sqlc.narg(collect_region)::bool, false),
    coalesce(sqlc.narg(options)::jsonb, '{}'), coalesce((SELECT days FROM retention), 90)
)
RETURNING *;

-- name: SiteList :many
SELECT * FROM sites WHERE deleted_at IS NULL ORDER BY slug COLLATE "C";

-- name: SiteGet :one
SELECT * FROM sites WHERE id = @id;

-- name: SiteGetBySlug :one
SELECT * FROM sites WHERE slug = @slug AND deleted_at IS NULL;

-- name: SiteLockBySlug :one
SELECT * FROM sites WHERE slug = @slug AND deleted_at IS NULL FOR NO KEY UPDATE;

-- name: SiteLock :one
SELECT * FROM sites WHERE id = @id AND deleted_at IS NULL FOR NO KEY UPDATE;

-- name: SiteSetGoalRules :exec
UPDATE sites SET goal_rules = @goal_rules WHERE id = @id;

-- name: SiteUpdate :one
UPDATE sites SET
    origins = @origins, time_zone = @time_zone, content_rules = @content_rules,
    high_intent_types = @high_intent_types, dark_social_depth = @dark_social_depth,
    drop_opted_out = @drop_opted_out, excluded_networks = @excluded_networks,
    cookie_name = @cookie_name, goals = @goals, revision = @revision,
    collect_browser = coalesce(sqlc.narg(collect_browser), collect_browser),
    collect_os = coalesce(sqlc.narg(collect_os), collect_os),
    collect_language = coalesce(sqlc.narg(collect_language), collect_language),
    collect_region = coalesce(sqlc.narg(collect_region), collect_region),
    options = options || coalesce(sqlc.narg(options)::jsonb, '{}')
WHERE id = @id
RETURNING *;

-- name: SiteMarkDeleted :exec
UPDATE sites SET deleted_at = now() WHERE id = @id;

-- name: SiteHasEvents :one
-- Rollups count too, since they outlive the events.
SELECT (EXISTS (SELECT FROM events e WHERE e.site_id = @id)
    OR EXISTS (SELECT FROM content_days c WHERE c.site_id = @id)
    OR EXISTS (SELECT FROM clickhouse_sites c WHERE c.site_id = @id)
    OR EXISTS (SELECT FROM crawler_days c WHERE c.site_id = @id))::bool;
