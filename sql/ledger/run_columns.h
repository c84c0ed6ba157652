/* The columns of the table `run` that every run fills, each with how it is given and its value for the Run `run` in the
 * import `import`. They are in the table's order, which spares SQLite a copy of each value. */
#pragma once

#define RUN_COLUMNS(COLUMN)                                                                                            \
    COLUMN(cluster, give_signed, run->owner->cluster->id)                                                              \
    COLUMN(job, give_signed, run->job)                                                                                 \
    COLUMN(task, give_signed, run->task)                                                                               \
    COLUMN(submit, give_signed, run->submit)                                                                           \
    COLUMN(pass, give_signed, run_pass(run))                                                                           \
    COLUMN(owner, give_signed, run->owner->index + 1)                                                                  \
    COLUMN(shape, give_signed, run->shape->index + 1)                                                                  \
    COLUMN(outcome, give_signed, run->outcome->index + 1)                                                              \
    COLUMN(eligible, give_number, run->eligible)                                                                       \
    COLUMN(start, give_number, run->start)                                                                             \
    COLUMN(finish, give_number, run->end)                                                                              \
    COLUMN(elapsed, give_number, run->elapsed)                                                                         \
    COLUMN(cpu_micros, give_number, run->cpu_micros)                                                                   \
    COLUMN(mem_used, give_number, run->mem_used)                                                                       \
    COLUMN(import, give_signed, import)                                                                                \
    COLUMN(open, give_signed, run_is_open(run))                                                                        \
    COLUMN(name, give_text, run->name)                                                                                 \
    COLUMN(hosts, give_text, run->hosts)
