-- Runs, and where they came from. Times are Unix seconds and NULL is unknown.
-- Everything here must parse in SQLite 3.26, the version of RHEL 8.

CREATE TABLE ledger (
    time_zone TEXT NOT NULL
);

-- One row for each file read.
CREATE TABLE import (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    file        TEXT NOT NULL,
    format      TEXT NOT NULL,
    imported_at INTEGER NOT NULL,
    time_zone   TEXT NOT NULL,     -- that its times were read in
    cluster     TEXT,              -- --cluster
    latest_time INTEGER,           -- the export was made no earlier than this
    undoable    INTEGER NOT NULL DEFAULT 1
);

CREATE TABLE cluster (
    id          INTEGER PRIMARY KEY,
    name        TEXT NOT NULL UNIQUE COLLATE NOCASE,
    scheduler   TEXT NOT NULL CHECK (scheduler IN ('slurm', 'lsf')),
    named_by    INTEGER NOT NULL,  -- 0 nobody, 1 the admin, 2 an export
    import      INTEGER NOT NULL,  -- that added it
    named_in    INTEGER            -- the later import that gave it its name
);

-- What clusters were called before they were renamed. Exports may still say so.
CREATE TABLE cluster_alias (
    name    TEXT PRIMARY KEY COLLATE NOCASE,
    cluster INTEGER NOT NULL REFERENCES cluster ON DELETE CASCADE
) WITHOUT ROWID;

-- "This import held every job of this cluster from since to until."
CREATE TABLE coverage (
    import  INTEGER NOT NULL REFERENCES import ON DELETE CASCADE,
    cluster INTEGER NOT NULL,
    since   INTEGER NOT NULL,
    until   INTEGER NOT NULL
);

CREATE TABLE reject (
    id      INTEGER PRIMARY KEY,
    import  INTEGER NOT NULL REFERENCES import ON DELETE CASCADE,
    line    INTEGER NOT NULL,
    cause   TEXT NOT NULL,
    header  BLOB NOT NULL,         -- what must precede the record for it to be read again
    record  BLOB NOT NULL,
    digest  TEXT NOT NULL UNIQUE,  -- of the file's name, the line and the record, so that a re-import adds none
    status  TEXT NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'dismissed', 'read')),
    read_in INTEGER                -- the import that retried it
);

-- What many runs share; see core/run.h. Ids count from 1 without gaps.
CREATE TABLE owner (
    id INTEGER PRIMARY KEY, import INTEGER NOT NULL, cluster INTEGER NOT NULL,
    user TEXT, project TEXT, queue TEXT, qos TEXT, share_path TEXT, service_class TEXT
);
CREATE TABLE shape (
    id INTEGER PRIMARY KEY, import INTEGER NOT NULL, cluster INTEGER NOT NULL,
    cpus INTEGER, requested_cpus INTEGER, nodes INTEGER, gpus INTEGER, billing INTEGER, mem_bytes INTEGER,
    time_limit INTEGER, resources TEXT
);
CREATE TABLE outcome (
    id INTEGER PRIMARY KEY, import INTEGER NOT NULL, cluster INTEGER NOT NULL,
    state TEXT, reason TEXT, exit_code INTEGER, tasks INTEGER, flags INTEGER NOT NULL, grades INTEGER NOT NULL
);

CREATE TABLE run (
    cluster            INTEGER NOT NULL,
    job                INTEGER NOT NULL,
    task               INTEGER NOT NULL,  -- an array index; -1 none; -2 a range; -3 - N for component N
    submit             INTEGER NOT NULL,
    pass               INTEGER NOT NULL,  -- tells apart, and orders, runs of one submission
    owner              INTEGER NOT NULL,
    shape              INTEGER NOT NULL,
    outcome            INTEGER NOT NULL,
    eligible           INTEGER,
    start              INTEGER,
    finish             INTEGER,           -- for an open run, when it was last seen
    elapsed            INTEGER NOT NULL,
    cpu_micros         INTEGER,
    mem_used           INTEGER,
    import             INTEGER NOT NULL,  -- that last changed it
    open               INTEGER NOT NULL,
    name               TEXT,
    hosts              TEXT,
    tasks              TEXT,              -- of a range
    held_seconds       INTEGER,
    ineligible_seconds INTEGER,
    cpu_peak_milli     INTEGER,
    gpu_busy_milli     INTEGER,
    mem_side_by_side   INTEGER,
    PRIMARY KEY (cluster, job, task, submit, pass)
) WITHOUT ROWID;

CREATE INDEX run_unsettled ON run (cluster, job) WHERE open OR task = -2;

-- The index by time. Job numbers rise with time, so a period is a few blocks of 4,096 numbers, and this costs far
-- less to keep than an entry for each run. The era, submit >> 22, separates jobs whose numbers have come round again.
CREATE TABLE run_block (
    cluster INTEGER NOT NULL,
    block   INTEGER NOT NULL,
    era     INTEGER NOT NULL,
    since   INTEGER NOT NULL,
    until   INTEGER NOT NULL,
    PRIMARY KEY (cluster, block, era)
) WITHOUT ROWID;

-- Runs as they were before a recent import changed them, so that it can be taken back.
CREATE TABLE run_before AS SELECT 0 AS changed_by, 0 AS disputed, * FROM run;
CREATE INDEX run_before_import ON run_before (changed_by);

-- The running time that each import or undo changed, so that a bill can skip the periods that stand as they were.
CREATE TABLE run_change (
    id    INTEGER PRIMARY KEY,
    since INTEGER NOT NULL,
    until INTEGER NOT NULL
);

CREATE TABLE snapshot_content (
    id     INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    import INTEGER NOT NULL
);
CREATE TABLE snapshot (
    id      INTEGER PRIMARY KEY,
    cluster INTEGER NOT NULL,
    kind    TEXT NOT NULL,
    at      INTEGER NOT NULL,
    content INTEGER NOT NULL,
    import  INTEGER NOT NULL,
    UNIQUE (cluster, kind, at, content)
);
