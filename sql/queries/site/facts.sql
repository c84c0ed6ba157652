SELECT topic, subject, property, text, number FROM site_fact WHERE content = ?1 AND topic = ?2 ORDER BY id;
