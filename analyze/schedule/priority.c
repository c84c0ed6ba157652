/* On Slurm, priority = the sum of weight x factor, each factor from 0 to 1 (slurm.schedmd.com/priority_multifactor):
 *
 *     age         the time since the job became ready, over PriorityMaxAge
 *     fairshare   of its association; FairshareUsed is the same over consumed CPU time
 *     job size    the mean of its parts of the cluster's nodes and CPUs
 *     queue, QOS  its own priority over the highest
 *     resources   its part of the cluster's CPUs, memory and GPUs
 *
 * On LSF only fairshare counts. On both, a queue of a higher tier comes first, and ties go to the earlier job. */
#include "analyze/schedule/priority.h"

#include "analyze/fairshare/factors.h"
#include "analyze/schedule/pace.h"

/* A rank is the number of higher tiers, then how far the priority falls short of the sum of the weights. */
enum { PRIORITY_BITS = 24, TIERS_MAX = 255 };

typedef struct {
    const ShareTree *tree;
    SitePolicy policy;
    double decay;   /* usage shrinks by e^-decay each second */
    uint32_t first; /* the position of its root among the nodes of all trees */
} RankedTree;

typedef struct {
    const RankedTree *tree; /* NULL outside them all */
    uint32_t account;       /* among the nodes of all trees */
    uint32_t higher_tiers;
    double fixed; /* the terms for queue and QOS */
    const ShareRate *rate;
} OwnerPriority;

typedef struct {
    double age, fairshare, fairshare_used, size, cpus, memory, gpus, sum;
} PriorityWeights;

struct PriorityRules {
    const Model *model;
    GPtrArray *owned_trees, *tariffs;
    GArray *trees; /* of RankedTree */
    uint32_t accounts;
    OwnerPriority *owners; /* by Owner.index */
    Recent *remembered;    /* by account */
    PriorityWeights weights;
    bool weights_known, dynamic;
    int64_t interval;
    Room size;
};

/* One user in one tree. */
typedef struct {
    Recent past;                   /* decayed up to `settled` */
    double charging, consuming;    /* a second, by the jobs that run */
    double cpus, gpus;             /* of those */
    double cpu_starts, gpu_starts; /* the sums of each job's CPUs or GPUs times its start */
    Time settled;
    double factor; /* the terms for fairshare */
} PriorityAccount;

struct Priorities {
    const PriorityRules *rules;
    PriorityAccount *accounts;
    Time phase, renewed, allowed;
    Pace pace;
};

static double or_zero(double value) {
    return value > 0 ? value : 0;
}

static double part_of(double part, double whole) {
    return part > 0 && whole > 0 ? fmin(part / whole, 1) : 0;
}

static bool read_weights(PriorityRules *rules, const Rules *site, GError **error) {
    const SiteScheduling *scheduling = &rules->model->scheduling;
    SitePolicy policy;
    if (!rules_policy(site, rules->model->moment, NULL, &policy, error))
        return false;
    rules->dynamic = policy.algorithm == SHARING_LSF;
    rules->interval = rules->dynamic ? 1 : policy.calc_period;
    rules->weights_known = rules->dynamic || scheduling->multifactor == 0 || !isnan(policy.weight);
    PriorityWeights *weights = &rules->weights;
    if (scheduling->multifactor == 0)
        return true;
    *weights = (PriorityWeights){or_zero(scheduling->weight_age),
                                 isnan(policy.weight) ? 1 : policy.weight,
                                 or_zero(policy.weight_used),
                                 or_zero(scheduling->weight_job_size),
                                 or_zero(amounts_find(scheduling->weight_resources, "cpu")),
                                 or_zero(amounts_find(scheduling->weight_resources, "mem_gib")),
                                 or_zero(amounts_find(scheduling->weight_resources, "gpu"))};
    weights->sum = weights->age + weights->fairshare + weights->fairshare_used + weights->size + weights->cpus +
                   weights->memory + weights->gpus + or_zero(scheduling->weight_queue) +
                   or_zero(scheduling->weight_qos);
    return true;
}

