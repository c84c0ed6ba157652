SELECT amount
FROM invoice_line
WHERE payer = ?1 AND +usage_from < ?3 AND usage_to > ?2 AND kind <> 'tax' AND amount IS NOT NULL;
