-- One account (user is NULL) or association of a share tree. shares is -2 for `parent`. The last four columns are what
-- sshare printed.
CREATE TABLE share_row (
    id INTEGER PRIMARY KEY,
    content INTEGER NOT NULL REFERENCES snapshot_content ON DELETE CASCADE,
    account TEXT NOT NULL,
    parent TEXT,
    user TEXT,
    partition_name TEXT,
    shares INTEGER,
    raw_usage REAL,
    effective_usage REAL,
    fairshare REAL,
    fairshare_used REAL
);
CREATE INDEX share_row_content ON share_row (content);

-- One thing that a file said about a queue, node, group or the like. core/facts.h lists the topics and properties.
CREATE TABLE site_fact (
    id INTEGER PRIMARY KEY,
    content INTEGER NOT NULL REFERENCES snapshot_content ON DELETE CASCADE,
    topic TEXT NOT NULL,
    subject TEXT,
    property TEXT NOT NULL,
    text TEXT,
    number REAL
);
CREATE INDEX site_fact_content ON site_fact (content, topic);
