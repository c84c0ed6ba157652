-- Forgets the checks that rested on the invoice numbered ?1.
DELETE FROM invoice_period_check
WHERE period IN (SELECT invoice_period.id
                 FROM invoice
                 JOIN invoice_line ON invoice_line.invoice = invoice.id
                 JOIN invoice_period ON time_from = usage_from
                 WHERE number = ?1);
