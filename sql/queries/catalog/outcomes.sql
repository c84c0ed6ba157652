SELECT * FROM outcome ORDER BY id
