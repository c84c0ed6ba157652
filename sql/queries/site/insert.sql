INSERT INTO site_fact (content, topic, subject, property, text, number) VALUES (?1, ?2, ?3, ?4, ?5, ?6);
