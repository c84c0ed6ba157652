-- The moments at which a cluster's queue was listed, even if nothing was pending.
CREATE TABLE sample (
    cluster INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    import  INTEGER NOT NULL, -- the first to list it
    PRIMARY KEY (cluster, at)
) WITHOUT ROWID;

CREATE TABLE sample_reason (
    id   INTEGER PRIMARY KEY,
    text TEXT NOT NULL UNIQUE -- the scheduler's own; for several at once, a line of "TWELFTHS TEXT" for each
);

-- A job was pending for this reason in every sample from `since` up to, but not in, the one at `until`. While it is
-- still in the latest sample, `until` is the year 2100, so a new sample writes only what has changed.
CREATE TABLE sample_interval (
    cluster INTEGER NOT NULL,
    until   INTEGER NOT NULL,
    job     INTEGER NOT NULL,
    task    INTEGER NOT NULL, -- from 0; -1 for none; -2 for all tasks that have no row; below, a heterogeneous component
    reason  INTEGER NOT NULL, -- sample_reason.id
    since   INTEGER NOT NULL,
    PRIMARY KEY (cluster, until, job, task, reason)
) WITHOUT ROWID;

-- What an import added to a sample that an earlier import had made, so that it can be taken back.
CREATE TABLE sample_addition (
    import  INTEGER NOT NULL,
    cluster INTEGER NOT NULL,
    at      INTEGER NOT NULL,
    job     INTEGER NOT NULL,
    task    INTEGER NOT NULL,
    reason  INTEGER NOT NULL,
    PRIMARY KEY (import, cluster, at, job, task, reason)
) WITHOUT ROWID;
