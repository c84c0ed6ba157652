SELECT id FROM import WHERE id = (SELECT max(id) FROM import) AND undoable
