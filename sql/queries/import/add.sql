INSERT INTO import (file, format, imported_at, time_zone, cluster) VALUES (?1, ?2, ?3, ?4, ?5)
