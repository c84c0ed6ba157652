UPDATE cluster SET name = ?2, named_by = max(named_by, 1), named_in = NULL,
                   exported_as = coalesce(exported_as, CASE WHEN named_by THEN name END)
WHERE id = ?1
