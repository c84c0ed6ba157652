SELECT name FROM cluster WHERE scheduler = ?1 GROUP BY scheduler HAVING count(*) = 1
