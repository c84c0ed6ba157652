-- What `invoice` has issued. Exact numbers are decimal text, and times are Unix seconds.

-- An invoiced period, with the terms on which it and its adjustments are charged.
CREATE TABLE invoice_period (
    id            INTEGER PRIMARY KEY,
    time_from     INTEGER NOT NULL UNIQUE,
    time_to       INTEGER NOT NULL,
    issued        INTEGER NOT NULL,
    currency      TEXT,
    waived_states TEXT,
    runaway_hours INTEGER NOT NULL
);

CREATE TABLE invoice_period_rate (
    period     INTEGER NOT NULL REFERENCES invoice_period,
    line       INTEGER NOT NULL, -- of the rate card
    resource   TEXT NOT NULL,
    cluster    TEXT,
    queue      TEXT,
    qos        TEXT,
    project    TEXT,
    valid_from INTEGER NOT NULL,
    price      TEXT NOT NULL,
    PRIMARY KEY (period, line)
) WITHOUT ROWID;

CREATE TABLE invoice_period_project (
    period   INTEGER NOT NULL REFERENCES invoice_period,
    cluster  TEXT,
    project  TEXT NOT NULL,
    payer    TEXT NOT NULL,
    discount TEXT NOT NULL,
    billable INTEGER NOT NULL
);
CREATE INDEX invoice_period_project_by_period ON invoice_period_project (period);

-- When a period's runs were last found to agree with its invoices and adjustments. Without a row they are read again,
-- so emptying this table costs only time.
CREATE TABLE invoice_period_check (
    period     INTEGER PRIMARY KEY REFERENCES invoice_period,
    run_change INTEGER NOT NULL, -- the latest at that time
    basis      TEXT NOT NULL     -- a digest of the settings and names that the result rested on
);

-- The projects whose usage that check held because they were not listed.
CREATE TABLE invoice_period_unlisted (
    period  INTEGER NOT NULL REFERENCES invoice_period_check ON DELETE CASCADE,
    project TEXT NOT NULL,
    PRIMARY KEY (period, project)
) WITHOUT ROWID;

-- What stood against issuing a period, and who accepted it.
CREATE TABLE invoice_period_accepted (
    period INTEGER NOT NULL REFERENCES invoice_period,
    kind   TEXT NOT NULL,
    detail TEXT NOT NULL,
    login  TEXT NOT NULL
);

-- Invoices and credit notes share one sequence, which is `id`.
CREATE TABLE invoice (
    id        INTEGER PRIMARY KEY,
    number    TEXT NOT NULL UNIQUE,
    period    INTEGER NOT NULL REFERENCES invoice_period,
    issued    INTEGER NOT NULL,
    due       INTEGER,
    payer     TEXT NOT NULL,
    name      TEXT,
    leader    TEXT,
    email     TEXT,
    address   TEXT,
    fund_code TEXT,
    currency  TEXT,
    decimals  INTEGER NOT NULL,
    total     TEXT NOT NULL,
    cancels   TEXT UNIQUE REFERENCES invoice (number),
    rebill    INTEGER NOT NULL -- of a credit note: what it cancels is due again
);

CREATE TABLE invoice_line (
    id         INTEGER PRIMARY KEY,
    invoice    INTEGER REFERENCES invoice, -- NULL for unpriced usage of a payer who got no invoice
    kind       TEXT NOT NULL,              -- usage, discount, one_off or tax
    payer      TEXT NOT NULL,
    usage_from INTEGER NOT NULL,
    usage_to   INTEGER NOT NULL,
    adjustment INTEGER NOT NULL,
    project    TEXT,
    cluster    TEXT,
    queue      TEXT,
    resource   TEXT,
    doubt      TEXT,                       -- why it has no amount
    reserved   INTEGER NOT NULL,
    one_off    TEXT,
    reason     TEXT,
    dated      INTEGER,                    -- of a one-off
    quantity   TEXT NOT NULL,              -- exact: byte-seconds / 1000 of mem_gib, seconds of anything else
    hours      TEXT,                       -- the same in the hours that are priced, to six decimals
    price      TEXT,                       -- per hour; a percentage for a discount or tax
    amount     TEXT,
    qos        TEXT,                       -- that the price is for
    price_from INTEGER NOT NULL            -- 0 unless the price took effect inside the period
);
CREATE INDEX invoice_line_by_invoice ON invoice_line (invoice);
CREATE INDEX invoice_line_by_usage ON invoice_line (usage_from);
CREATE INDEX invoice_line_by_payer ON invoice_line (payer);
CREATE INDEX invoice_line_by_one_off ON invoice_line (one_off) WHERE one_off IS NOT NULL;

-- The lines that need not be invoiced again.
CREATE VIEW settled_line AS
SELECT invoice_line.*, invoice.number,
       EXISTS (SELECT 1 FROM invoice AS note WHERE note.cancels = invoice.number) AS written_off
FROM invoice_line
LEFT JOIN invoice ON invoice.id = invoice_line.invoice
WHERE invoice.cancels IS NULL
  AND NOT EXISTS (SELECT 1 FROM invoice AS note WHERE note.cancels = invoice.number AND note.rebill);

-- A file is its parts, each unpacked, in order.
CREATE TABLE invoice_file (
    id          INTEGER PRIMARY KEY,
    period      INTEGER NOT NULL REFERENCES invoice_period,
    credit_note INTEGER REFERENCES invoice, -- NULL for the files that were issued with the period
    name        TEXT NOT NULL,
    part        INTEGER NOT NULL,
    gzip        BLOB NOT NULL
);
CREATE UNIQUE INDEX invoice_file_by_name ON invoice_file (period, name, part);

-- Without this, a renamed cluster's usage would be refunded under its old name and lose its frozen prices.
CREATE TRIGGER invoice_follows_cluster AFTER UPDATE OF name ON cluster
BEGIN
    UPDATE invoice_line SET cluster = NEW.name WHERE cluster = OLD.name;
    UPDATE invoice_period_rate SET cluster = NEW.name WHERE cluster = OLD.name;
    UPDATE invoice_period_project SET cluster = NEW.name WHERE cluster = OLD.name;
END;
