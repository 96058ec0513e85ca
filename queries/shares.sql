-- name: ShareEventListSince :many
-- The share visits, or all the others.
SELECT ts, id, type::text AS type, visitor_id, share_token, parent_share_token, path, target
FROM share_events WHERE site_id = @site_id AND ts >= @since AND (type = 'share_visit') = @visits::bool;

-- name: ShareEventListForConversions :many
-- The share events that the chains of these form submits depend on, with the visits last. A visitor
-- leads to the tokens that they landed on, and a token to whoever shared it and to the
-- parent that they named. Each name is followed once, so a cycle ends. The offsets keep each
-- step at one probe of the index by visitor or token, whatever the statistics say.
WITH RECURSIVE wanted (is_token, name) AS (
    SELECT false, c.visitor_id FROM share_events c
    WHERE c.site_id = (SELECT @site_id::int) AND c.type = 'form_submit'
        AND c.ts = ANY (@submit_times::timestamptz[]) AND c.id = ANY (@submit_ids::uuid[])
    UNION
    SELECT further.is_token, further.name
    FROM wanted, LATERAL (
        SELECT true AS is_token, v.share_token COLLATE "C" AS name, v.ts, v.type FROM share_events v
        WHERE NOT wanted.is_token AND v.site_id = (SELECT @site_id::int) AND v.visitor_id = wanted.name
        UNION ALL
        SELECT unnest(ARRAY[false, true]), unnest(ARRAY[s.visitor_id, s.parent_share_token]), s.ts, s.type FROM share_events s
        WHERE wanted.is_token AND s.site_id = (SELECT @site_id::int) AND s.share_token COLLATE "C" = wanted.name AND s.type = 'share'
        OFFSET 0
    ) further
    WHERE further.ts >= @since::timestamptz AND further.type::text = CASE WHEN wanted.is_token THEN 'share' ELSE 'share_visit' END
)
SELECT e.ts, e.id, e.type::text AS type, e.visitor_id, e.share_token, e.parent_share_token, e.path, e.target
FROM wanted, LATERAL (
    SELECT v.* FROM share_events v
    WHERE NOT wanted.is_token AND v.site_id = (SELECT @site_id::int) AND v.visitor_id = wanted.name
    UNION ALL
    SELECT s.* FROM share_events s
    WHERE wanted.is_token AND s.site_id = (SELECT @site_id::int) AND s.share_token COLLATE "C" = wanted.name AND s.type = 'share'
    OFFSET 0
) e
WHERE e.ts >= @since::timestamptz AND (e.type = 'share') = wanted.is_token
ORDER BY e.type = 'share_visit';
