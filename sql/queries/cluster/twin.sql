-- Whether cluster ?1 holds the same user's job, submitted at the same time or, as from another zone, a whole number
-- of quarter hours from it.
SELECT 1 FROM run JOIN owner ON owner.id = run.owner
WHERE run.cluster = ?1 AND job = ?2 AND task = ?3 AND abs(submit - ?4) <= 93600 AND (submit - ?4) % 900 = 0 AND user IS ?5
