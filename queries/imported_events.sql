-- name: ImportSetEventDays :exec
UPDATE imports i SET event_days = @days::date[], event_visitors = @visitors::bigint[]
WHERE i.id = @id;

-- name: ImportListEventDays :many
SELECT unnest(event_days)::date FROM imports WHERE site_id = @site_id AND state = 'DONE';

-- name: ImportListInForce :many
-- Those of some imports whose events are to stay.
SELECT id FROM imports WHERE site_id = @site_id AND id = ANY (@ids::bigint[]) AND state IN ('RUNNING', 'DONE');

-- name: ImportedEventListVisitors :many
SELECT DISTINCT visitor_id FROM events
WHERE site_id = @site_id AND ts >= @start_at AND ts < @end_at AND import_id = @import_id::bigint;

-- name: ImportedEventDelete :one
-- Also deletes their copies, and has the mirror compare their minutes. It returns whether any was a bot's.
WITH deleted AS (
    DELETE FROM events e
    WHERE e.site_id = @site_id AND e.visitor_id = ANY (@visitor_ids::text[]) AND e.ts >= @start_at AND e.ts < @end_at
        AND e.import_id = @import_id::bigint
    RETURNING e.ts, e.id, e.is_bot
), copies AS (
    DELETE FROM share_events s
    WHERE s.site_id = @site_id AND s.ts >= @start_at AND s.ts < @end_at AND (s.ts, s.id) IN (SELECT ts, id FROM deleted)
), owed AS (
    INSERT INTO mirror_debts (site_id, first_at, last_at)
    SELECT @site_id, min(ts), max(ts) FROM deleted
    WHERE EXISTS (SELECT FROM mirror_state)
    GROUP BY date_bin('1 hour', ts, 'epoch')
)
SELECT coalesce(bool_or(is_bot), false)::bool FROM deleted;

-- name: ImportedVisitorListRemaining :many
-- Those of some visitors who have events. One stays if any is not of the import, or not before a time.
SELECT visitor_id, bool_or(ts >= @before_at::timestamptz OR import_id IS DISTINCT FROM @import_id::bigint)::bool AS stays
FROM events
WHERE site_id = (SELECT @site_id::int) AND visitor_id = ANY (@visitor_ids::text[])
GROUP BY visitor_id;

-- name: ImportedFrozenDayDelete :many
-- Deletes a frozen day's figures of people, unless it has more visitors than an import gave it. It returns their scopes.
WITH whole AS MATERIALIZED (
    SELECT FROM content_days d JOIN content_scopes s ON s.id = d.scope_id
    WHERE s.site_id = @site_id AND s.kind = 'site' AND s.name = '' AND d.day = @day AND d.visitors <= @visitors::bigint
), days AS (
    DELETE FROM content_days d WHERE d.site_id = @site_id AND d.day = @day AND EXISTS (SELECT FROM whole) RETURNING d.scope_id
), returned AS (
    DELETE FROM content_returns r WHERE r.scope_id IN (SELECT scope_id FROM days) AND @day IN (r.day, r.previous_day)
), arrivals AS (
    DELETE FROM arrival_days a WHERE a.scope_id IN (SELECT scope_id FROM days) AND a.day = @day
), labels AS (
    DELETE FROM label_days l WHERE l.scope_id IN (SELECT scope_id FROM days) AND l.day = @day
), totals AS (
    DELETE FROM day_totals t WHERE t.site_id = @site_id AND t.day = @day AND EXISTS (SELECT FROM whole)
), pages AS (
    DELETE FROM session_pages p WHERE p.site_id = @site_id AND p.day = @day AND EXISTS (SELECT FROM whole)
)
SELECT s.id FROM days JOIN content_scopes s ON s.id = days.scope_id WHERE s.kind = 'page';

-- name: ImportedVisitorForget :exec
-- For visitors who have no event left.
WITH marks AS (DELETE FROM rollup_marks m WHERE m.site_id = @site_id::int AND m.visitor_id = ANY (@visitor_ids::text[]))
DELETE FROM visitor_numbers n WHERE n.site_id = (SELECT @site_id::int) AND n.visitor_id = ANY (@visitor_ids::text[]);
