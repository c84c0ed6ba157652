/* From a bill to one invoice for each payer. */
#pragma once

#include "analyze/billing/bill.h"

/* A GPtrArray of Invoice *, by payer, dated now and not yet numbered. A payer with no amount on any line gets none. */
GPtrArray *bill_invoices(const Bill *bill, GError **error);

/* For each of `invoices`, a GPtrArray of the const Run * behind it, which last as long as the scope. */
GPtrArray *bill_invoice_runs(const Bill *bill, const GPtrArray *invoices, GError **error);

/* The credit note that takes back every line of `invoice`, not yet numbered. */
Invoice *credit_note_for(const Invoice *invoice, Time date);
