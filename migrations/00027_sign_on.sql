-- +goose Up

-- From here on, a user who has no password has an empty password_hash.

-- Who a user is to an OpenID provider.
CREATE TABLE user_identities (
    issuer  text COLLATE "C" NOT NULL,
    subject text COLLATE "C" NOT NULL,
    user_id integer NOT NULL REFERENCES users ON DELETE CASCADE,
    PRIMARY KEY (issuer, subject),
    UNIQUE (user_id, issuer)
);

-- Invitations and password resets. digest is the SHA-256 of a random secret that is stored nowhere.
CREATE TABLE user_links (
    digest       bytea PRIMARY KEY,
    user_id      integer NOT NULL REFERENCES users ON DELETE CASCADE,
    -- Made at the command line, and so good even while passwords are off.
    from_command boolean NOT NULL,
    expires_at   timestamptz NOT NULL
);
CREATE INDEX user_links_user ON user_links (user_id);
