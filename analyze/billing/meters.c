#include "analyze/billing/meters.h"

typedef struct {
    const char *key;
    Time term;
    Wide used;
    int64_t latest; /* its last place in the log, or UNKNOWN */
} AllocationMeter;

struct Meters {
    GHashTable *meters; /* a set */
    GArray *log;
    uint64_t digest;
};

static guint meter_hash(gconstpointer data) {
    const AllocationMeter *meter = data;
    return g_direct_hash(meter->key) + (guint)meter->term;
}

static gboolean meter_equal(gconstpointer left, gconstpointer right) {
    const AllocationMeter *a = left, *b = right;
    return a->key == b->key && a->term == b->term;
}

Meters *meters_new(void) {
    Meters *meters = g_new(Meters, 1);
    *meters =
        (Meters){g_hash_table_new_full(meter_hash, meter_equal, g_free, NULL), g_array_new(false, false, sizeof(Draw))};
    return meters;
}

void meters_free(Meters *meters) {
    if (!meters)
        return;
    g_hash_table_unref(meters->meters);
    g_array_unref(meters->log);
    g_free(meters);
}

/* The digest is a weighted sum, so it does not depend on the order or the size of the draws. */
static uint64_t digest_weight(const Draw *draw) {
    uint64_t weight = (uint64_t)draw->term;
    for (const char *c = draw->key; *c; c++)
        weight = (weight ^ (guchar)*c) * UINT64_C(0x100000001b3);
    return weight | 1;
}

void meters_add(Meters *meters, Draw draw) {
    if (draw.used == 0 && draw.demand == 0 && !draw.omitted)
        return;
    AllocationMeter *meter = g_hash_table_lookup(meters->meters, &(AllocationMeter){draw.key, draw.term});
    if (!meter) {
        meter = g_new(AllocationMeter, 1);
        *meter = (AllocationMeter){draw.key, draw.term, 0, UNKNOWN};
        g_hash_table_add(meters->meters, meter);
    }
    meter->used += draw.used;
    if (draw.kind == ALLOCATION_PREPAID)
        meters->digest += digest_weight(&draw) * (uint64_t)draw.used;
    Draw *latest = meter->latest == UNKNOWN ? NULL : &g_array_index(meters->log, Draw, meter->latest);
    if (latest && latest->when.from == draw.when.from && latest->when.to == draw.when.to) {
        latest->used += draw.used;
        latest->demand += draw.demand;
        latest->omitted |= draw.omitted;
        return;
    }
    meter->latest = meters->log->len;
    g_array_append_val(meters->log, draw);
}

void meters_count(Meters *meters, const Allocation *allocation, Period term, Period when, MeterCount counted) {
    meters_add(meters, (Draw){allocation->key, allocation->kind, meters_term_id(allocation, term), when, counted.used,
                              counted.omitted, counted.demand});
}

Wide meters_used(const Meters *meters, const Allocation *allocation, Period term) {
    const AllocationMeter *meter =
        g_hash_table_lookup(meters->meters, &(AllocationMeter){allocation->key, meters_term_id(allocation, term)});
    return meter ? meter->used : 0;
}

const GArray *meters_log(const Meters *meters) {
    return meters->log;
}

uint64_t meters_prepaid_digest(const Meters *meters) {
    return meters->digest;
}
