SELECT id, text FROM sample_reason ORDER BY id;
