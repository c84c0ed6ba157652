SELECT id, time_from, time_to, currency, waived_states, runaway_hours, run_change, basis
FROM invoice_period
LEFT JOIN invoice_period_check ON period = id
ORDER BY time_from;
