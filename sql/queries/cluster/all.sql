SELECT id, name, scheduler = 'lsf', named_by, exported_as, import FROM cluster ORDER BY name
