-- The rollback journal, unlike WAL, is safe on NFS, Lustre and GPFS.
PRAGMA foreign_keys = ON;
PRAGMA synchronous = FULL;
PRAGMA page_size = 16384;