static bool read_trees(PriorityRules *rules, const Rules *site, GError **error) {
    const Model *model = rules->model;
    rules->owned_trees = site_share_trees(model->site, model->moment, runs_owners(model->scope->runs), error);
    if (!rules->owned_trees)
        return false;
    for (guint i = 0; i < rules->owned_trees->len; i++) {
        RankedTree ranked = {rules->owned_trees->pdata[i], .first = rules->accounts};
        if (!rules_policy(site, model->moment, ranked.tree->queue, &ranked.policy, error))
            return false;
        ranked.decay = decay_rate(&ranked.policy);
        g_array_append_val(rules->trees, ranked);
        rules->accounts += (uint32_t)ranked.tree->count;
    }
    rules->remembered = g_new0(Recent, rules->accounts);
    return true;
}

/* Returns whether any tree has the owner. */
static bool find_account(const PriorityRules *rules, const Owner *owner, OwnerPriority *priority) {
    for (guint i = 0; i < rules->trees->len && !priority->tree; i++) {
        const RankedTree *ranked = &g_array_index(rules->trees, RankedTree, i);
        const int32_t node = share_tree_covers(ranked->tree, owner) ? share_tree_find(ranked->tree, owner) : UNKNOWN;
        if (node == UNKNOWN)
            continue;
        priority->tree = ranked;
        priority->account = ranked->first + (uint32_t)node;
    }
    return priority->tree != NULL;
}

static const ShareRate *rate_at(const ShareTariff *tariff, Time time) {
    guint i = 0;
    while (i + 1 < tariff->rates->len && g_array_index(tariff->rates, ShareRate, i).period.to <= time)
        i++;
    return &g_array_index(tariff->rates, ShareRate, i);
}

static bool read_usage(PriorityRules *rules, const Rules *site, GError **error) {
    const Model *model = rules->model;
    const GPtrArray *owners = runs_owners(model->scope->runs);
    const Time from = model->jobs->period.from;
    g_autofree const ShareTariff **tariffs = g_new0(const ShareTariff *, owners->len);
    rules->tariffs = tariffs_new(site, from, UNKNOWN, tariffs, error);
    g_autofree Recent *recent = rules->tariffs ? owner_recent_usage(model->scope, tariffs, from, error) : NULL;
    if (!recent)
        return false;
    for (guint i = 0; i < owners->len; i++) {
        OwnerPriority *priority = &rules->owners[i];
        if (!tariffs[i] || !find_account(rules, owners->pdata[i], priority))
            continue;
        priority->rate = rate_at(tariffs[i], model->moment);
        /* The replay counts the jobs that were running itself. */
        Recent past = {recent[i].charged, recent[i].consumed, recent[i].cpu_time};
        if (tariffs[i]->policy.hist_run_time)
            past.run_time = recent[i].run_time;
        recent_add(&rules->remembered[priority->account], &past);
    }
    return true;
}

static bool read_owner(PriorityRules *rules, const Owner *owner, GError **error) {
    const Model *model = rules->model;
    const ModelQueue *own = model_queue_of(model, owner->index);
    OwnerPriority *priority = &rules->owners[owner->index];
    int64_t highest_factor = 0;
    for (guint i = 0; i < model->queues->len; i++) {
        const ModelQueue *queue = model_queue(model, i);
        if (queue->tier > own->tier && priority->higher_tiers < TIERS_MAX)
            priority->higher_tiers++;
        highest_factor = MAX(highest_factor, queue->priority_factor);
    }
    double qos = NAN, highest_qos = NAN;
    if (!site_qos_priority(model->site, model->moment, owner->qos, &qos, &highest_qos, error))
        return false;
    if (model->scheduling.multifactor != 0)
        priority->fixed =
            or_zero(model->scheduling.weight_qos) * part_of(qos, highest_qos) +
            or_zero(model->scheduling.weight_queue) * part_of((double)own->priority_factor, (double)highest_factor);
    return true;
}

