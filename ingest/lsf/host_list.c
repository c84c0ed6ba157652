#include "ingest/lsf/host_list.h"

#include "core/base/parse.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "ingest/lsf/words.h"

typedef struct {
    Span name;
    int64_t slots;
} HostSlots;

struct HostList {
    GArray *hosts; /* of HostSlots, in order of first mention; a name can recur */
    GString *text;
    int64_t slots;
};

HostList *host_list_new(void) {
    HostList *list = g_new(HostList, 1);
    *list = (HostList){g_array_new(false, false, sizeof(HostSlots)), g_string_new(NULL), 0};
    return list;
}

void host_list_free(HostList *list) {
    if (!list)
        return;
    g_array_unref(list->hosts);
    g_string_free(list->text, true);
    g_free(list);
}

void host_list_clear(HostList *list) {
    if (list->slots > 0)
        g_array_set_size(list->hosts, 0);
    list->slots = 0;
}

static bool read_entry(Span entry, HostSlots *host) {
    *host = (HostSlots){entry, 1};
    if (entry.size == 0)
        return false;
    const Span count = words_take_number(&entry);
    if (span_take(&entry, "*")) {
        host->name = entry;
        if (!parse_count(count, &host->slots) || host->slots < 1 || host->slots > INT32_MAX)
            return false;
    }
    return host->name.size > 0;
}

bool host_list_add(HostList *list, Span entry) {
    HostSlots host;
    if (!read_entry(entry, &host))
        return false;
    list->slots += host.slots;
    HostSlots *last = list->hosts->len > 0 ? &g_array_index(list->hosts, HostSlots, list->hosts->len - 1) : NULL;
    if (last && span_equal(last->name, host.name))
        last->slots += host.slots;
    else
        g_array_append_val(list->hosts, host);
    return true;
}

bool host_list_remove(HostList *list, Span entry) {
    HostSlots gone;
    if (!read_entry(entry, &gone))
        return false;
    for (guint i = list->hosts->len; gone.slots > 0 && i-- > 0;) {
        HostSlots *host = &g_array_index(list->hosts, HostSlots, i);
        if (!span_equal(host->name, gone.name))
            continue;
        const int64_t slots = MIN(host->slots, gone.slots);
        host->slots -= slots;
        gone.slots -= slots;
        list->slots -= slots;
        if (host->slots == 0)
            g_array_remove_index(list->hosts, i);
    }
    return gone.slots == 0;
}

int64_t host_list_slots(const HostList *list) {
    return list->slots;
}

static int compare_hosts(const void *a, const void *b) {
    const Span x = ((const HostSlots *)a)->name, y = ((const HostSlots *)b)->name;
    const int order = memcmp(x.at, y.at, MIN(x.size, y.size));
    return order != 0 ? order : (x.size > y.size) - (x.size < y.size);
}

const char *host_list_text(HostList *list, int64_t *hosts) {
    if (list->hosts->len > 1)
        g_array_sort(list->hosts, compare_hosts);
    const HostSlots *all = (const HostSlots *)(void *)list->hosts->data;
    g_string_truncate(list->text, 0);
    *hosts = 0;
    for (guint i = 0; i < list->hosts->len;) {
        const Span name = all[i].name;
        int64_t slots = 0;
        for (; i < list->hosts->len && span_equal(all[i].name, name); i++)
            slots += all[i].slots;
        if ((*hosts)++ > 0)
            g_string_append_c(list->text, ',');
        text_append_count(list->text, slots);
        g_string_append_c(list->text, '*');
        g_string_append_len(list->text, name.at, (gssize)name.size);
    }
    return list->text->str;
}

static void clear_size(void *size) {
    g_free(((EarlierSize *)size)->hosts);
}

GArray *earlier_sizes_new(void) {
    GArray *sizes = g_array_new(false, false, sizeof(EarlierSize));
    g_array_set_clear_func(sizes, clear_size);
    return sizes;
}

void host_list_keep_size(HostList *list, Time until, GArray *sizes) {
    EarlierSize size = {until, list->slots};
    size.hosts = g_strdup(host_list_text(list, &size.nodes));
    g_array_append_val(sizes, size);
}
