/* Credits, one-off charges and services, as a GArray of Line for an invoice for `period`. A row that recurs gives a
 * line for each time, with the month added to its id. */
#pragma once

#include "analyze/billing/bill_history.h"

/* Those dated in `dates`, whether or not an invoice has them. */
GArray *one_offs_dated(const BillHistory *history, Period dates, Period period, GError **error);

/* Those that no invoice has: all dated from the start of invoicing to the end of `period`, and all whose invoice was
 * cancelled to be charged again. Notes what is left out. */
GArray *one_offs_due(BillHistory *history, Period period, GError **error);

/* Those that no invoice has or will have, because they are dated before `start`, when invoicing began. A row that
 * cannot be priced, or whose project is not known, is passed over. */
GArray *one_offs_left_out(const BillHistory *history, Time start);

/* The one-offs among IssuedLine `settled`, each whole again. */
GArray *one_offs_standing(const GArray *settled);
