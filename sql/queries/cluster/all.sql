SELECT id, name, scheduler = 'lsf', named_by FROM cluster ORDER BY name
