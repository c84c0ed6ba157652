/* A ledger of each released format opens whole. They are never made again: see data-samples/README.md. */
#include "tests/support/program.h"

#define SCHEMA "'SELECT sql FROM sqlite_master ORDER BY name'"

START_TEST(format_1) {
    shell(0, "gzip -dc $SAMPLES/ledgers/format-1.db.gz > jobledger.db");
    view("jobs --cluster alder");
    expect_table("expected/alder-seff.csv");
    view("fairshare --cluster alder --at 1798885745");
    expect_table("expected/alder-sshare-fairtree.csv");
    view("pending --by cluster");
    expect("cluster=alder category=priority evidence=sampled : wait_hours>0");
    view("guarantees --from 2025-06-10T10:00:00 --to 2025-06-10T14:00:00");
    expect("pool=slotPool : used_hours=3");
    view("status --cluster alpha");
    expect("* : runs=1004 gaps=0 rejected_rows=1");
    shell(0,
          "jobledger invoice --month 2025-05 --out again && cd again && sha256sum -c $SAMPLES/ledgers/format-1.sha256");
    write_file("mail.conf", "[mail]\nsendmail = false\n");
    view("mail --config mail.conf --month 2025-06 --send --domain example.org --from-address hpc@example.org");
    expect("about=ann : result=already_sent");
    /* Fails if a released migration was edited instead of a new one being added. */
    shell(0, "jobledger import --db new.db $SAMPLES/cases/finished.txt && test \"$(sqlite3 new.db " SCHEMA
             ")\" = \"$(sqlite3 jobledger.db " SCHEMA ")\"");
}
END_TEST

SUITE(released_formats, format_1)
