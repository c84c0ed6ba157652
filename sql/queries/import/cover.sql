INSERT INTO coverage (import, cluster, since, until) VALUES (?1, ?2, ?3, ?4)
