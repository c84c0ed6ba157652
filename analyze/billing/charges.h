/* What one run is charged. Bills, the CSV behind an invoice and `bill --job` all count through here. */
#pragma once

#include "analyze/billing/charger.h"

typedef struct {
    const char *resource;
    const char *gpu_type; /* "gpu:TYPE" where that is known, also if the row for `gpu` prices it; else NULL */
    const Rate *rate;     /* NULL if it has no price */
    Doubt doubt;
    bool reserved;
    Wide quantity;
} Charge;

/* NO_DECIMAL if it has none. */
static inline Decimal charge_price(const Charge *charge) {
    return charge->rate ? charge->rate->price : NO_DECIMAL;
}

/* Whether it is for `resource`, in any letter case. `gpu` is all types together. */
bool charge_is_for(const Charge *charge, const char *resource);

/* The quantity of one resource that was allocated; UNKNOWN if the export does not say. */
typedef struct {
    const char *resource;
    Wide quantity;
    bool reserved; /* counted while it was set aside, not for the whole run */
} Allotment;

/* The first allotments of every slice. Typed GPUs, licences and the like follow them. */
enum { ALLOTTED_CPUS, ALLOTTED_NODES, ALLOTTED_MEMORY, ALLOTTED_GPUS, ALLOTTED_BILLING, ALLOTTED_ALWAYS };

/* The part of a run in which no price changes, or the sum of many such parts. Start from all zeros. */
typedef struct {
    Period period; /* all time for a run without dates */
    int64_t micros;
    Allotment *allotments;
    size_t allotment_count;
    bool memory_assumed;   /* see DOUBT_ASSUMED */
    bool holdings_unknown; /* the export is silent on what would follow the first allotments */
    Treatment treatment;
    const Rate *clash[2]; /* a `billing` row and another that both price it, which leaves it unpriced; else NULL */
    Charge *charges;
    size_t count; /* 0 if it is waived or held */
    size_t room;  /* for allotments */
} PricedSlice;

void priced_slice_clear(PricedSlice *slice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PricedSlice, priced_slice_clear)

/* Makes it empty, with nothing of the first allotments. */
void priced_slice_reset(PricedSlice *slice);
/* The allotment of a resource, in any letter case. One of nothing is added if there is none. */
Allotment *priced_slice_allotment(PricedSlice *slice, const char *resource);
/* Its quantity, priced or not. May be UNKNOWN. */
Wide priced_slice_quantity(const PricedSlice *slice, const char *resource);

/* Fills in the slice that begins `*rest`, and moves `*rest` past it. Returns false when the run has no more. */
bool charges_next_slice(const Charger *charger, BillingAccount *account, const Run *run, Period *rest,
                        PricedSlice *slice);

/* Prices the summed allotments of runs that have ended, and that are treated as their account is. Returns false if that
 * may not give the sum of their own charges. */
bool charges_of_sum(const Charger *charger, BillingAccount *account, PricedSlice *slice);
