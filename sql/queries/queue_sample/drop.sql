DELETE FROM sample_interval WHERE cluster = ?1 AND job = ?2 AND task = coalesce(?3, -1) AND reason = ?4 AND until = ?5;
