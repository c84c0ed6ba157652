-- Readers are kept out only once the changes outgrow the cache: about half a million runs.
PRAGMA cache_size = -49152
