-- name: HistoryScopeSums :many
-- The figures of a range's frozen days. A visitor's return counts against them on any day of the range, frozen or not.
-- With no names it is of every scope of the kind.
SELECT s.name, d.views, d.shares, d.downloads, d.cta_clicks, d.outbound_clicks, d.conversions, d.engaged,
    (d.visitors - r.visitors)::bigint AS visitors, (d.reads25 - r.reads25)::bigint AS reads25, (d.reads50 - r.reads50)::bigint AS reads50,
    (d.reads75 - r.reads75)::bigint AS reads75, (d.reads100 - r.reads100)::bigint AS reads100
FROM content_scopes s, LATERAL (
    SELECT count(*) AS days, sum(views)::bigint AS views, sum(shares)::bigint AS shares, sum(downloads)::bigint AS downloads,
        sum(cta_clicks)::bigint AS cta_clicks, sum(outbound_clicks)::bigint AS outbound_clicks, sum(conversions)::bigint AS conversions,
        sum(visitors) AS visitors, sum(reads25) AS reads25, sum(reads50) AS reads50, sum(reads75) AS reads75, sum(reads100) AS reads100,
        string_agg(engaged, ''::bytea)::bytea AS engaged
    FROM content_days c WHERE c.scope_id = s.id AND c.day BETWEEN @from_day AND @last_frozen
) d, LATERAL (
    SELECT coalesce(sum(visitors), 0) AS visitors, coalesce(sum(reads25), 0) AS reads25, coalesce(sum(reads50), 0) AS reads50,
        coalesce(sum(reads75), 0) AS reads75, coalesce(sum(reads100), 0) AS reads100
    FROM content_returns c WHERE c.scope_id = s.id AND c.previous_day BETWEEN @from_day AND @last_frozen AND c.day <= @to_day
) r
WHERE s.site_id = (SELECT @site_id::int) AND s.kind = @kind AND d.days > 0
    AND (@names::text[] IS NULL OR s.name = ANY (@names::text[])) AND (@content_type::text = '' OR s.content_type = @content_type);

-- name: HistoryCrawlerSums :many
SELECT path, bot_kind, bot_name, bot_purpose, sum(hits)::bigint AS hits FROM crawler_days
WHERE site_id = @site_id AND day BETWEEN @from_day AND @to_day AND (@path::text = '' OR path = @path)
GROUP BY path, bot_kind, bot_name, bot_purpose;

-- name: CrawlerDayInsert :copyfrom
INSERT INTO crawler_days (site_id, day, hits, path, bot_kind, bot_name, bot_purpose)
VALUES (@site_id, @day, @hits, @path, @bot_kind, @bot_name, @bot_purpose);

-- name: PageFactListOldPaths :many
SELECT DISTINCT path FROM page_facts WHERE site_id = @site_id AND ts < @horizon_at;

-- name: PageFactExpireUnused :exec
-- As PageFactExpire, for a site whose retained events are elsewhere.
WITH deleted AS (DELETE FROM page_facts f WHERE f.site_id = @site_id AND f.ts < @horizon_at AND f.path IN (SELECT unnest(@unused::text[])))
UPDATE page_facts f SET visitor_id = ''
WHERE f.site_id = @site_id AND f.ts < @horizon_at AND f.visitor_id <> '' AND f.path NOT IN (SELECT unnest(@unused::text[]));
