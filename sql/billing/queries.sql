-- Issued periods, their terms, and invoices.

-- name: SQL_INVOICE_ACCEPTED
SELECT kind, detail, login FROM invoice_period_accepted WHERE period = ?1 ORDER BY rowid;

-- name: SQL_INVOICE_ALLOCATIONS
SELECT key, name, of_payer, cluster, queue, unit, currency, amount, owned, time_from, time_to, every
FROM invoice_terms_allocation
WHERE terms = ?1
ORDER BY rowid;

-- name: SQL_INVOICE_ALLOCATIONS_KNOWN
-- The latest form of each.
SELECT key, name, of_payer, cluster, queue, unit, currency, amount, owned, time_from, time_to, every
FROM invoice_terms_allocation
WHERE rowid IN (SELECT max(rowid) FROM invoice_terms_allocation GROUP BY key)
ORDER BY terms DESC, rowid;

-- name: SQL_INVOICE_DRAWS
SELECT key, kind, term, time_from, time_to, used, omitted, demand
FROM invoice_period_draw
WHERE period = ?1
ORDER BY rowid;

-- name: SQL_INVOICE_EDITIONS
SELECT id, reach, rules, currency, decimals, waived_states, runaway_hours, longest_run_days, charges_reservations
FROM invoice_terms
WHERE period = ?1
ORDER BY id;

-- name: SQL_INVOICE_FILES
-- With ?3, the files of one invoice: those whose name is that, followed by a dot or a plus sign.
SELECT name, gzip
FROM invoice_file
WHERE period = ?1 AND (?2 IS NULL OR credit_note = ?2)
  AND (?3 IS NULL OR (name >= ?3 || '+' AND name < ?3 || '/' AND substr(name, length(?3) + 1, 1) IN ('.', '+')))
ORDER BY name, part;

-- name: SQL_INVOICE_FORGIVEN
SELECT payer FROM invoice WHERE period = ?1 AND for_good AND NOT rebill;

-- name: SQL_INVOICE_FUNDS
SELECT name, of_payer, code, percent, time_from, time_to FROM invoice_terms_fund WHERE terms = ?1 ORDER BY rowid;

-- name: SQL_INVOICE_INSERT
INSERT INTO invoice (id, number, period, issued, payer, name, leader, email, address, fund_code, currency, decimals,
                     total, cancels, rebill, due)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16);

-- name: SQL_INVOICE_INSERT_ACCEPTED
INSERT INTO invoice_period_accepted (period, kind, detail, login) VALUES (?1, ?2, ?3, ?4);

-- name: SQL_INVOICE_INSERT_ALLOCATION
INSERT INTO invoice_terms_allocation (terms, key, name, of_payer, cluster, queue, unit, currency, amount, owned,
                                      time_from, time_to, every)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13);

-- name: SQL_INVOICE_INSERT_CHECK
DELETE FROM invoice_period_check WHERE period = ?1;
INSERT INTO invoice_period_check (period, run_change, since, basis, unlisted, settled)
SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE ?2 IS NOT NULL;

-- name: SQL_INVOICE_INSERT_DRAW
INSERT INTO invoice_period_draw (period, key, kind, term, time_from, time_to, used, omitted, demand)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9);

-- name: SQL_INVOICE_INSERT_EDITION
INSERT INTO invoice_terms (period, reach, rules, currency, decimals, waived_states, runaway_hours, longest_run_days,
                           charges_reservations)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9);

-- name: SQL_INVOICE_INSERT_FILE
INSERT INTO invoice_file (period, credit_note, name, part, gzip) VALUES (?1, ?2, ?3, ?4, ?5);

-- name: SQL_INVOICE_INSERT_FUND
INSERT INTO invoice_terms_fund (terms, name, of_payer, code, percent, time_from, time_to)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7);

-- name: SQL_INVOICE_INSERT_JOB_CREDIT
INSERT INTO invoice_job_credit (id, cluster, project, move_to, job, task, submitted_from, submitted_to)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8);

-- name: SQL_INVOICE_INSERT_LINE
INSERT INTO invoice_line (invoice, kind, payer, usage_from, usage_to, adjustment, project, cluster, queue, resource,
                          doubt, reserved, one_off, reason, quantity, price, amount, qos, price_from, hours, dated, fund)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20,
        nullif(?21, 0), ?22);

-- name: SQL_INVOICE_INSERT_PERIOD
INSERT INTO invoice_period (time_from, time_to, issued, currency, waived_states, runaway_hours)
VALUES (?1, ?2, ?3, ?4, ?5, ?6);

-- name: SQL_INVOICE_INSERT_PROJECT
INSERT INTO invoice_terms_project (terms, cluster, project, user, payer, discount, billable)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7);

-- name: SQL_INVOICE_INSERT_RATE
INSERT INTO invoice_terms_rate (terms, resource, cluster, queue, qos, project, valid_from, price, line)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9);

-- name: SQL_INVOICE_INSERT_RELEASE
INSERT INTO invoice_release (period, payer) VALUES (?1, ?2);
DELETE FROM invoice_period_check WHERE period = ?1;

