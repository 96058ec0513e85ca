-- name: SubscriptionCreate :one
INSERT INTO subscriptions (site_id, segment_id, kind, channel, target, key, memory, created_at)
VALUES (@site_id, @segment_id, @kind, @channel, @target, @key, @memory, @created_at)
RETURNING *;

-- name: SubscriptionList :many
SELECT sqlc.embed(s), (SELECT count(*) FROM outbox o WHERE o.subscription_id = s.id) AS waiting
FROM subscriptions s WHERE s.site_id = @site_id ORDER BY s.id;

-- name: SubscriptionListActive :many
SELECT * FROM subscriptions WHERE unsubscribed_at IS NULL ORDER BY site_id, id;

-- name: SubscriptionGet :one
SELECT s.* FROM subscriptions s JOIN sites t ON t.id = s.site_id WHERE s.id = @id AND t.deleted_at IS NULL;

-- name: SubscriptionGetByKey :one
SELECT sqlc.embed(s), t.slug FROM subscriptions s JOIN sites t ON t.id = s.site_id
WHERE s.key = @key AND s.channel = 'EMAIL' AND t.deleted_at IS NULL;

-- name: SubscriptionRemember :execrows
-- Only if no other node has got there first.
UPDATE subscriptions SET memory = @new_memory WHERE id = @id AND memory = @old_memory::jsonb AND unsubscribed_at IS NULL;

-- name: SubscriptionLock :one
-- Whoever holds this lock is the one sender of the subscription's messages.
SELECT id FROM subscriptions WHERE id = @id AND unsubscribed_at IS NULL FOR NO KEY UPDATE SKIP LOCKED;

-- name: SubscriptionNoteTry :exec
UPDATE subscriptions SET last_tried_at = @now::timestamptz, last_problem = @problem WHERE id = @id;

-- name: SubscriptionEnd :exec
UPDATE subscriptions SET unsubscribed_at = coalesce(unsubscribed_at, @now::timestamptz) WHERE id = @id;

-- name: SubscriptionDelete :exec
DELETE FROM subscriptions WHERE id = @id;

-- name: OutboxAdd :exec
INSERT INTO outbox (subscription_id, occasion, content, next_try_at, give_up_at)
VALUES (@subscription_id, @occasion, @content, @next_try_at, @give_up_at)
ON CONFLICT DO NOTHING;

-- name: OutboxListDue :many
-- First tries come first, so that a receiver which hangs holds up no other for long.
SELECT sqlc.embed(o), sqlc.embed(s) FROM outbox o JOIN subscriptions s ON s.id = o.subscription_id JOIN sites t ON t.id = s.site_id
WHERE o.next_try_at <= @now AND (s.channel = 'EMAIL') = @by_mail::bool AND s.unsubscribed_at IS NULL AND t.deleted_at IS NULL
ORDER BY o.attempts, o.id LIMIT 1000;

-- name: OutboxIsUntouched :one
SELECT EXISTS (SELECT FROM outbox WHERE id = @id AND attempts = @attempts);

-- name: OutboxPutOff :exec
UPDATE outbox SET attempts = attempts + 1, next_try_at = @next_try_at WHERE id = @id;

-- name: OutboxDelete :exec
DELETE FROM outbox WHERE id = @id;

-- name: OutboxDeleteBySubscription :exec
DELETE FROM outbox WHERE subscription_id = @subscription_id;

-- name: OutboxBoundLock :exec
-- Frees the lock of a sender whose host has gone without closing its connection.
SELECT set_config('idle_in_transaction_session_timeout', '60s', true);
