INSERT INTO invoice_period (time_from, time_to, issued, currency, waived_states, runaway_hours)
VALUES (?1, ?2, ?3, ?4, ?5, ?6);
