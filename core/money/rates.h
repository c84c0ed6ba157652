/* A rate card: the price of an hour of each resource, by cluster, queue, QOS, project and date. Text is interned.
 * A look-up takes as long on a large card as on a small one. */
#pragma once

#include "core/money/decimal.h"
#include "core/run/run.h"

/* Prices stay below this, which keeps every product of a price and a quantity exact. */
#define PRICE_LIMIT (1000000000 * DECIMAL_ONE)

typedef struct {
    const char *resource;                        /* in lower case: one that runs hold, or a service */
    const char *cluster, *queue, *qos, *project; /* NULL matches anything */
    Time from;                                   /* 0 if it has always held */
    Decimal price;
    int64_t line;
} Rate;

/* It never changes, so threads can share it. */
typedef struct {
    const char *file;       /* NULL if there is none */
    GArray *rates;          /* of Rate */
    GArray *terms;          /* of Period: all time, in slices within which no price changes */
    GHashTable *groups;     /* a set of RateGroup */
    unsigned specificities; /* a bit for each that some row has */
    GHashTable *resources;  /* a set */
    const Rate *tie[2];     /* two rows for the same usage and date, which make the card unfit for use; else NULL */
} RateCard;

/* Takes over `rates`, a GArray of Rate; NULL for none. */
RateCard *rate_card_new(const char *file, GArray *rates);
/* The same card, to be freed once more. */
RateCard *rate_card_share(RateCard *card);
void rate_card_free(RateCard *card);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RateCard, rate_card_free)

/* Whether any row's resource begins with `prefix`. */
bool rate_card_prices(const RateCard *card, const char *prefix);

bool rate_matches(const Rate *rate, const Owner *owner);
/* What a row names, as bits. A row with a larger sum of them outranks one with a smaller. */
enum { RATE_BY_CLUSTER = 1, RATE_BY_QUEUE = 2, RATE_BY_QOS = 4, RATE_BY_PROJECT = 8, RATE_SPECIFICITIES = 16 };
unsigned rate_specificity(const Rate *rate);

static inline bool resource_shares_a_gpu(const char *resource) {
    return strcmp(resource, "shard") == 0 || strcmp(resource, "mps") == 0;
}

/* Whether it stands for all that a job holds. */
static inline bool resource_is_whole_job(const char *resource) {
    return strcmp(resource, "billing") == 0 || strcmp(resource, "node") == 0;
}

/* The rows that name the same project, QOS, queue and cluster. */
typedef struct RateGroup RateGroup;

/* The prices that hold for one owner until the next change. */
typedef struct {
    Period period;
    const Rate *cpu, *gpu, *mem_gib, *node, *billing; /* NULL where no row applies */
    const RateGroup *groups[RATE_SPECIFICITIES];      /* that match, the most specific first */
    size_t group_count;
} PriceSet;

PriceSet prices_at(const RateCard *card, const Owner *owner, Time time);
/* The row for a resource, in any letter case, or NULL. */
const Rate *price_set_find(const PriceSet *set, const char *resource);
/* The row that prices a resource, or NULL. For "gpu:TYPE" it is that for `gpu`, if that is more specific or the only
 * one. */
const Rate *price_set_rate(const PriceSet *set, const char *resource);
/* The same in one step. */
const Rate *prices_rate(const RateCard *card, const Owner *owner, const char *resource, Time time);
/* Any row that puts a price above 0 on a GPU type, a licence or another of a run's holdings; else NULL. */
const Rate *price_set_any_holding(const PriceSet *set);

/* Money per hour at list price, for estimates. NAN where the card puts no price on it. */
typedef struct {
    double cpu; /* one CPU; a price per node or per billing unit is spread over the run's CPUs */
    double gpu; /* the mean of the run's GPUs */
    double mem_gib;
} HourlyCost;

HourlyCost price_set_hourly(const PriceSet *set, const Shape *shape);

/* The moment whose prices stand for a whole run in an estimate: its last. */
static inline Time price_time(const Run *run) {
    return run->end == UNKNOWN ? TIME_MAX : MAX(run->start, run->end - 1);
}

/* At that moment. */
HourlyCost prices_hourly(const RateCard *card, const Run *run);
