-- name: SiteListUnpurged :many
SELECT id FROM sites WHERE deleted_at IS NOT NULL AND purged_at IS NULL AND mode <> 'APP';

-- name: EventFirstTime :one
SELECT ts FROM events WHERE site_id = @site_id AND ts >= @since ORDER BY ts LIMIT 1;

-- name: EventDeleteBetween :exec
DELETE FROM events WHERE site_id = @site_id AND ts >= @start_at AND ts < @end_at;

-- name: SitePurge :exec
-- Everything but the raw events, which go first and a day at a time.
WITH pins AS (DELETE FROM event_pins t WHERE t.site_id = @site_id),
spam AS (DELETE FROM spam_sessions t WHERE t.site_id = @site_id),
daily AS (DELETE FROM daily_sessions t WHERE t.site_id = @site_id),
salts AS (UPDATE daily_salts t SET half = NULL WHERE t.site_id = @site_id),
shares AS (DELETE FROM share_events t WHERE t.site_id = @site_id),
suppressed AS (DELETE FROM suppressions t WHERE t.site_id = @site_id),
erased AS (DELETE FROM erasures t WHERE t.site_id = @site_id),
copies AS (DELETE FROM frozen_copies t WHERE t.site_id = @site_id),
marks AS (DELETE FROM rollup_marks t WHERE t.site_id = @site_id),
states AS (DELETE FROM rollup_states t WHERE t.site_id = @site_id),
scopes AS (DELETE FROM content_scopes t WHERE t.site_id = @site_id),
pages AS (DELETE FROM session_pages t WHERE t.site_id = @site_id),
days AS (DELETE FROM content_days t WHERE t.site_id = @site_id),
returned AS (DELETE FROM content_returns t WHERE t.site_id = @site_id),
arrivals AS (DELETE FROM arrival_days t WHERE t.site_id = @site_id),
labels AS (DELETE FROM label_days t WHERE t.site_id = @site_id),
numbers AS (DELETE FROM visitor_numbers t WHERE t.site_id = @site_id),
parts AS (DELETE FROM day_parts t WHERE t.site_id = @site_id),
facts AS (DELETE FROM page_facts t WHERE t.site_id = @site_id),
totals AS (DELETE FROM day_totals t WHERE t.site_id = @site_id),
imported AS (DELETE FROM imported_totals t WHERE t.site_id = @site_id),
uploads AS (DELETE FROM import_uploads t WHERE t.site_id = @site_id),
records AS (DELETE FROM imports t WHERE t.site_id = @site_id),
links AS (DELETE FROM tracked_links t WHERE t.site_id = @site_id),
shared AS (DELETE FROM shared_links t WHERE t.site_id = @site_id),
subscribed AS (DELETE FROM subscriptions t WHERE t.site_id = @site_id),
saved AS (DELETE FROM saved_questions t WHERE t.site_id = @site_id),
named AS (DELETE FROM event_names t WHERE t.site_id = @site_id),
refused AS (DELETE FROM refusals t WHERE t.site_id = @site_id),
placed AS (DELETE FROM site_stores t WHERE t.site_id = @site_id),
crawlers AS (DELETE FROM crawler_days t WHERE t.site_id = @site_id)
UPDATE sites s SET purged_at = now() WHERE s.id = @site_id;

-- name: AllowLargeDeletes :exec
-- TimescaleDB otherwise stops a delete that unpacks over 100,000 compressed rows.
-- Where the setting does not exist, it is an unused name.
SELECT set_config('timescaledb.max_tuples_decompressed_per_dml_transaction', '0', true);
