/* Hash tables whose values are made when a key is first met. They never own their keys. */
#pragma once

#include <glib.h>

/* Each key has a GPtrArray. With NULL for both functions, keys are compared as pointers. */
static inline GHashTable *multimap_new(GHashFunc hash, GEqualFunc equal) {
    return g_hash_table_new_full(hash, equal, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static inline void multimap_add(GHashTable *map, const void *key, const void *item) {
    GPtrArray *items = g_hash_table_lookup(map, key);
    if (!items) {
        items = g_ptr_array_new();
        g_hash_table_insert(map, (void *)key, items);
    }
    g_ptr_array_add(items, (void *)item);
}

/* A new array with the items of each of `keys` in turn. */
static inline GPtrArray *multimap_collect(GHashTable *map, const GPtrArray *keys) {
    GPtrArray *all = g_ptr_array_new();
    for (guint i = 0; i < keys->len; i++) {
        GPtrArray *items = g_hash_table_lookup(map, keys->pdata[i]);
        if (items)
            g_ptr_array_extend(all, items, NULL, NULL);
    }
    return all;
}

/* Each key, compared as a pointer, has a struct. */
static inline GHashTable *struct_map_new(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

/* The key's struct of `size` bytes, which begins as zeros. */
static inline void *struct_map_at(GHashTable *map, const void *key, size_t size) {
    void *value = g_hash_table_lookup(map, key);
    if (!value) {
        value = g_malloc0(size);
        g_hash_table_insert(map, (void *)key, value);
    }
    return value;
}
