-- name: ClickHouseStateGet :one
SELECT coalesce(max(epoch), 0)::bigint AS epoch, coalesce(max(planned_through), 'epoch')::timestamptz AS planned_through,
    clock_timestamp()::timestamptz AS now
FROM clickhouse_state;

-- name: ClickHouseEpochRaise :one
INSERT INTO clickhouse_state AS s (epoch) VALUES (greatest(@at_least::bigint, 1))
ON CONFLICT (only_row) DO UPDATE SET epoch = greatest(excluded.epoch, s.epoch + 1) RETURNING epoch;

-- name: ClickHousePlannedSave :exec
INSERT INTO clickhouse_state (planned_through) VALUES (@planned_through)
ON CONFLICT (only_row) DO UPDATE SET planned_through = excluded.planned_through;

-- name: ClickHouseSiteList :many
SELECT * FROM clickhouse_sites ORDER BY site_id;

-- name: ClickHouseSiteSave :exec
INSERT INTO clickhouse_sites (site_id, revision, fold_version) VALUES (@site_id, @revision, @fold_version)
ON CONFLICT (site_id) DO UPDATE SET revision = excluded.revision, fold_version = excluded.fold_version;

-- name: ClickHouseSiteDelete :exec
-- With a site_id of 0, all of them.
WITH steps AS (DELETE FROM fold_steps s WHERE @site_id::int IN (0, s.site_id))
DELETE FROM clickhouse_sites c WHERE @site_id::int IN (0, c.site_id);

-- name: ClickHouseSiteIsRebuilding :one
SELECT (EXISTS (SELECT FROM clickhouse_sites c WHERE c.site_id = @site_id AND (c.revision < @revision OR c.fold_version <> @fold_version))
    OR EXISTS (SELECT FROM fold_steps s WHERE s.site_id = @site_id AND s.rebuild))::bool;

-- name: FoldStepInsert :copyfrom
INSERT INTO fold_steps (site_id, from_day, to_day, share, shares, since, until, events, rebuild)
VALUES (@site_id, @from_day, @to_day, @share, @shares, @since, @until, @events, @rebuild);

-- name: FoldStepListSites :many
SELECT DISTINCT site_id FROM fold_steps ORDER BY site_id;

-- name: FoldStepListNext :many
-- New events come before a rebuild, and the latest days first, so that neither that nor an import keeps live traffic waiting.
SELECT * FROM fold_steps WHERE site_id = @site_id AND planned_at <= @due_at
ORDER BY rebuild, to_day DESC, id
LIMIT 200;

-- name: FoldStepTake :many
DELETE FROM fold_steps WHERE id = ANY (@ids::bigint[]) RETURNING *;

-- name: FoldStepDeleteRebuild :exec
-- It leaves those that are under way, since it would wait for them.
DELETE FROM fold_steps WHERE id IN (SELECT s.id FROM fold_steps s WHERE s.site_id = @site_id AND s.rebuild FOR UPDATE SKIP LOCKED);

-- name: FoldStepAge :one
-- With a site_id of 0, of all sites.
SELECT coalesce(extract(epoch FROM now() - min(planned_at)), 0)::float8 FROM fold_steps WHERE NOT rebuild AND @site_id::int IN (0, site_id);
