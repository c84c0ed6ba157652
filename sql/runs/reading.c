#include "sql/runs/reading.h"

#include "core/run/holding.h"
#include "sql/blind_spots/blind_spots.h"
#include "sql/ledger/connection.h"

enum { SHAPES_REMEMBERED = 1 << 14 };

typedef struct {
    const Shape *stored;
    Shape shape;
    GPtrArray *holdings;
} ResolvedShape;

struct ClusterReading {
    const Cluster *cluster;
    const Settings *settings;
    BlindSpots *blind_spots;
    Arena *copies;         /* of the last run's records */
    ResolvedShape *shapes; /* by the low bits of Shape.index */
};

ClusterReading *reading_new(Ledger *ledger, const Cluster *cluster, GError **error) {
    BlindSpots *spots = blind_spots_load(ledger, cluster, error);
    if (!spots)
        return NULL;
    ClusterReading *reading = g_new(ClusterReading, 1);
    *reading = (ClusterReading){cluster, ledger->settings, spots, arena_new()};
    return reading;
}

void reading_free(ClusterReading *reading) {
    if (!reading)
        return;
    for (size_t i = 0; reading->shapes && i < SHAPES_REMEMBERED; i++)
        g_clear_pointer(&reading->shapes[i].holdings, g_ptr_array_unref);
    g_free(reading->shapes);
    blind_spots_free(reading->blind_spots);
    arena_free(reading->copies);
    g_free(reading);
}

bool reading_describe(Ledger *ledger, const Cluster *cluster, GString *text, GError **error) {
    g_autoptr(BlindSpots) spots = blind_spots_load(ledger, cluster, error);
    if (!spots)
        return false;
    blind_spots_describe(spots, g_string_append_c(text, ' '));
    const HoldingRules rules = holding_rules(ledger->settings, cluster->name);
    g_string_append_printf(text, " %s %s %s %s %d", holding_unit_name(rules.mem_unit),
                           holding_scope_name(rules.mem_scope), holding_scope_name(rules.gpu_scope),
                           holding_scope_name(rules.other_scope), rules.licenses_lapse);
    return true;
}

static const Shape *resolve(ClusterReading *reading, const Shape *stored) {
    if (!stored->resources)
        return stored;
    if (!reading->shapes)
        reading->shapes = g_new0(ResolvedShape, SHAPES_REMEMBERED);
    ResolvedShape *resolved = &reading->shapes[stored->index % SHAPES_REMEMBERED];
    if (resolved->stored != stored) {
        g_clear_pointer(&resolved->holdings, g_ptr_array_unref);
        *resolved = (ResolvedShape){stored, *stored, g_ptr_array_new_with_free_func(g_free)};
        holdings_resolve(&resolved->shape, reading->cluster, reading->settings, resolved->holdings);
    }
    return &resolved->shape;
}

Run reading_of_stored(ClusterReading *reading, const Run *stored) {
    Run run = *stored;
    run.shape = resolve(reading, stored->shape);
    arena_reset(reading->copies);
    if (blind_spots_hide_gpus(reading->blind_spots, &run)) {
        Shape *shape = arena_copy(reading->copies, run.shape, sizeof *shape);
        shape->gpus = UNKNOWN;
        run.shape = shape;
    }
    blind_spots_hide_gpu_use(reading->blind_spots, &run, reading->copies);
    return run;
}
