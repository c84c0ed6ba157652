/* Allocations: what a project or payer was awarded, in money or in hours of a resource. Text is interned. */
#pragma once

#include "core/money/decimal.h"
#include "core/table/table.h"
#include "core/time/clock.h"

typedef enum {
    ALLOCATION_BUDGET,  /* only tracked */
    ALLOCATION_PREPAID, /* drawn down before anything is charged */
} AllocationKind;

/* By AllocationKind; ends with a NULL word. */
extern const Label allocation_kinds[];

#define UNIT_MONEY "money"

typedef struct {
    const char *key; /* what is drawn from it is kept under this; see allocation_list_identify() */
    const char *name;
    bool of_payer;               /* `name` is a payer, not a project */
    const char *cluster, *queue; /* where alone it holds; NULL for anywhere */
    AllocationKind kind;
    const char *unit;     /* UNIT_MONEY or a resource */
    const char *currency; /* of money; may be NULL */
    Decimal amount;       /* for each term */
    bool owned;           /* `amount` is a count, such as of CPUs, that is there in every hour of the term */
    Period period;
    int every;         /* months; 0 if it has one term */
    const char *place; /* "FILE:LINE", for messages */
    bool is_new;       /* no invoice has drawn on it */
} Allocation;

static inline bool allocation_is_money(const Allocation *allocation) {
    return strcmp(allocation->unit, UNIT_MONEY) == 0;
}

/* Whether two rows of one name are prepaid for the same usage. */
static inline bool allocation_is_drawn_in_turn(const Allocation *a, const Allocation *b) {
    return a->kind == ALLOCATION_PREPAID && b->kind == ALLOCATION_PREPAID && a->of_payer == b->of_payer &&
           a->unit == b->unit && a->cluster == b->cluster && a->queue == b->queue;
}

/* The term that holds `time`, else the nearest. */
Period allocation_term(const Allocation *allocation, const Zone *zone, Time time);

/* The first moment after `time` at which a term begins or ends, else TIME_MAX. */
Time allocation_next_change(const Allocation *allocation, const Zone *zone, Time time);

/* What one term is worth: money, or a quantity as in core/money/quantity.h. */
Wide allocation_size(const Allocation *allocation, Period term);

typedef struct {
    GPtrArray *rows;     /* of Allocation * */
    GHashTable *by_name; /* to a GPtrArray of the same */
} AllocationList;

AllocationList *allocation_list_new(void);
void allocation_list_free(AllocationList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AllocationList, allocation_list_free)

void allocation_list_add(AllocationList *list, Allocation allocation);
/* Of Allocation *: the rows with that interned name, or NULL. */
const GPtrArray *allocation_list_named(const AllocationList *list, const char *name);

/* Gives each row its key. A prepaid row that continues one of `known`, the rows that earlier invoices drew on, takes
 * over its key. So a new amount, or a new date at one end, does not fill it up again. */
void allocation_list_identify(AllocationList *list, const AllocationList *known);

/* Whether amounts that were in `then` can be added to those in `now`. Either is NULL if no currency was named. */
bool currency_continues(const char *then, const char *now);

typedef enum {
    BALANCE_LASTS,
    BALANCE_RUNS_OUT,
    BALANCE_USED_UP,
    BALANCE_OVERSPENT,
    BALANCE_EXPIRED,
    BALANCE_NOT_BEGUN,
} BalanceState;

/* By BalanceState; ends with a NULL word. */
extern const Label balance_states[];

/* Why `used` is less than the truth. */
typedef enum {
    OMITTED_UNKNOWN = 1 << 0,  /* some usage has no known quantity, or no price */
    OMITTED_CURRENCY = 1 << 1, /* some was invoiced in another currency */
} Omission;

/* How one term of an allocation stands. Amounts are money or hours. */
typedef struct {
    const char *name;
    bool of_payer;
    const char *payer; /* the payer's id; may be NULL */
    const char *key;   /* the same for as long as the award, its term and its amount are */
    const char *cluster, *queue;
    AllocationKind kind;
    const char *unit;
    Decimal owned; /* the count that `amount` follows from, or NO_DECIMAL */
    bool renews;
    Period period;
    Decimal amount, used, left;
    Decimal recent; /* the part of `used` that falls in the invoice's period */
    Time runs_out;  /* at the recent rate; UNKNOWN if it is used up, or lasts to its end */
    BalanceState state;
    unsigned omitted; /* Omission bits */
} Balance;

/* NAN if the amount is 0. */
double balance_used_share(const Balance *balance);

/* False if all its usage is of the kind that cannot be counted. */
static inline bool balance_is_known(const Balance *balance) {
    return balance->used != 0 || !(balance->omitted & OMITTED_UNKNOWN);
}
