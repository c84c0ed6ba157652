SELECT name FROM cluster WHERE exported_as = ?1 AND ?1 NOT IN (SELECT name FROM cluster);
