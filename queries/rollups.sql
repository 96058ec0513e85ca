-- name: RollupPendingSites :many
SELECT s.id FROM sites s
LEFT JOIN rollup_states state ON state.site_id = s.id
WHERE s.deleted_at IS NULL AND (
    (SELECT max(m.ts) FROM rollup_marks m WHERE m.site_id = s.id) IS NOT NULL
    OR state.revision <> s.revision OR state.rebuild_before IS NOT NULL
);

-- name: RollupListSitesToRefold :many
SELECT s.id FROM sites s JOIN rollup_states state ON state.site_id = s.id
WHERE s.deleted_at IS NULL AND state.fold_version <> @fold_version;

-- name: RollupAge :one
SELECT coalesce(extract(epoch FROM now() - min(marked_at)), 0)::float8 FROM rollup_marks
WHERE site_id IN (SELECT id FROM sites WHERE deleted_at IS NULL);

-- name: RollupIsBehind :one
SELECT EXISTS (SELECT FROM rollup_marks WHERE site_id = @site_id AND marked_at < now() - interval '5 minutes');

-- name: RollupMarkClaimNewest :many
-- A limit that the planner cannot see has it read the index in order, also when it takes a large backlog for a small one.
DELETE FROM rollup_marks
WHERE ctid = ANY (ARRAY(
    SELECT m.ctid FROM rollup_marks m WHERE m.site_id = @site_id AND m.ts >= (SELECT @since::timestamptz)
    ORDER BY m.ts DESC, m.visitor_id DESC LIMIT (SELECT @most::int)
))
RETURNING visitor_id, ts, marked_at;

-- name: RollupMarkClaimOldest :many
-- Of those that are due. For the limit, see RollupMarkClaimNewest.
DELETE FROM rollup_marks
WHERE ctid = ANY (ARRAY(
    SELECT m.ctid FROM rollup_marks m WHERE m.site_id = @site_id AND (m.marked_at <= @due_at OR m.ts = @rebuild_at)
    ORDER BY m.ts, m.visitor_id LIMIT (SELECT @most::int)
))
RETURNING visitor_id, ts, marked_at;

-- name: RollupMarkPutBack :exec
INSERT INTO rollup_marks (site_id, marked_at, visitor_id, ts)
SELECT @site_id::int, @marked_at::timestamptz, unnest(@visitor_ids::text[]), unnest(@times::timestamptz[]);

-- name: RollupMarkExistsDue :one
SELECT EXISTS (SELECT FROM rollup_marks WHERE site_id = @site_id AND marked_at <= @due_at);

-- name: RollupMarkExistsAt :one
SELECT EXISTS (SELECT FROM rollup_marks WHERE site_id = @site_id AND ts = @ts);

-- name: RollupDueTime :one
-- Whatever was committed before this statement began was marked by this time.
SELECT now()::timestamptz;

-- name: RollupMarkDay :exec
INSERT INTO rollup_marks (site_id, visitor_id, ts)
SELECT DISTINCT p.site_id, p.visitor_id, @start_at::timestamptz FROM session_pages p WHERE p.site_id = @site_id AND p.day = @day;

-- name: RollupStateGet :one
SELECT * FROM rollup_states WHERE site_id = @site_id;

-- name: RollupStateSave :exec
INSERT INTO rollup_states (site_id, revision, rebuild_before, frozen_before, fold_version, fold_only, folded_from, next_visitor)
VALUES (@site_id, @revision, @rebuild_before, @frozen_before, @fold_version, @fold_only, @folded_from, @next_visitor)
ON CONFLICT (site_id) DO UPDATE SET
    revision = excluded.revision, rebuild_before = excluded.rebuild_before, frozen_before = excluded.frozen_before,
    fold_version = excluded.fold_version, fold_only = excluded.fold_only, folded_from = excluded.folded_from,
    next_visitor = excluded.next_visitor;

-- name: EventsAnalyze :exec
ANALYZE events (ts, site_id, visitor_id, is_bot, type), share_events, rollup_marks;

-- name: EventsListNeverAnalyzed :many
-- The table of events, or its chunks, as quoted names.
SELECT c.oid::regclass::text FROM pg_catalog.pg_class c
WHERE c.oid = ANY (ARRAY(SELECT inhrelid FROM pg_catalog.pg_inherits WHERE inhparent = 'events'::regclass) || 'events'::regclass::oid)
    AND CASE WHEN c.reltuples < 0 THEN pg_relation_size(c.oid) END > @least_bytes::bigint;

-- name: RollupsAnalyze :exec
ANALYZE session_pages, content_scopes, content_days, content_returns, arrival_days, label_days, crawler_days, visitor_numbers;

-- name: RollupMarksShrink :exec
-- Gives back the space of a bulk load's marks. Autovacuum is told not to, since that takes a lock that beacons would wait for.
VACUUM (TRUNCATE) rollup_marks;

-- name: RollupsDistrustSettings :exec
-- No site has revision 0, so each is counted again under the settings that it then has.
UPDATE rollup_states SET revision = 0;
