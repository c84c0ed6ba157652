/* How a cluster was configured at any moment, put together from its dated snapshots. What no snapshot says is UNKNOWN,
 * NAN or NULL: no default is filled in here. */
#pragma once

#include "core/run/sink.h"
#include "core/settings/settings.h"
#include "core/site/amounts.h"
#include "core/site/shares.h"
#include "sql/ledger/ledger.h"

/* Reads each topic from the ledger once, when it is first asked for. Text in any result lasts as long as the Site. */
typedef struct Site Site;

/* The arguments must outlive it. */
Site *site_new(Ledger *ledger, const Cluster *cluster);
void site_free(Site *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Site, site_free)

/* Lays a snapshot that is not stored over the ledger's, for all time. Call it before anything is asked of `site`.
 * A sheet of shares changes or adds the nodes that it names and keeps the rest; any other tree replaces the ledger's.
 * A listing of nodes adds to the ledger's, and replaces them if it has more than half of them.
 * Returns whether the snapshot says anything about shares. */
bool site_propose(Site *site, const Snapshot *snapshot);

typedef enum {
    SITE_SHARES = 1 << 0,
    SITE_POLICY = 1 << 1,
    SITE_QOS = 1 << 2,
    SITE_LAYOUT = 1 << 3,
    SITE_GUARANTEES = 1 << 4,
    SITE_SCHEDULING = 1 << 5,
    SITE_LIMITS = 1 << 6,
    SITE_LICENSES = 1 << 7,
    SITE_DOWNTIME = 1 << 8,
} SitePart;

/* `period` cut at each moment when one of `parts` (SitePart bits) changed, as a GArray of at least one Period. */
GArray *site_periods(Site *site, unsigned parts, Period period, GError **error);

/* Orders anything that begins with a Time, as a Period does. */
int site_by_start(const void *a, const void *b);

/* The share trees at `time`, as a GPtrArray that owns its ShareTree *: one for the cluster, one for each LSF queue with
 * fairshare, or none. `owners` (of Owner *, from any cluster; may be NULL) supplies the users that LSF's `default`,
 * `others` and `all` stand for. */
GPtrArray *site_share_trees(Site *site, Time time, const GPtrArray *owners, GError **error);

/* *tree is the latest tree taken by `time` in which sshare printed usage, or NULL. The caller frees it. */
bool site_printed_tree(Site *site, Time time, ShareTree **tree, GError **error);

typedef enum { SHARING_UNKNOWN, SHARING_FAIR_TREE, SHARING_CLASSIC, SHARING_DEPTH_OBLIVIOUS, SHARING_LSF } Sharing;
typedef enum {
    RESET_UNKNOWN,
    RESET_NEVER,
    RESET_DAILY,
    RESET_WEEKLY,
    RESET_MONTHLY,
    RESET_QUARTERLY,
    RESET_YEARLY
} Reset;

typedef struct {
    Sharing algorithm;
    /* Slurm: */
    int64_t half_life;   /* seconds; 0 for no decay */
    int64_t calc_period; /* seconds */
    Reset reset;
    bool max_tres;      /* PriorityFlags has MAX_TRES or MAX_TRES_GRES */
    bool max_tres_gres; /* the latter: GRES are added to the largest of the rest */
    double dampening;
    double weight, weight_used; /* PriorityWeightFairShare and PriorityWeightFairshareUsed */
    /* LSF, the queue's value before the cluster's: */
    double cpu_time_factor, run_time_factor, run_job_factor, committed_run_time_factor, gpu_run_time_factor;
    double hist_hours;
    int hist_run_time;     /* ENABLE_HIST_RUN_TIME: 1, 0 or UNKNOWN */
    int gpu_hist_run_time; /* ENABLE_GPU_HIST_RUN_TIME, likewise */
} SitePolicy;

/* `queue` may be NULL. */
bool site_policy(Site *site, Time time, const char *queue, SitePolicy *policy, GError **error);

/* *factor is the UsageFactor of `qos`, which may be NULL. */
bool site_qos_factor(Site *site, Time time, const char *qos, double *factor, GError **error);

/* The tokens that the cluster has of each "license:NAME": by a proposal, else by the setting `licenses`, else by the
 * listings. They last as long as `site`. */
bool site_licenses(Site *site, const Settings *settings, Time time, SiteAmounts *tokens, GError **error);

typedef struct {
    const char *name;
    int64_t cpus, threads_per_core, mem_bytes, gpus;
    SiteAmounts gres; /* each "gpu:TYPE", MIG slices too, and "shard", "mps" and "gres:NAME" */
    int64_t weight;   /* Slurm fills the lightest nodes first */
    int64_t billing;  /* its billing TRES */
    bool gres_known;  /* so that it has none but those */
} SiteNode;

/* Each is UNKNOWN if nothing says. */
typedef struct {
    int64_t cpus, mem_bytes, gpus;
} Room;

/* Adds the node's. A sum with an unknown term is unknown. */
void site_add_room(Room *sum, const SiteNode *node);

/* What the node has of any resource; NAN if that is not known. */
double site_node_amount(const SiteNode *node, const char *resource);

typedef struct {
    const char *name; /* "cpu", "mem", "node", "gpu", or a name of core/run/holding.h such as "gpu:a100" */
    double weight;    /* for one; for "mem", for one byte */
} BillingWeight;

/* Bytes that a job gets by default, and may have at most; or UNKNOWN. Where the queue sets neither the amount for a CPU
 * nor that for a node, they are the cluster's, and so is the one for a GPU where it has none. */
typedef struct {
    int64_t default_per_cpu, default_per_node, default_per_gpu;
    int64_t max_per_cpu, max_per_node;
} QueueMemory;

typedef struct {
    const char *name;
    GArray *nodes;    /* of uint32_t: indexes in SiteLayout.nodes, ascending; empty if not known */
    GArray *weights;  /* of BillingWeight; empty if it has none, or no snapshot says */
    bool described;   /* a snapshot describes the queue itself, so that empty `weights` means none */
    bool whole_nodes; /* every job gets its nodes to itself */
    int64_t max_time; /* seconds; UNKNOWN also if there is no limit */
    QueueMemory memory;
    int64_t cpus, mem_bytes, gpus; /* totals */
    int64_t priority_tier;         /* higher queues are served first: Slurm's PriorityTier, LSF's PRIORITY */
    int64_t priority_factor;       /* PriorityJobFactor */
} SiteQueue;

/* Queues and nodes. A node that is known only by name, as from a partition's list, has UNKNOWN sizes. */
typedef struct {
    GArray *queues;          /* of SiteQueue, by name */
    GArray *nodes;           /* of SiteNode */
    int64_t cpus;            /* of the whole cluster */
    GHashTable *node_places; /* for site_layout_node() */
} SiteLayout;

SiteLayout *site_layout(Site *site, Time time, GError **error);
void site_layout_free(SiteLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SiteLayout, site_layout_free)

/* NULL if there is none, or `name` is NULL. An LSF queue that no snapshot describes may use every node. */
const SiteQueue *site_layout_queue(const SiteLayout *layout, const char *name);
bool site_queue_has(const SiteQueue *queue, uint32_t node);
/* The queue's `nth` node. */
static inline SiteNode *site_queue_node(const SiteLayout *layout, const SiteQueue *queue, size_t nth) {
    return &g_array_index(layout->nodes, SiteNode, g_array_index(queue->nodes, uint32_t, nth));
}
/* An index in layout->nodes, or UNKNOWN. */
int64_t site_layout_node(const SiteLayout *layout, const char *name);
