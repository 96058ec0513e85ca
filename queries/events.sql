-- name: EventInsert :one
-- Stores the events that are new, marks them for the rollup and the mirror, and copies
-- those that referral chains read. Rows go in key order, or two writers that carry the
-- same events could deadlock. Every zone's days start on a quarter hour, so a mark for
-- each quarter hour reaches every day touched, whatever the site's zone.
-- It leaves out the events of a deleted site, and those of the senders who are suppressed: see erasure.Senders.
-- An array may be empty if all its values would be. Where a column allows it, an empty value is NULL, which takes no room.
WITH suppressed AS MATERIALIZED (
    SELECT sender.site_id, sender.id, sender.position > @visitor_senders::int AS is_person
    FROM (
        SELECT unnest(@sender_site_id::int[]) AS site_id, unnest(@sender_id::text[]) AS id, unnest(@sender_hash::bytea[]) AS hash,
            generate_subscripts(@sender_site_id::int[], 1) AS position
    ) sender
    WHERE (SELECT true FROM suppressions v WHERE v.site_id = sender.site_id AND v.visitor_hash = sender.hash)
), sent AS (
    SELECT
        unnest(@ts::timestamptz[]) AS ts, unnest(@id::uuid[]) AS id, unnest(@site_id::int[]) AS site_id,
        unnest(@type::text[]) AS type, unnest(@engaged_ms::int[]) AS engaged_ms, unnest(@depth::smallint[]) AS depth,
        unnest(@consent_tier::smallint[]) AS consent_tier, unnest(@is_bot::bool[]) AS is_bot,
        unnest(@clock_skewed::bool[]) AS clock_skewed, unnest(@from_log::bool[]) AS from_log,
        unnest(@visitor_id::text[]) AS visitor_id, unnest(@session_id::text[]) AS session_id,
        unnest(@path::text[]) AS path, unnest(@title::text[]) AS title, unnest(@target::text[]) AS target,
        unnest(@referrer_host::text[]) AS referrer_host, unnest(@utm_source::text[]) AS utm_source,
        unnest(@utm_medium::text[]) AS utm_medium, unnest(@utm_campaign::text[]) AS utm_campaign,
        unnest(@utm_term::text[]) AS utm_term, unnest(@utm_content::text[]) AS utm_content,
        unnest(@click_id::text[]) AS click_id, unnest(@share_token::text[]) AS share_token,
        unnest(@parent_share_token::text[]) AS parent_share_token, unnest(@country::text[]) AS country,
        unnest(@device::text[]) AS device, unnest(@bot_kind::text[]) AS bot_kind, unnest(@bot_name::text[]) AS bot_name,
        unnest(@bot_purpose::text[]) AS bot_purpose, unnest(@person_id::text[]) AS person_id,
        unnest(@account_id::text[]) AS account_id, unnest(@words::int[]) AS words,
        unnest(@status::smallint[]) AS status, unnest(@host::text[]) AS host, unnest(@browser::text[]) AS browser,
        unnest(@os::text[]) AS os, unnest(@language::text[]) AS language, unnest(@region::text[]) AS region,
        unnest(@value_cents::bigint[]) AS value_cents, unnest(@name::text[]) AS name, unnest(@props::text[]) AS props,
        unnest(@page::text[]) AS page, unnest(@import_id::bigint[]) AS import_id
), stored AS (
    INSERT INTO events (
        ts, id, site_id, type, engaged_ms, depth, consent_tier, is_bot,
        clock_skewed, from_log, visitor_id, session_id, path, title, target, referrer_host,
        utm_source, utm_medium, utm_campaign, utm_term, utm_content, click_id, share_token,
        parent_share_token, country, device, bot_kind, bot_name, bot_purpose, person_id, account_id,
        words, status, host, browser, os, language, region, value_cents, name, props, page, import_id
    )
    SELECT
        coalesce(pin.ts, s.ts), s.id, s.site_id, s.type::event_type, s.engaged_ms, s.depth, s.consent_tier, s.is_bot IS TRUE,
        s.clock_skewed IS TRUE, s.from_log IS TRUE, s.visitor_id, s.session_id, s.path, coalesce(s.title, ''), coalesce(s.target, ''),
        coalesce(s.referrer_host, ''), coalesce(s.utm_source, ''), coalesce(s.utm_medium, ''), coalesce(s.utm_campaign, ''),
        coalesce(s.utm_term, ''), coalesce(s.utm_content, ''), coalesce(s.click_id, ''), coalesce(s.share_token, ''),
        coalesce(s.parent_share_token, ''), coalesce(s.country, ''), s.device, coalesce(s.bot_kind, ''), coalesce(s.bot_name, ''),
        coalesce(s.bot_purpose, ''), coalesce(s.person_id, ''), coalesce(s.account_id, ''),
        nullif(s.words, 0), nullif(s.status, 0), nullif(s.host, ''), nullif(s.browser, ''), nullif(s.os, ''), nullif(s.language, ''),
        nullif(s.region, ''), nullif(s.value_cents, 0), nullif(s.name, ''), nullif(s.props, ''), nullif(s.page, ''), nullif(s.import_id, 0)
    FROM sent s
    LEFT JOIN event_pins pin ON pin.site_id = s.site_id AND pin.id = s.id
    WHERE s.site_id NOT IN (SELECT id FROM sites WHERE deleted_at IS NOT NULL)
        AND (s.site_id, s.visitor_id) NOT IN (SELECT site_id, id FROM suppressed WHERE NOT is_person)
        AND (s.person_id IS NULL OR (s.site_id, s.person_id) NOT IN (SELECT site_id, id FROM suppressed WHERE is_person))
    ORDER BY 1, 2, 3
    ON CONFLICT DO NOTHING
    RETURNING ts, id, site_id, type, is_bot, visitor_id, share_token, parent_share_token, path, target,
        session_id, person_id, account_id
), marked AS (
    INSERT INTO rollup_marks (site_id, visitor_id, ts)
    SELECT DISTINCT site_id, CASE WHEN is_bot THEN '' ELSE visitor_id END, date_bin('15 minutes', ts, 'epoch')
    FROM stored
    WHERE NOT is_bot OR type = 'pageview'
), owed AS (
    INSERT INTO mirror_debts (site_id, first_at, last_at)
    SELECT site_id, min(ts), max(ts) FROM stored
    WHERE EXISTS (SELECT FROM mirror_state)
    GROUP BY site_id, date_bin('1 minute', ts, 'epoch')
), copied AS (
    INSERT INTO share_events (
        ts, id, site_id, type, visitor_id, share_token, parent_share_token, target, person_id, account_id, path, session_id
    )
    SELECT ts, id, site_id, type, visitor_id, share_token, parent_share_token, target, person_id, account_id,
        CASE type WHEN 'share_visit' THEN '' ELSE path END, CASE type WHEN 'form_submit' THEN session_id ELSE '' END
    FROM stored
    WHERE NOT is_bot AND type IN ('share', 'share_visit', 'form_submit')
    ON CONFLICT DO NOTHING
)
SELECT count(*) FROM stored;