PriorityRules *priority_rules_new(const Model *model, GError **error) {
    const ModelJobs *jobs = model->jobs;
    g_autoptr(PriorityRules) rules = g_new(PriorityRules, 1);
    *rules = (PriorityRules){model, .trees = g_array_new(false, false, sizeof(RankedTree)),
                             .owners = g_new0(OwnerPriority, jobs->owner_count), .size = model_size(model)};
    for (size_t i = 0; i < jobs->owner_count; i++)
        if (jobs->owners[i] && !read_owner(rules, jobs->owners[i], error))
            return NULL;
    const Rules site = {model->scope, jobs->cluster, model->site};
    if (!read_weights(rules, &site, error) || !read_trees(rules, &site, error) ||
        (rules->accounts > 0 && !read_usage(rules, &site, error)))
        return NULL;
    return g_steal_pointer(&rules);
}

void priority_rules_free(PriorityRules *rules) {
    if (!rules)
        return;
    g_clear_pointer(&rules->owned_trees, g_ptr_array_unref);
    g_clear_pointer(&rules->tariffs, g_ptr_array_unref);
    g_array_unref(rules->trees);
    g_free(rules->owners);
    g_free(rules->remembered);
    g_free(rules);
}

int64_t priority_rules_accounts(const PriorityRules *rules) {
    return rules->accounts;
}

bool priority_rules_have_weights(const PriorityRules *rules) {
    return rules->weights_known;
}

static bool trees_differ(const RankedTree *a, const RankedTree *b) {
    const SitePolicy *x = &a->policy, *y = &b->policy;
    bool differ = a->tree->count != b->tree->count || x->algorithm != y->algorithm || a->decay != b->decay ||
                  x->dampening != y->dampening || x->cpu_time_factor != y->cpu_time_factor ||
                  x->run_time_factor != y->run_time_factor || x->run_job_factor != y->run_job_factor;
    for (size_t i = 0; !differ && i < a->tree->count; i++)
        differ = a->tree->nodes[i].shares != b->tree->nodes[i].shares;
    return differ;
}

bool priority_rules_differ(const PriorityRules *a, const PriorityRules *b) {
    const PriorityWeights *x = &a->weights, *y = &b->weights;
    bool differ = a->trees->len != b->trees->len || x->sum != y->sum || x->age != y->age || x->size != y->size ||
                  x->fairshare != y->fairshare || x->fairshare_used != y->fairshare_used;
    for (guint i = 0; !differ && i < a->trees->len; i++)
        differ = trees_differ(&g_array_index(a->trees, RankedTree, i), &g_array_index(b->trees, RankedTree, i));
    for (size_t i = 0; !differ && i < a->model->jobs->owner_count; i++)
        differ = a->owners[i].fixed != b->owners[i].fixed || a->owners[i].higher_tiers != b->owners[i].higher_tiers;
    return differ;
}

Priorities *priorities_new(const PriorityRules *rules, double phase) {
    const ModelJobs *jobs = rules->model->jobs;
    Priorities *priorities = g_new(Priorities, 1);
    *priorities = (Priorities){rules, g_new0(PriorityAccount, rules->accounts), (Time)(phase * (double)rules->interval),
                               .pace = pace_new(jobs->period, 2e5 + jobs->count)};
    for (uint32_t i = 0; i < rules->accounts; i++)
        priorities->accounts[i] = (PriorityAccount){rules->remembered[i], .settled = jobs->period.from};
    return priorities;
}

void priorities_free(Priorities *priorities) {
    if (!priorities)
        return;
    g_free(priorities->accounts);
    g_free(priorities);
}

static void settle(PriorityAccount *account, double decay, Time now) {
    const double seconds = (double)(now - account->settled);
    if (seconds <= 0)
        return;
    const double lost = -expm1(-decay * seconds), left = 1 - lost;
    const double accrued = decay > 0 ? lost / decay : seconds;
    Recent *past = &account->past;
    past->charged = past->charged * left + or_zero(account->charging) * accrued;
    past->consumed = past->consumed * left + or_zero(account->consuming) * accrued;
    past->cpu_time = past->cpu_time * left + or_zero(account->consuming) * accrued;
    past->run_time *= left;
    account->settled = now;
}

