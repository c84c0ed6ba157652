#include "analyze/site/held.h"

/* The holding of that resource if its amount changes during the run, else NULL. */
static const Holding *phased_holding(const Shape *shape, const char *resource) {
    for (uint32_t i = 0; i < shape->holding_count; i++) {
        const Holding *holding = &shape->holdings[i];
        const char *name = holding->resource ? holding->resource : "mem_gib";
        if (holding->phase_count > 0 && holding->peak > 0 && g_str_equal(resource, name))
            return holding;
    }
    return NULL;
}

HeldAmount held_amount(const Run *run, const char *resource, ResourceUse use, RunPart part) {
    if (run->start == UNKNOWN || part.micros == 0 || isnan(use.allocated))
        return (HeldAmount){{0}};
    double amount = use.allocated * MICROS / (double)part.micros;
    int64_t seconds = run->elapsed;
    const Holding *phased = phased_holding(run->shape, resource);
    if (phased) {
        amount = (double)phased->peak / (phased->resource ? 1000 : (double)GIB);
        seconds = (int64_t)(holding_integral(phased, run->elapsed * MICROS) / phased->peak / MICROS);
    }
    return (HeldAmount){{run->start, MIN(run->start + seconds, run->end)}, amount};
}
