SELECT id, time_from, time_to, currency, waived_states, runaway_hours FROM invoice_period ORDER BY time_from;
