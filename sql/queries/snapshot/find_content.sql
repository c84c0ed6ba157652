SELECT id FROM snapshot_content WHERE digest = ?1
