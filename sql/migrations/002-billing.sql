-- Editions of a period's terms, funds, prepaid allocations and credits for jobs.

-- A period is charged on its editions in the order of their ids. Each takes over the usage that it reaches.
CREATE TABLE invoice_terms (
    id                   INTEGER PRIMARY KEY,
    period               INTEGER NOT NULL REFERENCES invoice_period,
    reach                TEXT NOT NULL,    -- everyone; payers, which invoice_release names; or unlisted
    rules                INTEGER NOT NULL, -- 1 for the rules of a ledger of format 1, else 2
    currency             TEXT,
    decimals             INTEGER NOT NULL,
    waived_states        TEXT,
    runaway_hours        INTEGER NOT NULL,
    longest_run_days     INTEGER,
    charges_reservations INTEGER NOT NULL
);
CREATE INDEX invoice_terms_by_period ON invoice_terms (period);

INSERT INTO invoice_terms (id, period, reach, rules, currency, decimals, waived_states, runaway_hours,
                           charges_reservations)
SELECT id, id, 'everyone', 1, currency,
       coalesce((SELECT max(decimals) FROM invoice WHERE period = invoice_period.id), (SELECT max(decimals) FROM invoice), 2),
       waived_states, runaway_hours, 0
FROM invoice_period;

-- A payer whose part of a period is to be charged on new terms. `terms` is NULL until the next invoice freezes them.
CREATE TABLE invoice_release (
    period INTEGER NOT NULL REFERENCES invoice_period,
    payer  TEXT, -- NULL for everyone
    terms  INTEGER REFERENCES invoice_terms
);

CREATE TABLE invoice_terms_rate (
    terms      INTEGER NOT NULL REFERENCES invoice_terms,
    line       INTEGER NOT NULL, -- of the rate card
    resource   TEXT NOT NULL,
    cluster    TEXT,
    queue      TEXT,
    qos        TEXT,
    project    TEXT,
    valid_from INTEGER NOT NULL,
    price      TEXT NOT NULL,
    PRIMARY KEY (terms, line)
) WITHOUT ROWID;

INSERT INTO invoice_terms_rate
SELECT period, line, resource, cluster, queue, qos, project, valid_from, price FROM invoice_period_rate;

CREATE TABLE invoice_terms_project (
    terms    INTEGER NOT NULL REFERENCES invoice_terms,
    cluster  TEXT,
    project  TEXT NOT NULL,
    user     TEXT,
    payer    TEXT NOT NULL,
    discount TEXT NOT NULL,
    billable INTEGER NOT NULL
);
CREATE INDEX invoice_terms_project_by_terms ON invoice_terms_project (terms);

INSERT INTO invoice_terms_project
SELECT period, cluster, project, NULL, payer, discount, billable FROM invoice_period_project ORDER BY rowid;

CREATE TABLE invoice_terms_fund (
    terms     INTEGER NOT NULL REFERENCES invoice_terms,
    name      TEXT NOT NULL,
    of_payer  INTEGER NOT NULL,
    code      TEXT NOT NULL,
    percent   TEXT NOT NULL,
    time_from INTEGER NOT NULL,
    time_to   INTEGER NOT NULL
);
CREATE INDEX invoice_terms_fund_by_terms ON invoice_terms_fund (terms);

-- Prepaid allocations. One keeps its key from period to period.
CREATE TABLE invoice_terms_allocation (
    terms     INTEGER NOT NULL REFERENCES invoice_terms,
    key       TEXT NOT NULL,
    name      TEXT NOT NULL,
    of_payer  INTEGER NOT NULL,
    cluster   TEXT,
    queue     TEXT,
    unit      TEXT NOT NULL,
    currency  TEXT,
    amount    TEXT NOT NULL,
    owned     INTEGER NOT NULL, -- the amount is a count, for every hour of the term
    time_from INTEGER NOT NULL,
    time_to   INTEGER NOT NULL,
    every     INTEGER NOT NULL  -- months, or 0
);
CREATE INDEX invoice_terms_allocation_by_terms ON invoice_terms_allocation (terms);

CREATE TABLE invoice_terms_setting (
    terms   INTEGER NOT NULL REFERENCES invoice_terms,
    cluster TEXT NOT NULL,
    key     TEXT NOT NULL,
    value   TEXT NOT NULL
);

-- Jobs that were refunded, or moved to another project.
CREATE TABLE invoice_job_credit (
    id             TEXT PRIMARY KEY,
    cluster        TEXT NOT NULL,
    project        TEXT NOT NULL,
    move_to        TEXT,
    job            INTEGER NOT NULL,
    task           INTEGER NOT NULL,
    submitted_from INTEGER NOT NULL,
    submitted_to   INTEGER NOT NULL
);

-- Without this, a renamed cluster's usage would be refunded under its old name and lose its frozen prices.
DROP TRIGGER invoice_follows_cluster;
CREATE TRIGGER invoice_follows_cluster AFTER UPDATE OF name ON cluster
BEGIN
    UPDATE invoice_line SET cluster = NEW.name WHERE cluster = OLD.name;
    UPDATE invoice_terms_rate SET cluster = NEW.name WHERE cluster = OLD.name;
    UPDATE invoice_terms_project SET cluster = NEW.name WHERE cluster = OLD.name;
    UPDATE invoice_terms_allocation SET cluster = NEW.name WHERE cluster = OLD.name;
    UPDATE invoice_terms_setting SET cluster = NEW.name WHERE cluster = OLD.name;
    UPDATE invoice_job_credit SET cluster = NEW.name WHERE cluster = OLD.name;
END;

DROP TABLE invoice_period_rate;
DROP TABLE invoice_period_project;
DROP TABLE invoice_period_unlisted;
DROP TABLE invoice_period_check;

-- What was found when a period's runs were last read. Without a row they are read again, so emptying this table costs
-- only time.
CREATE TABLE invoice_period_check (
    period     INTEGER PRIMARY KEY REFERENCES invoice_period,
    run_change INTEGER NOT NULL, -- the latest at that time
    since      INTEGER NOT NULL, -- allocations made it read the time from here to the period too
    basis      TEXT NOT NULL,    -- a digest of all else that the result rested on
    unlisted   INTEGER NOT NULL, -- some usage had no payer
    settled    INTEGER NOT NULL  -- nothing more was due
);

-- What that reading drew from each allocation, or counted against it.
CREATE TABLE invoice_period_draw (
    period    INTEGER NOT NULL REFERENCES invoice_period_check ON DELETE CASCADE,
    key       TEXT NOT NULL,
    kind      TEXT NOT NULL,
    term      INTEGER NOT NULL, -- its start; 0 if the allocation has only one
    time_from INTEGER NOT NULL,
    time_to   INTEGER NOT NULL,
    used      TEXT NOT NULL,    -- money, or a quantity as in invoice_line
    omitted   INTEGER NOT NULL,
    demand    TEXT NOT NULL     -- what usage would have drawn, had there been enough
);
CREATE INDEX invoice_period_draw_by_period ON invoice_period_draw (period);

-- NULL for the payer's own fund code.
ALTER TABLE invoice_line ADD COLUMN fund TEXT;

-- Under format 1 a write-off also forgave whatever came later for the payer's period. Those credit notes still do.
ALTER TABLE invoice ADD COLUMN for_good INTEGER NOT NULL DEFAULT 0;
UPDATE invoice SET for_good = 1 WHERE cancels IS NOT NULL AND NOT rebill;
