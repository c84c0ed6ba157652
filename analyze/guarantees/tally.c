#include "analyze/guarantees/tally.h"

static void tally_free(void *tally) {
    g_hash_table_unref(((GuaranteeSums *)tally)->delays);
    g_free(tally);
}

GPtrArray *tallies_new(void) {
    return g_ptr_array_new_with_free_func(tally_free);
}

GuaranteeSums *tally_of(GPtrArray *tallies, const Pool *pool, const Guarantee *guarantee) {
    for (guint i = 0; i < tallies->len; i++) {
        GuaranteeSums *tally = tallies->pdata[i];
        if (tally->type == pool->type && strcmp(tally->pool, pool->name) == 0 &&
            strcmp(tally->service_class, guarantee->service_class) == 0)
            return tally;
    }
    GuaranteeSums *tally = g_new(GuaranteeSums, 1);
    *tally = (GuaranteeSums){pool->name, guarantee->service_class, pool->type,
                             .delays = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    g_ptr_array_add(tallies, tally);
    return tally;
}