-- name: EventPinInsert :exec
-- An event that already lies at the time its sender gave is pinned there. For the + 0, see PageDropTitlesOfLostEvents.
INSERT INTO event_pins (site_id, id, ts, session, claimed_at)
SELECT p.site_id, p.id, coalesce((
    SELECT e.ts FROM events e
    WHERE e.ts = p.sent_at AND e.site_id + 0 = p.site_id AND e.id = p.id
        AND e.ts BETWEEN @earliest_sent_at::timestamptz AND @latest_sent_at::timestamptz
), p.ts), p.session, p.claimed_at
FROM (
    SELECT unnest(@site_id::int[]) AS site_id, unnest(@id::uuid[]) AS id,
        unnest(@ts::timestamptz[]) AS ts, unnest(@sent_at::timestamptz[]) AS sent_at,
        unnest(@session::uuid[]) AS session, unnest(@claimed_at::timestamptz[]) AS claimed_at
) p
ORDER BY 1, 2, 3
ON CONFLICT DO NOTHING;

-- name: EventPinListNearest :many
-- The pins that these events have, and those of their sessions that are nearest on each side by the sender's clock.
SELECT DISTINCT pin.site_id, pin.id, pin.ts, coalesce(pin.session, e.session)::uuid AS session, pin.claimed_at
FROM (
    SELECT unnest(@site_id::int[]) AS site_id, unnest(@id::uuid[]) AS id,
        unnest(@session::uuid[]) AS session, unnest(@claimed_at::timestamptz[]) AS claimed_at
) e
CROSS JOIN LATERAL (
    (SELECT own.* FROM event_pins own WHERE own.site_id = e.site_id AND own.id = e.id)
    UNION ALL
    (SELECT b.* FROM event_pins b WHERE b.session = e.session AND b.site_id = e.site_id AND b.claimed_at <= e.claimed_at
        ORDER BY b.claimed_at DESC LIMIT 1)
    UNION ALL
    (SELECT a.* FROM event_pins a WHERE a.session = e.session AND a.site_id = e.site_id AND a.claimed_at > e.claimed_at
        ORDER BY a.claimed_at LIMIT 1)
) pin;

