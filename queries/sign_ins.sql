-- name: SignInCreate :execrows
-- Only if the password that was checked is still the user's. The update waits for a
-- change of password that is under way, and makes a later one wait and see this row.
WITH signed AS (
    UPDATE users u SET last_sign_in_at = @now::timestamptz WHERE u.id = @user_id AND u.password_hash = @password_hash RETURNING u.id
)
INSERT INTO sign_ins (digest, user_id, expires_at) SELECT @digest::bytea, id, @expires_at::timestamptz FROM signed;

-- name: SignInGetUser :one
SELECT u.* FROM sign_ins s JOIN users u ON u.id = s.user_id WHERE s.digest = @digest AND s.expires_at > @now;

-- name: SignInDelete :exec
DELETE FROM sign_ins WHERE digest = @digest;

-- name: SignInDeleteByUser :exec
DELETE FROM sign_ins WHERE user_id = @user_id;

-- name: SignInExpire :exec
WITH attempts AS (DELETE FROM password_attempts a WHERE a.resets_at <= @now::timestamptz),
links AS (DELETE FROM first_admin_links l WHERE l.expires_at <= @now::timestamptz),
invitations AS (DELETE FROM user_links i WHERE i.expires_at <= @now::timestamptz)
DELETE FROM sign_ins s WHERE s.expires_at <= @now::timestamptz;

-- name: PasswordAttemptCount :one
-- Finds no row, and counts nothing, once the counter has reached its limit.
INSERT INTO password_attempts AS a (counter, attempts, resets_at) VALUES (@counter, 1, @resets_at)
ON CONFLICT (counter) DO UPDATE SET
    attempts = CASE WHEN a.resets_at <= @now::timestamptz THEN 1 ELSE a.attempts + 1 END,
    resets_at = CASE WHEN a.resets_at <= @now::timestamptz THEN excluded.resets_at ELSE a.resets_at END
WHERE a.resets_at <= @now::timestamptz OR a.attempts < @max_attempts::int
RETURNING attempts;

-- name: PasswordAttemptResetTime :one
SELECT resets_at FROM password_attempts WHERE counter = @counter;

-- name: PasswordAttemptRefund :exec
UPDATE password_attempts SET attempts = attempts - 1 WHERE counter = @counter AND attempts > 0;

-- name: PasswordAttemptClear :exec
-- Every counter whose name starts with prefix.
DELETE FROM password_attempts WHERE substring(counter FROM 1 FOR length(@prefix::bytea)) = @prefix::bytea;
