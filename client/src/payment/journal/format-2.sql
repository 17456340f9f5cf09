-- For a refusal as a possible duplicate, the id of the earlier payment.
ALTER TABLE payments ADD COLUMN duplicate_of TEXT;

-- Format 1 took these ids for retries of another payment. Nothing was paid under them, and nobody
-- knows whether something should be, so each is a possible duplicate until its caller says.
ALTER TABLE aliases RENAME TO suspected_retries;

-- Format 1 numbered the runs of each batch row. These are read, and never written.
ALTER TABLE runs RENAME TO format_1_rows;

-- Each batch file that was paid from, in order, and the run that its rows without ids were in.
CREATE TABLE batch_files (
    number INTEGER PRIMARY KEY,
    scope  INTEGER NOT NULL REFERENCES scopes,
    run    BLOB NOT NULL,
    -- What `--id` takes to go on with the run.
    name   TEXT NOT NULL,
    file   TEXT,
    -- 8 bytes of hash for each row's recipient and amount, sorted.
    rows   BLOB NOT NULL,
    at     INTEGER NOT NULL
) STRICT;

-- The policy's transactions that have been read from a node's history, and the payments in them.
CREATE TABLE read_transactions (
    scope     INTEGER NOT NULL REFERENCES scopes,
    signature TEXT NOT NULL,
    slot      INTEGER NOT NULL,
    PRIMARY KEY (scope, signature)
) STRICT, WITHOUT ROWID;

CREATE TABLE found_payments (
    scope           INTEGER NOT NULL REFERENCES scopes,
    key             BLOB NOT NULL,
    signature       TEXT NOT NULL,
    recipient       TEXT NOT NULL,
    base_units      TEXT NOT NULL,
    paid_at         INTEGER NOT NULL,
    paid_slot       INTEGER NOT NULL,
    -- At least so many of the policy's payments came before it.
    checked_through INTEGER NOT NULL,
    PRIMARY KEY (scope, key, signature)
) STRICT, WITHOUT ROWID;