-- name: EventListAfter :many
-- A page of a site's events, in key order.
SELECT * FROM events
WHERE site_id = @site_id AND ts >= @after_ts::timestamptz AND ts < @end_at::timestamptz
    AND (ts > @after_ts::timestamptz OR id > @after_id::uuid)
ORDER BY ts, site_id, id
LIMIT @max_rows;

-- name: EventListForRollup :many
-- A max_rows of 0 is no limit.
SELECT ts, id, type::text AS type, engaged_ms, depth, visitor_id, session_id, path, title, target, referrer_host, utm_source,
    utm_medium, utm_campaign, utm_term, utm_content, click_id, share_token, country, device,
    coalesce(words, 0)::int AS words, coalesce(status, 0)::smallint AS status, coalesce(host, '')::text AS host,
    coalesce(browser, '')::text AS browser, coalesce(os, '')::text AS os, coalesce(language, '')::text AS language,
    coalesce(region, '')::text AS region, coalesce(value_cents, 0)::bigint AS value_cents, coalesce(name, '')::text AS name,
    coalesce(props, '')::text AS props, coalesce(page, '')::text AS page
FROM events
WHERE site_id = (SELECT @site_id::int) AND visitor_id = ANY (@visitor_ids::text[]) AND ts >= @start_at AND ts < @end_at AND NOT is_bot
LIMIT nullif(@max_rows::int, 0);

-- name: EventListFirstForRollup :many
-- The earliest of one visitor's. The offset keeps the planner from reading every visitor's events in order of time.
SELECT ts, id, type::text AS type, engaged_ms, depth, visitor_id, session_id, path, title, target, referrer_host, utm_source,
    utm_medium, utm_campaign, utm_term, utm_content, click_id, share_token, country, device,
    coalesce(words, 0)::int AS words, coalesce(status, 0)::smallint AS status, coalesce(host, '')::text AS host,
    coalesce(browser, '')::text AS browser, coalesce(os, '')::text AS os, coalesce(language, '')::text AS language,
    coalesce(region, '')::text AS region, coalesce(value_cents, 0)::bigint AS value_cents, coalesce(name, '')::text AS name,
    coalesce(props, '')::text AS props, coalesce(page, '')::text AS page
FROM (
    SELECT * FROM events e
    WHERE e.site_id = (SELECT @site_id::int) AND e.visitor_id = @visitor_id AND e.ts >= @start_at AND e.ts < @end_at AND NOT e.is_bot
    OFFSET 0
) visitor
ORDER BY ts, id
LIMIT @max_rows::int;
