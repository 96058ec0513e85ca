-- name: DailySaltCreate :exec
INSERT INTO daily_salts (site_id, ends_at, made_at) VALUES (@site_id, @ends_at, @made_at) ON CONFLICT DO NOTHING;

-- name: DailySaltGet :one
SELECT sha256(s.half || base.half)::bytea AS salt, s.made_at
FROM daily_salts s, daily_salt_base base
WHERE s.site_id = @site_id AND s.ends_at = @ends_at AND s.half IS NOT NULL;

-- name: DailySaltBlankEnded :one
-- Says whether any row is blank, now or from before.
WITH blanked AS (
    UPDATE daily_salts s SET half = NULL WHERE s.ends_at <= @now AND s.half IS NOT NULL RETURNING 1
)
SELECT (EXISTS (SELECT FROM blanked) OR EXISTS (SELECT FROM daily_salts WHERE half IS NULL))::bool;

-- name: DailySessionList :many
SELECT known.first_at, known.last_at, known.site_id, known.visitor_id, known.session_id
FROM (SELECT unnest(@site_id::int[]) AS site_id, unnest(@visitor_id::text[]) AS visitor_id) v, LATERAL (
    SELECT k.first_at, k.last_at, k.site_id, k.visitor_id, k.session_id FROM daily_sessions k
    WHERE k.site_id = v.site_id AND k.visitor_id = v.visitor_id
    ORDER BY k.first_at
) known;

-- name: DailySessionSet :exec
INSERT INTO daily_sessions (site_id, visitor_id, session_id, first_at, last_at)
SELECT unnest(@site_id::int[]), unnest(@visitor_id::text[]), unnest(@session_id::text[]),
    unnest(@first_at::timestamptz[]), unnest(@last_at::timestamptz[])
ON CONFLICT (site_id, visitor_id, session_id) DO UPDATE
SET first_at = least(daily_sessions.first_at, excluded.first_at), last_at = greatest(daily_sessions.last_at, excluded.last_at);

-- name: DailySessionDeleteOfVisitors :exec
DELETE FROM daily_sessions WHERE site_id = @site_id AND visitor_id = ANY (@visitor_ids::text[]);

-- name: DailySessionExpire :exec
DELETE FROM daily_sessions WHERE last_at < @cutoff;

-- name: DailyPinListAlike :many
-- The pins of the ids from low to high.
SELECT alike.site_id, alike.id, alike.ts
FROM (SELECT unnest(@site_id::int[]) AS site_id, unnest(@low::uuid[]) AS low, unnest(@high::uuid[]) AS high) sent, LATERAL (
    SELECT pin.site_id, pin.id, pin.ts FROM event_pins pin WHERE pin.site_id = sent.site_id AND pin.id BETWEEN sent.low AND sent.high
    OFFSET 0
) alike;

-- name: DailyEventListAlike :many
-- The ids from low to high that are stored at each time.
SELECT alike.site_id, alike.id
FROM (
    SELECT unnest(@site_id::int[]) AS site_id, unnest(@ts::timestamptz[]) AS ts, unnest(@low::uuid[]) AS low, unnest(@high::uuid[]) AS high
) sent, LATERAL (
    SELECT e.site_id, e.id FROM events e
    WHERE e.ts = sent.ts AND e.site_id + 0 = sent.site_id AND e.id BETWEEN sent.low AND sent.high
        AND e.ts BETWEEN @earliest::timestamptz AND @latest::timestamptz
    OFFSET 0
) alike;
