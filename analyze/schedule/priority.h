/* The order in which the model's scheduler looks at jobs: Slurm's multifactor priority, or LSF's queue priority and
 * dynamic priority. The fairshare factors are those of analyze/fairshare/factors.h. */
#pragma once

#include "analyze/schedule/model.h"

/* The rules, and the usage that the scheduler remembered when the stretch began. */
typedef struct PriorityRules PriorityRules;

/* `model` must outlive them. */
PriorityRules *priority_rules_new(const Model *model, GError **error);
void priority_rules_free(PriorityRules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PriorityRules, priority_rules_free)

/* How many accounts and users the share trees have; 0 without any. */
int64_t priority_rules_accounts(const PriorityRules *rules);
/* Whether the ledger says how much each factor counts. If not, fairshare alone does. */
bool priority_rules_have_weights(const PriorityRules *rules);
/* Whether the two would give any job another priority. */
bool priority_rules_differ(const PriorityRules *a, const PriorityRules *b);

/* The priorities as they change in one replay. */
typedef struct Priorities Priorities;

/* Slurm works them out at fixed intervals. `phase`, from 0 to 1, says when in the interval the stretch begins. */
Priorities *priorities_new(const PriorityRules *rules, double phase);
void priorities_free(Priorities *priorities);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Priorities, priorities_free)

/* Notes that a job which runs from `start` begins (`sign` is 1) or ends (-1) at `now`. */
void priorities_count(Priorities *priorities, const ModelJob *job, Time start, Time now, int sign);

/* Works them out anew if that is due. While jobs wait, call it at each new time before the functions beside it. */
void priorities_advance(Priorities *priorities, Time now);

/* The lowest goes first. */
uint32_t priorities_rank(const Priorities *priorities, const ModelJob *job, Time ready);
