SELECT max(until) FROM coverage WHERE cluster = ?1
