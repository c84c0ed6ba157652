INSERT INTO run_change (since, until) SELECT ?1, ?2 WHERE ?1 <= ?2
