-- name: SharedLinkCreate :one
INSERT INTO shared_links (site_id, page, digest, name, conditions, password_hash, frame_origins, created_at, expires_at)
VALUES (@site_id, @page, @digest, @name, @conditions, @password_hash, @frame_origins, @created_at, @expires_at)
RETURNING *;

-- name: SharedLinkCount :one
SELECT count(*) FROM shared_links WHERE site_id = @site_id;

-- name: SharedLinkList :many
SELECT * FROM shared_links WHERE site_id = @site_id ORDER BY id DESC;

-- name: SharedLinkGetOpen :one
SELECT l.* FROM shared_links l JOIN sites s ON s.id = l.site_id
WHERE l.digest = @digest AND s.deleted_at IS NULL AND (l.expires_at IS NULL OR l.expires_at > @now::timestamptz);

-- name: SharedLinkFrameOrigins :one
SELECT frame_origins FROM shared_links WHERE page = @page;

-- name: SharedLinkMarkUsed :exec
UPDATE shared_links SET last_used_at = @now::timestamptz WHERE id = @id;

-- name: SharedLinkDelete :execrows
DELETE FROM shared_links WHERE id = @id;
