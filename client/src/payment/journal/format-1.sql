-- One policy on one cluster. No row is ever read under another.
CREATE TABLE scopes (
    scope   INTEGER PRIMARY KEY,
    genesis TEXT NOT NULL,
    policy  TEXT NOT NULL,
    UNIQUE (genesis, policy)
) STRICT;

-- One row for each try at an id, with at most one live signature.
CREATE TABLE payments (
    number          INTEGER PRIMARY KEY,
    scope           INTEGER NOT NULL REFERENCES scopes,
    id              TEXT NOT NULL,
    key             BLOB NOT NULL,
    recipient       TEXT NOT NULL,
    name            TEXT NOT NULL,
    base_units      TEXT NOT NULL, -- text, since SQLite's integers are signed
    asset           TEXT NOT NULL,
    decimals        INTEGER NOT NULL,
    note            TEXT,
    -- Whether it was asked for as a second payment like an earlier one.
    again           INTEGER NOT NULL,
    -- Whether it was found to have an approval, to which it returns if it expires.
    approved        INTEGER NOT NULL DEFAULT 0,
    state           TEXT NOT NULL,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    -- Until then, a live process is thought to be working on it.
    held_until      INTEGER NOT NULL DEFAULT 0,
    -- The id is not among the policy's first so many payments, which is all there were at that slot.
    checked_through INTEGER,
    checked_slot    INTEGER,
    signature       TEXT,
    signed_bytes    BLOB,
    blockhash       TEXT,
    signed_slot     INTEGER,
    -- The transaction that paid, which another machine may have signed.
    paid_by         TEXT,
    paid_at         INTEGER,
    paid_slot       INTEGER,
    code            TEXT,
    message         TEXT,
    hint            TEXT,
    retry_at        INTEGER,
    CHECK (state != 'submitted' OR signature IS NOT NULL),
    CHECK ((state = 'paid') = (paid_at IS NOT NULL))
) STRICT;

CREATE UNIQUE INDEX one_open_or_paid_try ON payments (scope, key)
    WHERE state IN ('reserved', 'authorised', 'submitted', 'waiting', 'paid');
CREATE INDEX by_id ON payments (scope, key);
CREATE INDEX by_state ON payments (scope, state, paid_slot);
CREATE INDEX by_age ON payments (scope);

-- Ids that were taken for retries of an open payment, and that payment's key.
CREATE TABLE aliases (
    scope INTEGER NOT NULL REFERENCES scopes,
    alias BLOB NOT NULL,
    key   BLOB NOT NULL,
    PRIMARY KEY (scope, alias)
) STRICT, WITHOUT ROWID;

-- Which run of a batch file each row without an id is in, and whether that run has rows left.
CREATE TABLE runs (
    scope      INTEGER NOT NULL REFERENCES scopes,
    row        TEXT NOT NULL,
    run        INTEGER NOT NULL,
    unfinished INTEGER NOT NULL,
    PRIMARY KEY (scope, row)
) STRICT, WITHOUT ROWID;

-- The state machine. 'paid', 'refused', 'declined' and 'not_paid' are final.
CREATE TRIGGER starts_as_proposed BEFORE INSERT ON payments WHEN NEW.state != 'proposed'
BEGIN SELECT RAISE(ABORT, 'illegal transition'); END;

CREATE TRIGGER moves_legally BEFORE UPDATE ON payments WHEN NOT CASE OLD.state
    WHEN 'proposed'   THEN NEW.state IN ('reserved', 'waiting', 'refused', 'paid')
    WHEN 'reserved'   THEN NEW.state IN ('reserved', 'authorised', 'waiting', 'refused', 'declined', 'not_paid', 'paid')
    WHEN 'authorised' THEN NEW.state = 'submitted'
    WHEN 'submitted'  THEN NEW.state IN ('submitted', 'paid', 'refused', 'not_paid', 'waiting')
                           AND NEW.signature IS OLD.signature
    WHEN 'waiting'    THEN NEW.state IN ('waiting', 'reserved', 'refused', 'declined', 'paid')
    ELSE FALSE
END
BEGIN SELECT RAISE(ABORT, 'illegal transition'); END;

CREATE TRIGGER keeps_its_terms BEFORE UPDATE OF scope, id, key, recipient, base_units ON payments
BEGIN SELECT RAISE(ABORT, 'terms never change'); END;
