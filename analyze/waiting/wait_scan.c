#include "analyze/waiting/wait_scan.h"

#include <pthread.h>

typedef struct {
    const Filter *filter;
    WaitVisitor *visit;
    void *data;
} WaitListener;

struct WaitScan {
    Scope scope;
    GArray *listeners; /* of WaitListener */
    bool everyone;     /* one of them asked for that */
    pthread_mutex_t lock;
    bool has_run;
    WaitFindings findings;
    GError *error;
};

WaitScan *wait_scan_new(const Scope *scope) {
    WaitScan *scan = g_new(WaitScan, 1);
    *scan = (WaitScan){*scope, g_array_new(false, false, sizeof(WaitListener)), .lock = PTHREAD_MUTEX_INITIALIZER};
    return scan;
}

void wait_scan_free(WaitScan *scan) {
    if (!scan)
        return;
    g_array_unref(scan->listeners);
    g_free(scan->findings.stranded);
    g_clear_error(&scan->error);
    g_free(scan);
}

void wait_scan_add(WaitScan *scan, bool everyone, WaitVisitor *visit, void *data) {
    g_array_append_val(scan->listeners, ((WaitListener){everyone ? NULL : scan->scope.filter, visit, data}));
    scan->everyone |= everyone;
}

static void tell_listeners(const Run *run, const WaitPart *parts, size_t count, void *data) {
    const GArray *listeners = data;
    for (guint i = 0; i < listeners->len; i++) {
        const WaitListener *listener = &g_array_index(listeners, WaitListener, i);
        if (filter_passes(listener->filter, run))
            listener->visit(run, parts, count, listener->data);
    }
}

static void run_once(WaitScan *scan) {
    const Scope *scope = &scan->scope;
    scan->has_run = true;
    g_autoptr(Filter) clusters = filter_only(scope->filter, scope->runs, "cluster");
    const Scope widest = scope_with_filter(scope, scan->everyone ? clusters : scope->filter);
    const RunDetail detail = filter_is_by_run(scope->filter) ? WITH_TEXT : WITHOUT_TEXT;
    if (scan->listeners->len > 0)
        waits_infer(&widest, detail, tell_listeners, scan->listeners, &scan->findings, &scan->error);
}

const WaitFindings *wait_scan_run(WaitScan *scan, GError **error) {
    pthread_mutex_lock(&scan->lock);
    if (!scan->has_run)
        run_once(scan);
    pthread_mutex_unlock(&scan->lock);
    if (scan->error)
        g_propagate_error(error, g_error_copy(scan->error));
    return scan->error ? NULL : &scan->findings;
}
