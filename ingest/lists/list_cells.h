/* Headings and kinds of cell that several of the lists have. The Chinese headings include those that invoices print. */
#pragma once

#include "ingest/lists/billing_lists.h"
#include "ingest/text/sheet.h"

#define HEADING_PROJECT "project|account|项目|專案"
#define HEADING_PAYER "payer|billed to|付款方|付款单位|付款單位"
#define HEADING_CLUSTER "cluster|集群|叢集"
#define HEADING_QUEUE "queue|partition|队列|佇列"
#define HEADING_RESOURCE "resource|资源|資源"
#define HEADING_FUND "fund_code|fund|经费编号|经费号|經費代碼"
#define HEADING_FROM "from|start|first day|起始日期|开始日期|開始日期"
#define HEADING_TO "to|end|until|last day|截止日期|结束日期|結束日期"
#define HEADING_EVERY "every|renews|周期|週期"

/* Fills in the record of one row. */
typedef bool ListRowReader(const Sheet *sheet, size_t row, const ListFile *file, void *record, GError **error);
/* A GArray with a record of `size` bytes for each row. */
GArray *list_read(const ListFile *file, const SheetLayout *layout, size_t size, ListRowReader *read, GError **error);

/* The name, interned, in one of two columns, of which a row fills in exactly one. */
bool list_project_or_payer(const Sheet *sheet, size_t row, size_t project, size_t payer, const char **name,
                           bool *of_payer, GError **error);

/* From the first day to the end of the last. An empty cell leaves that end open. */
bool list_days(const Sheet *sheet, size_t first_row, size_t first, size_t last_row, size_t last, const Zone *zone,
               Period *period, GError **error);

/* "month", "quarter" or "year" as a number of months; 0 for an empty cell. */
bool list_every(const Sheet *sheet, size_t row, size_t column, int *months, GError **error);

#define LIST_RESOURCES "cpu, gpu, gpu:TYPE, shard, mps, mem_gib, node, billing, license:NAME, gres:NAME"

/* The name of a resource that runs hold, interned in its one spelling; NULL if `text` is none. */
const char *list_resource(const char *text);
/* The same, or a service: storage, storage:NAME or service:NAME. An empty cell gives NULL. */
bool list_priced_resource(const Sheet *sheet, size_t row, size_t column, const char **resource, GError **error);
