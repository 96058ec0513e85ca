-- name: ImportInsert :one
INSERT INTO imports (site_id, format, file_name, state, bytes) VALUES (@site_id, @format, @file_name, @state, @bytes) RETURNING *;

-- name: ImportGet :one
SELECT * FROM imports WHERE id = @id;

-- name: ImportGetForUpdate :one
SELECT * FROM imports WHERE id = @id FOR UPDATE;

-- name: ImportList :many
SELECT * FROM imports WHERE site_id = @site_id ORDER BY id DESC;

-- name: ImportListUnsettled :many
-- Those that somebody should be working on, and uploads that have not been finished or taken in time.
SELECT * FROM imports WHERE state IN ('RUNNING', 'UNDOING') OR (state IN ('UPLOADING', 'WAITING') AND created_at < @waiting_before)
ORDER BY id;

-- name: ImportCountPending :one
SELECT count(*) FROM imports WHERE site_id = @site_id AND state IN ('UPLOADING', 'WAITING');

-- name: ImportIsOfLiveSite :one
SELECT EXISTS (SELECT FROM imports i JOIN sites s ON s.id = i.site_id WHERE i.id = @id AND s.deleted_at IS NULL);

-- name: ImportSetState :exec
UPDATE imports SET state = @state, progress = 0 WHERE id = @id;

-- name: ImportSetProgress :exec
UPDATE imports SET progress = @progress WHERE id = @id AND state IN ('UPLOADING', 'RUNNING');

-- name: ImportFinish :exec
UPDATE imports SET state = @state, failure = @failure, summary = @summary, progress = 1 WHERE id = @id;

-- name: ImportDelete :exec
DELETE FROM imports WHERE id = @id;

-- name: ImportDeleteData :exec
WITH uploads AS (DELETE FROM import_uploads u WHERE u.import_id = @id)
DELETE FROM imported_totals t WHERE t.site_id = @site_id AND t.import_id = @id;

-- name: ImportCopy :exec
INSERT INTO imports (id, site_id, created_at, format, event_days, event_visitors, file_name, state)
VALUES (@id, @site_id, @created_at, @format, @event_days, @event_visitors, '', 'DONE');

-- name: ImportListDone :many
SELECT i.id, i.site_id, i.created_at, i.format, i.event_days, i.event_visitors FROM imports i JOIN sites s ON s.id = i.site_id
WHERE @site_id::int IN (0, i.site_id) AND i.state = 'DONE' AND s.deleted_at IS NULL
ORDER BY i.id;

-- name: ImportUploadPut :exec
INSERT INTO import_uploads (import_id, site_id, piece, data) VALUES (@import_id, @site_id, @piece, @data) ON CONFLICT DO NOTHING;

-- name: ImportUploadCount :one
SELECT count(*) FROM import_uploads WHERE import_id = @import_id;

-- name: ImportUploadTake :one
DELETE FROM import_uploads WHERE import_id = @import_id AND piece = @piece RETURNING data;

-- name: ImportedTotalInsert :copyfrom
INSERT INTO imported_totals (import_id, site_id, day, part, dimension, names, ends, data) VALUES ($1, $2, $3, $4, $5, $6, $7, $8);

-- name: ImportedTotalListHeld :many
-- Every part of a day has the same columns.
SELECT t.dimension, t.day, t.names, i.format FROM imported_totals t JOIN imports i ON i.id = t.import_id
WHERE t.site_id = @site_id AND t.part <= 1;

-- name: ImportedTotalListOfImport :many
SELECT day, part, dimension, names, ends, data FROM imported_totals WHERE site_id = @site_id AND import_id = @import_id;

-- name: ImportedTotalList :many
SELECT day, names, ends, data FROM imported_totals
WHERE site_id = @site_id AND dimension = @dimension AND part = ANY (@parts::smallint[]) AND day BETWEEN @from_day AND @to_day;

-- name: ImportedTotalListDays :many
-- Every imported day has the totals named (summed).
SELECT t.day, (SELECT i.format FROM imports i WHERE i.id = t.import_id)::text AS format FROM imported_totals t
WHERE t.site_id = @site_id AND t.dimension = '(summed)' AND t.part = 0 AND t.day BETWEEN @from_day AND @to_day;

-- name: ImportedTotalFirstDay :one
SELECT day FROM imported_totals WHERE site_id = @site_id AND dimension = '(summed)' AND part = 0 ORDER BY day LIMIT 1;

-- name: SiteListOwnDays :many
-- The days on which Dogear itself counted a visitor.
SELECT d.day, d.visitors FROM content_days d
WHERE d.scope_id = (SELECT s.id FROM content_scopes s WHERE s.site_id = @site_id AND s.kind = 'site' AND s.name = '')
    AND d.visitors > 0 AND d.day BETWEEN @from_day AND @to_day;
