SELECT min(since), max(until) FROM coverage WHERE cluster = ?1
