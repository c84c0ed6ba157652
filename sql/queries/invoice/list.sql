-- With ?1, only the invoice of that number and its credit note.
SELECT invoice.id, number, cancels, invoice.issued, time_from, time_to, payer, name, leader, email, address, fund_code,
       invoice.currency, decimals
FROM invoice
JOIN invoice_period ON invoice_period.id = invoice.period
WHERE ?1 IS NULL OR ?1 IN (number, cancels)
ORDER BY invoice.id;
