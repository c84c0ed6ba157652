/* Issued invoices and their files. No amount is ever changed. Functions that store run inside the caller's
 * transaction. */
#pragma once

#include "core/money/invoice.h"
#include "sql/billing/periods.h"

/* Gives `invoice` the next number and stores it with its lines. */
bool invoices_store(Ledger *ledger, const Settings *settings, int64_t period, Invoice *invoice, GError **error);
/* Stores a line that is on no invoice, so that it does not count as new later. */
bool invoices_store_loose_line(Ledger *ledger, const Line *line, GError **error);
/* Makes what was written off with the invoice of that number due again. */
bool invoices_rebill(Ledger *ledger, const char *number, GError **error);

/* Of Invoice *, in order, with their lines. Given a `number`, only that one and its credit note; given the id of a
 * `period`, only those that were issued for it. */
GPtrArray *invoices_list(Ledger *ledger, const char *number, int64_t period, GError **error);

/* Fills in the name, addresses and fund code that payer->id had on its latest invoice, if it has had one. */
bool invoices_last_payer(Ledger *ledger, Payer *payer, GError **error);

typedef struct {
    Line line;
    const char *number, *currency; /* of its invoice; NULL for a loose line */
    bool written_off;
    bool rebilled; /* its invoice was cancelled, and it is due again */
} IssuedLine;

/* Of IssuedLine, by payer: all that need not be invoiced again for that period, on whichever invoice, but for tax. */
GArray *invoices_settled_lines(Ledger *ledger, Period period, GError **error);
/* Of IssuedLine, by id and then in order of issue: every one-off, but for those on credit notes. */
GArray *invoices_one_offs(Ledger *ledger, GError **error);
/* The payers, interned, whose write-off of that period also forgives whatever comes later. */
GPtrArray *invoices_forgiven(Ledger *ledger, int64_t period, GError **error);

/* Files that were issued together. */
typedef struct {
    int64_t period;
    int64_t first; /* the id of a correction's first document; UNKNOWN for the period's own invoices */
} FileSet;

/* A file is stored in parts, numbered from 0. */
bool invoices_store_file(Ledger *ledger, FileSet set, const char *name, int64_t part, Span gzip, GError **error);
/* Gets each file's parts in turn, until it fails. The arguments last for the call. */
typedef bool FileVisitor(const char *name, GBytes *gzip, void *data, GError **error);
/* A set without `first` stands here for all of the period's files. Unless `stem` is NULL, only one invoice's. */
bool invoices_each_file(Ledger *ledger, FileSet set, const char *stem, FileVisitor *visit, void *data, GError **error);
