-- The index by owner; see sql/runs/owner_index.h. It is read for one user's runs in place of everyone's.
CREATE TABLE block_owners (
    cluster INTEGER NOT NULL,
    block   INTEGER NOT NULL,  -- as in run_block
    jobs    BLOB,              -- NULL if they are not known
    PRIMARY KEY (cluster, block)
);

INSERT INTO block_owners (cluster, block)
SELECT cluster, block FROM run_block UNION SELECT cluster, job >> 12 FROM run_before;
