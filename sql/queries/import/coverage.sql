SELECT since, until FROM coverage WHERE cluster = ?1 AND until > ?2 AND since < ?3 ORDER BY since
