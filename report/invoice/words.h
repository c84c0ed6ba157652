/* Amounts, resources and balances as invoices, reviews and mail show them. The caller frees each text. */
#pragma once

#include "core/money/invoice.h"
#include "report/text/language.h"

/* "1,234.50 EUR". `currency` may be NULL. */
char *billing_money_text(Decimal amount, const char *currency, int decimals);

/* "CPU-hours", "Licence-hours, vcs". */
char *billing_resource_text(const char *resource, const Language *language);

/* An amount in an allocation's unit: "1,200.00 EUR" or "300 CPU-hours". */
char *billing_quantity_text(Decimal amount, const char *unit, const char *currency, int decimals,
                            const Language *language);

/* A row for each Balance, for a document: project, allocation, last, amount, recent, used, left, used_share,
 * runs_out and outlook. */
Table *billing_balances_table(const GArray *balances, const char *currency, int decimals, const Zone *zone,
                              const Language *language);

/* "CPU-hours in this period: 12 imported = ...". */
char *billing_reconciliation_text(const Reconciliation *hours, const Language *language);

/* A setting whose lines are parted by bars. */
GStrv billing_setting_lines(const Settings *settings, const char *name);
