SELECT number, project, amount FROM settled_line WHERE one_off = ?1;
