-- One row for each attempt to deliver a message. It is written as 'sending' before sendmail runs, so a row that stays
-- so was cut off by a crash, and its message may or may not have gone.
CREATE TABLE mail_delivery (
    id          INTEGER PRIMARY KEY,
    kind        TEXT NOT NULL CHECK (kind IN ('user', 'admin', 'leader')),
    address     TEXT NOT NULL COLLATE NOCASE,
    period_from INTEGER NOT NULL,
    period_to   INTEGER NOT NULL,
    state       TEXT NOT NULL CHECK (state IN ('sending', 'sent', 'failed')),
    at          INTEGER NOT NULL,
    message_id  TEXT NOT NULL, -- to find it in the mail server's log
    problem     TEXT
);
CREATE INDEX mail_delivery_by_address ON mail_delivery (address);

-- Whose jobs a message was about, so that a new address does not bring the same message again.
CREATE TABLE mail_login (
    login    TEXT NOT NULL,
    delivery INTEGER NOT NULL REFERENCES mail_delivery,
    PRIMARY KEY (login, delivery)
) WITHOUT ROWID;

-- The findings in a message, with how each family did then.
CREATE TABLE mail_advice (
    delivery      INTEGER NOT NULL REFERENCES mail_delivery,
    cluster       INTEGER NOT NULL REFERENCES cluster ON DELETE CASCADE,
    login         TEXT NOT NULL,
    queue         TEXT,
    name          TEXT,
    finding       TEXT NOT NULL,
    suggested     INTEGER,
    requested     INTEGER,
    jobs          INTEGER NOT NULL,
    peak_running  INTEGER NOT NULL,
    batch_jobs    INTEGER,
    batch_seconds INTEGER,
    failed_share  REAL
);
CREATE INDEX mail_advice_by_login ON mail_advice (login);
