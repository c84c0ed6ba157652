INSERT INTO cluster (name, scheduler, named_by, import) VALUES (?1, ?2, ?3, ?4)
