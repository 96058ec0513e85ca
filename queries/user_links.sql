-- name: UserLinkCreate :exec
INSERT INTO user_links (digest, user_id, from_command, expires_at) VALUES (@digest, @user_id, @from_command, @expires_at);

-- name: UserLinkGetUser :one
SELECT u.* FROM user_links l JOIN users u ON u.id = l.user_id
WHERE l.digest = @digest AND l.expires_at > @now AND (l.from_command OR @passwords::bool);

-- name: UserLinkDeleteByUser :exec
DELETE FROM user_links WHERE user_id = @user_id;
