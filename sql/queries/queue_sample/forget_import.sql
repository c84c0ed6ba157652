DELETE FROM sample_addition WHERE import = ?1;
DELETE FROM sample_reason WHERE id NOT IN (SELECT reason FROM sample_interval);
