/* The files of a set of invoices: a PDF and a CSV of runs for each, and a CSV for the books. */
#pragma once

#include "analyze/billing/bill.h"
#include "cli/session.h"

/* Where the files go: into `folder` if it is not NULL, else into the ledger as `set`. */
typedef struct {
    const char *folder;
    FileSet set;
} Destination;

/* `invoices` is of Invoice *. For a credit note, which has no runs behind it, `bill` is NULL. */
bool invoice_files_make(const Session *session, const Bill *bill, const GPtrArray *invoices, Destination destination,
                        GError **error);

/* Writes the files that the ledger holds. */
bool invoice_files_write(Ledger *ledger, FileSet set, const char *folder, GError **error);
