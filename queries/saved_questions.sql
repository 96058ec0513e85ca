-- name: SavedList :many
SELECT * FROM saved_questions WHERE site_id = @site_id AND kind = @kind;

-- name: SavedGet :one
SELECT * FROM saved_questions WHERE id = @id AND site_id = @site_id AND kind = @kind;

-- name: SavedNames :many
SELECT name FROM saved_questions WHERE site_id = @site_id AND kind = @kind AND id <> @except_id;

-- name: SavedLock :one
-- Locks its site too, as SiteLockBySlug does.
SELECT q.* FROM sites s JOIN saved_questions q ON q.site_id = s.id
WHERE q.id = @id AND q.kind = @kind AND s.deleted_at IS NULL
FOR NO KEY UPDATE;

-- name: SavedCreate :one
INSERT INTO saved_questions (site_id, kind, name, definition) VALUES (@site_id, @kind, @name, @definition) RETURNING *;

-- name: SavedUpdate :one
UPDATE saved_questions SET name = @name, definition = @definition WHERE id = @id RETURNING *;

-- name: SavedDelete :exec
DELETE FROM saved_questions WHERE id = @id;
