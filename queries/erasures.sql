-- name: ErasureCreate :one
INSERT INTO erasures (site_id, kind, sealed_person) VALUES (@site_id, @kind, @sealed_person) RETURNING id;

-- name: ErasureAddVisitors :exec
WITH added AS (
    INSERT INTO erasure_visitors (erasure_id, visitor_hash, sealed_id)
    SELECT @id::bigint, unnest(@visitor_hashes::bytea[]), unnest(@sealed_ids::bytea[])
    ON CONFLICT DO NOTHING
    RETURNING 1
)
UPDATE erasures SET visitors = visitors + (SELECT count(*) FROM added) WHERE id = @id::bigint;

-- name: ErasureAddPerson :exec
-- A row with no id only tells SuppressionListSettled that this erasure takes the hash to the mirror.
INSERT INTO erasure_visitors (erasure_id, visitor_hash, sealed_id) VALUES (@id, @person_hash, '');

-- name: ErasureVisitorList :many
SELECT sealed_id FROM erasure_visitors WHERE erasure_id = @id AND sealed_id <> '';

-- name: ErasureGet :one
SELECT sqlc.embed(e), sqlc.embed(s) FROM erasures e JOIN sites s ON s.id = e.site_id WHERE e.id = @id;

-- name: ErasureList :many
SELECT sqlc.embed(e), s.slug FROM erasures e JOIN sites s ON s.id = e.site_id
WHERE s.deleted_at IS NULL AND (@site_id::int = 0 OR e.site_id = @site_id)
ORDER BY e.id DESC
LIMIT @max_rows::int;

-- name: ErasureListPending :many
SELECT id FROM erasures WHERE completed_at IS NULL ORDER BY id;

-- name: ErasureListUndeleted :many
SELECT * FROM erasures WHERE site_id = @site_id AND id <> @other_than AND completed_at IS NULL AND primary_done_at IS NULL
ORDER BY id
LIMIT @max_rows::int;

-- name: ErasureNoteRows :exec
-- Noted before the delete, and never lowered, so that a retry keeps the receipt right.
UPDATE erasures SET primary_rows = greatest(primary_rows, @primary_rows), mirror_rows = greatest(mirror_rows, @mirror_rows)
WHERE id = @id;

-- name: ErasureSetPrimaryDone :exec
UPDATE erasures SET primary_done_at = now() WHERE id = @id;

-- name: ErasureComplete :exec
WITH forgotten AS (DELETE FROM erasure_visitors WHERE erasure_id = @id)
UPDATE erasures e SET completed_at = now(), sealed_person = NULL WHERE e.id = @id AND completed_at IS NULL;

-- name: ErasureListReturnsCancelled :many
SELECT v.visitor_hash FROM erasure_visitors v JOIN erasures e ON e.id = v.erasure_id WHERE e.site_id = @site_id AND v.returns_cancelled;

-- name: ErasureSetReturnsCancelled :exec
UPDATE erasure_visitors v SET returns_cancelled = true FROM erasures e
WHERE e.id = v.erasure_id AND e.site_id = @site_id AND v.visitor_hash = ANY (@visitor_hashes::bytea[]);
