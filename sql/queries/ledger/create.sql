INSERT INTO ledger (time_zone) VALUES (?1)