void priorities_count(Priorities *priorities, const ModelJob *job, Time start, Time now, int sign) {
    const PriorityRules *rules = priorities->rules;
    const OwnerPriority *owner = &rules->owners[job->owner];
    if (!owner->tree)
        return;
    PriorityAccount *account = &priorities->accounts[owner->account];
    settle(account, owner->tree->decay, now);
    const double cpus = (double)MAX(job->shape->cpus, 0), gpus = (double)MAX(job->shape->gpus, 0);
    account->charging += sign * share_rate_charge(owner->rate, job->shape);
    account->consuming += sign * cpus * job->busy / 100;
    if (!rules->dynamic)
        return;
    account->cpus += sign * cpus;
    account->gpus += sign * gpus;
    account->cpu_starts += sign * cpus * (double)start;
    account->gpu_starts += sign * gpus * (double)start;
    if (sign < 0 && owner->tree->policy.hist_run_time)
        account->past.run_time += cpus * (double)(now - start);
}

static void renew_tree(Priorities *priorities, const RankedTree *ranked, Time now) {
    const PriorityRules *rules = priorities->rules;
    PriorityAccount *accounts = priorities->accounts + ranked->first;
    g_autofree Recent *usage = g_new0(Recent, ranked->tree->count);
    for (size_t i = ranked->tree->count; i-- > 1;) {
        settle(&accounts[i], ranked->decay, now);
        Recent own = accounts[i].past;
        own.slots = accounts[i].cpus;
        own.run_time += accounts[i].cpus * (double)now - accounts[i].cpu_starts;
        own.gpu_run_time = accounts[i].gpus * (double)now - accounts[i].gpu_starts;
        recent_add(&usage[i], &own);
        recent_add(&usage[ranked->tree->nodes[i].parent], &usage[i]);
    }
    g_autofree Factors *factors = factors_compute(ranked->tree, usage, &ranked->policy);
    for (size_t i = 0; i < ranked->tree->count; i++)
        accounts[i].factor = rules->weights.fairshare * or_zero(factors[i].fairshare) +
                             rules->weights.fairshare_used * or_zero(factors[i].fairshare_used);
}

void priorities_advance(Priorities *priorities, Time now) {
    const PriorityRules *rules = priorities->rules;
    const Time due = now - (now + priorities->phase) % rules->interval;
    if (due <= priorities->renewed || now < priorities->allowed)
        return;
    for (guint i = 0; i < rules->trees->len; i++)
        renew_tree(priorities, &g_array_index(rules->trees, RankedTree, i), due);
    priorities->renewed = due;
    priorities->allowed = pace_spend(&priorities->pace, now, rules->accounts);
}

static double size_terms(const PriorityRules *rules, const Shape *shape) {
    const PriorityWeights *weights = &rules->weights;
    const double cpus = part_of((double)shape->cpus, (double)rules->size.cpus);
    double size = cpus;
    if (rules->model->nodes->len > 1)
        size = (cpus + part_of((double)shape->nodes, rules->model->nodes->len)) / 2;
    if (rules->model->scheduling.favour_small)
        size = 1 - size;
    return weights->size * size + weights->cpus * cpus +
           weights->memory * part_of((double)shape->mem_bytes, (double)rules->size.mem_bytes) +
           weights->gpus * part_of((double)shape->gpus, (double)rules->size.gpus);
}

uint32_t priorities_rank(const Priorities *priorities, const ModelJob *job, Time ready) {
    const PriorityRules *rules = priorities->rules;
    const PriorityWeights *weights = &rules->weights;
    const OwnerPriority *owner = &rules->owners[job->owner];
    double priority = owner->fixed;
    if (weights->size + weights->cpus + weights->memory + weights->gpus > 0)
        priority += size_terms(rules, job->shape);
    priority += weights->age * part_of((double)(priorities->renewed - ready), (double)rules->model->scheduling.max_age);
    if (owner->tree)
        priority += priorities->accounts[owner->account].factor;
    const double shortfall = 1 - part_of(priority, weights->sum);
    return owner->higher_tiers << PRIORITY_BITS | (uint32_t)(shortfall * ((1 << PRIORITY_BITS) - 1));
}
