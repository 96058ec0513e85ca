-- name: ExpireWorkingRows :one
-- Takes a bounded bite of each table that holds a visitor's ids, and says if it was a full one.
-- A new mirror's stand-ins (page 0) stay for their day, since their sessions' events may be yet to come.
WITH pages AS (
    DELETE FROM session_pages WHERE ctid = ANY (ARRAY(
        SELECT p.ctid FROM session_pages p WHERE p.site_id = @site_id AND p.day < @horizon
            AND (p.page_id <> 0 OR p.day + 1 < @horizon) LIMIT @max_rows::int
    )) RETURNING 1
), shares AS (
    DELETE FROM share_events WHERE ctid = ANY (ARRAY(
        SELECT s.ctid FROM share_events s WHERE s.site_id = @site_id AND s.ts < @horizon_at LIMIT @max_rows::int
    )) RETURNING 1
), links AS (
    DELETE FROM tracked_links l WHERE l.site_id = @site_id AND l.created_at < @horizon_at
), marks AS (
    DELETE FROM rollup_marks m WHERE m.site_id = @site_id AND m.ts < @horizon_at
)
SELECT (greatest((SELECT count(*) FROM pages), (SELECT count(*) FROM shares)) = @max_rows::int)::bool;

-- name: ExpirePins :exec
DELETE FROM event_pins WHERE ts < @cutoff;

-- name: RetentionDays :one
-- Sites differ only if a mirror has given one back to a restored primary.
SELECT coalesce((SELECT max(retention_days) FROM sites WHERE deleted_at IS NULL), (SELECT days FROM retention), 90)::int;

-- name: RetentionSave :exec
INSERT INTO retention (days) VALUES (@days) ON CONFLICT (only_row) DO UPDATE SET days = excluded.days;

-- name: SiteLockAll :exec
LOCK TABLE sites IN SHARE ROW EXCLUSIVE MODE;

-- name: SiteSetRetention :exec
UPDATE sites SET retention_days = @retention_days, earliest_horizon = @earliest_horizon WHERE id = @id;

-- name: PageDeleteLone :exec
-- Of a day's pages after the busiest, those that no other day has seen. They have no returns. The order is that of day totals.
WITH lone AS MATERIALIZED (
    SELECT rest.id FROM (
        SELECT d.scope_id AS id
        FROM content_days d, LATERAL (SELECT s.name FROM content_scopes s WHERE s.id = d.scope_id AND s.kind = 'page' LIMIT 1) page
        WHERE d.site_id = @site_id AND d.day = @day
        ORDER BY d.visitors DESC, d.views DESC, page.name COLLATE "C"
        OFFSET @busiest::int
    ) rest
    WHERE (SELECT true FROM content_days o WHERE o.scope_id = rest.id AND o.day <> @day LIMIT 1) IS NULL
), days AS (
    DELETE FROM content_days WHERE scope_id = ANY (ARRAY(SELECT id FROM lone))
), arrivals AS (
    DELETE FROM arrival_days WHERE scope_id = ANY (ARRAY(SELECT id FROM lone))
), labels AS (
    DELETE FROM label_days WHERE scope_id = ANY (ARRAY(SELECT id FROM lone))
)
DELETE FROM content_scopes WHERE id = ANY (ARRAY(SELECT id FROM lone));
