DELETE FROM run WHERE import = ?1
