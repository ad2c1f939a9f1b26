-- Rows are only ever added. Review marks live here alone, so the chain covers them.
CREATE TABLE trail (
    number          INTEGER PRIMARY KEY,
    recorded_at     TEXT NOT NULL,
    os_user         TEXT NOT NULL,
    app_version     TEXT NOT NULL,
    kind            TEXT NOT NULL,
    study           TEXT,
    data_cut        TEXT,
    conversation_id TEXT,
    response_id     TEXT,
    turn_hash       TEXT,
    details         TEXT NOT NULL,
    previous_hash   TEXT NOT NULL,
    hash            TEXT NOT NULL
) STRICT;
CREATE INDEX trail_by_response ON trail (response_id);
CREATE UNIQUE INDEX turn_by_response ON trail (response_id) WHERE turn_hash IS NOT NULL;
CREATE INDEX turn_by_conversation ON trail (conversation_id) WHERE turn_hash IS NOT NULL;

-- The latest entry. The next one chains to this row, so that writing on cannot hide a cut-off tail.
CREATE TABLE trail_head (
    id     INTEGER PRIMARY KEY CHECK (id = 1),
    number INTEGER NOT NULL,
    hash   TEXT NOT NULL
) STRICT;
INSERT INTO trail_head VALUES (1, 0, hex(zeroblob(32)));

-- A turn's ids, study, cut, user and time are in its trail entry, where the chain covers them.
CREATE TABLE turns (
    entry       INTEGER PRIMARY KEY,
    search_text TEXT NOT NULL,
    request     TEXT NOT NULL,
    response    TEXT NOT NULL
) STRICT;

CREATE TABLE conversations (
    id          TEXT PRIMARY KEY,
    study       TEXT NOT NULL,
    title       TEXT NOT NULL,
    created_at  TEXT NOT NULL,
    updated_at  TEXT NOT NULL,
    last_entry  INTEGER NOT NULL,
    turns       INTEGER NOT NULL,
    deleted     INTEGER NOT NULL,
    memory      TEXT NOT NULL
) STRICT;

-- JSON by key. `study` is empty for what belongs to no study.
CREATE TABLE saved (
    shelf TEXT NOT NULL,
    study TEXT NOT NULL,
    key   TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (shelf, study, key)
) STRICT;
