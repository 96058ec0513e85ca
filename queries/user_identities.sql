-- name: UserIdentityGetUser :one
SELECT u.* FROM user_identities i JOIN users u ON u.id = i.user_id WHERE i.issuer = @issuer AND i.subject = @subject;

-- name: UserIdentityCreate :exec
INSERT INTO user_identities (issuer, subject, user_id) VALUES (@issuer, @subject, @user_id);

-- name: UserIdentityExists :one
SELECT EXISTS (SELECT FROM user_identities WHERE user_id = @user_id);