-- name: SQL_INVOICE_INSERT_SETTING
INSERT INTO invoice_terms_setting (terms, cluster, key, value) VALUES (?1, ?2, ?3, ?4);

-- name: SQL_INVOICE_JOB_CREDITS
SELECT id, cluster, project, move_to, job, task, submitted_from, submitted_to FROM invoice_job_credit ORDER BY rowid;

-- name: SQL_INVOICE_LAST_ID
SELECT coalesce(max(id), 0) FROM invoice;

-- name: SQL_INVOICE_LAST_PAYER
SELECT payer, name, leader, email, address, fund_code FROM invoice WHERE payer = ?1 ORDER BY id DESC LIMIT 1;

-- name: SQL_INVOICE_LINES
SELECT kind, payer, usage_from, usage_to, adjustment, project, cluster, queue, resource, doubt, reserved, one_off,
       reason, quantity, price, amount, qos, price_from, coalesce(dated, 0), fund
FROM invoice_line
WHERE invoice = ?1
ORDER BY id;

-- name: SQL_INVOICE_LIST
-- With ?1, only the invoice of that number and its credit note. With ?2, only those of that period.
SELECT invoice.id, invoice.number, invoice.cancels, invoice.issued, time_from, time_to, invoice.payer, invoice.name,
       invoice.leader, invoice.email, invoice.address, invoice.fund_code, invoice.currency, invoice.decimals,
       invoice.due, note.number, coalesce(note.rebill, invoice.rebill)
FROM invoice
JOIN invoice_period ON invoice_period.id = invoice.period
LEFT JOIN invoice AS note ON note.cancels = invoice.number
WHERE (?1 IS NULL OR ?1 IN (invoice.number, invoice.cancels)) AND (?2 IS NULL OR invoice.period = ?2)
ORDER BY invoice.id;

-- name: SQL_INVOICE_ONE_OFFS
-- As SQL_INVOICE_SETTLED_LINES, and then whether the line was cancelled to be charged again.
SELECT kind, line.payer, usage_from, usage_to, adjustment, project, cluster, queue, resource, doubt, reserved, one_off,
       reason, quantity, price, amount, qos, price_from, coalesce(dated, 0), fund,
       invoice.number, invoice.currency, note.id IS NOT NULL AND NOT note.rebill, coalesce(note.rebill, 0)
FROM invoice_line AS line
LEFT JOIN invoice ON invoice.id = line.invoice
LEFT JOIN invoice AS note ON note.cancels = invoice.number
WHERE one_off IS NOT NULL AND invoice.cancels IS NULL
ORDER BY one_off, line.id;

-- name: SQL_INVOICE_PERIODS
SELECT id, time_from, time_to, run_change, since, basis, unlisted, settled
FROM invoice_period
LEFT JOIN invoice_period_check ON period = id
ORDER BY time_from;

-- name: SQL_INVOICE_PROJECTS
SELECT cluster, project, user, payer, discount, billable FROM invoice_terms_project WHERE terms = ?1 ORDER BY rowid;

-- name: SQL_INVOICE_RATES
SELECT resource, cluster, queue, qos, project, valid_from, price, line FROM invoice_terms_rate WHERE terms = ?1;

-- name: SQL_INVOICE_REBILL
UPDATE invoice SET rebill = 1 WHERE cancels = ?1;

-- name: SQL_INVOICE_RELEASED
SELECT payer FROM invoice_release WHERE period = ?1 AND terms IS ?2;

-- name: SQL_INVOICE_RELEASES_FROZEN
UPDATE invoice_release SET terms = ?2 WHERE period = ?1 AND terms IS NULL;

-- name: SQL_INVOICE_RENAMED_CLUSTER
SELECT cluster.name
FROM cluster_alias
JOIN cluster ON cluster.id = cluster_alias.cluster
WHERE cluster_alias.name = ?1 AND ?1 NOT IN (SELECT name FROM cluster);

-- name: SQL_INVOICE_REOPEN
-- Forgets the checks that rested on the invoice numbered ?1.
DELETE FROM invoice_period_check
WHERE period IN (SELECT invoice_period.id
                 FROM invoice
                 JOIN invoice_line ON invoice_line.invoice = invoice.id
                 JOIN invoice_period ON time_from = usage_from
                 WHERE number = ?1);

-- name: SQL_INVOICE_SETTINGS
SELECT cluster, key, value FROM invoice_terms_setting WHERE terms = ?1;

-- name: SQL_INVOICE_SETTLED_LINES
SELECT kind, line.payer, usage_from, usage_to, adjustment, project, cluster, queue, resource, doubt, reserved, one_off,
       reason, quantity, price, amount, qos, price_from, coalesce(dated, 0), fund,
       line.number, invoice.currency, written_off, 0
FROM settled_line AS line
LEFT JOIN invoice ON invoice.id = line.invoice
WHERE usage_from = ?1 AND kind <> 'tax'
ORDER BY line.payer, line.id;

-- name: SQL_INVOICE_WAS_ACCEPTED
SELECT count(*) FROM invoice_period_accepted WHERE kind = ?1 AND detail = ?2;
