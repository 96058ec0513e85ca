-- name: SiteStoreList :many
-- With no site_ids, of all sites.
SELECT * FROM site_stores WHERE @site_ids::int[] IS NULL OR site_id = ANY (@site_ids::int[]) ORDER BY site_id;

-- name: SiteStoreSave :exec
INSERT INTO site_stores (site_id, home, other) VALUES (@site_id, @home, @other)
ON CONFLICT (site_id) DO UPDATE SET home = excluded.home, other = excluded.other;

-- name: SiteStoreListInClickHouse :many
-- The slugs of the sites that have anything there.
SELECT s.slug FROM site_stores p JOIN sites s ON s.id = p.site_id WHERE (p.home, p.other) <> ('postgres', 'empty') ORDER BY s.slug;

-- name: EventPinList :many
SELECT pin.site_id, pin.id, pin.ts
FROM (SELECT unnest(@site_ids::int[]) AS site_id, unnest(@ids::uuid[]) AS id) e
JOIN event_pins pin ON pin.site_id = e.site_id AND pin.id = e.id;

-- name: EventPinDelete :exec
DELETE FROM event_pins WHERE site_id = (SELECT @site_id::int) AND id = ANY (@ids::uuid[]);

-- name: EventDigestByQuarterHour :many
-- The checksum is the sum of the first four bytes of each id.
SELECT date_bin('15 minutes', ts, 'epoch')::timestamptz AS start_at, count(*) AS events,
    sum(('x' || left(id::text, 8))::bit(32)::bigint)::bigint AS checksum
FROM events WHERE site_id = @site_id AND ts >= @start_at AND ts < @end_at
GROUP BY 1
ORDER BY 1;

-- name: SiteDeleteRetained :exec
-- All that a site's events from the horizon on gave, but for the rollups that FrozenDaysDelete takes.
WITH shares AS (DELETE FROM share_events t WHERE t.site_id = @site_id),
marks AS (DELETE FROM rollup_marks t WHERE t.site_id = @site_id),
pages AS (DELETE FROM session_pages t WHERE t.site_id = @site_id),
numbers AS (DELETE FROM visitor_numbers t WHERE t.site_id = @site_id),
parts AS (DELETE FROM day_parts t WHERE t.site_id = @site_id),
facts AS (DELETE FROM page_facts t WHERE t.site_id = @site_id AND t.ts >= @horizon_at)
UPDATE content_scopes s SET title = DEFAULT, title_at = DEFAULT, title_event_id = DEFAULT WHERE s.site_id = @site_id AND s.title_at >= @horizon_at;

-- name: ScopeDeleteUnvisited :exec
DELETE FROM content_scopes s WHERE s.site_id = @site_id AND (SELECT true FROM content_days d WHERE d.scope_id = s.id LIMIT 1) IS NULL;
