-- name: LockTake :exec
SELECT pg_advisory_xact_lock(@class::int, @id::int);

-- name: LockTry :one
SELECT pg_try_advisory_xact_lock(@class::int, @id::int);

-- name: LockShareDurably :exec
SELECT pg_advisory_xact_lock_shared(@class::int, @id::int),
    CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', true) END;

-- name: LockTakeEach :exec
-- In the order given.
SELECT pg_advisory_xact_lock(@class::int, id) FROM unnest(@ids::int[]) id;

-- name: LockShare :exec
SELECT pg_advisory_xact_lock_shared(@class::int, @id::int);

-- name: LockTryShare :one
SELECT pg_try_advisory_xact_lock_shared(@class::int, @id::int);

-- name: LockTryEach :one
SELECT bool_and(pg_try_advisory_xact_lock(@class::int, id))::bool FROM unnest(@ids::int[]) id;
