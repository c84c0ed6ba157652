/* On what terms each run of a period is charged, and to whom. */
#pragma once

#include "analyze/billing/queue_limits.h"
#include "core/money/credits.h"
#include "core/money/invoice.h"

/* What becomes of a run's time. */
typedef enum {
    TREAT_BILLED,
    TREAT_WAIVED,       /* by its state */
    TREAT_REFUNDED,     /* waived by the credits list */
    TREAT_NOT_BILLABLE, /* waived by the project list */
    TREAT_UNPRICED,
    TREAT_RUNAWAY,  /* held */
    TREAT_UNLISTED, /* held: its project is not on the list, or not known */
    TREAT_COUNT
} Treatment;

/* The words for them in CSV, by Treatment. */
extern const Label treatment_labels[];

/* A preview puts an amount on what an invoice may not: memory in an assumed unit, and usage without a project. */
typedef enum { FOR_PREVIEW, FOR_INVOICE } Purpose;

typedef enum { LICENSES_BY_SETTING, LICENSES_WHOLE_RUN, LICENSES_WHILE_RESERVED } LicenseHours;

/* One edition of the terms, made ready. */
typedef struct {
    const Edition *edition;
    const Terms *terms;
    bool waived[STATE_COUNT];
    bool prices_gpus, prices_licenses; /* anywhere on its rate card */
} ReadyEdition;

/* The usage of one Owner, or that part of it which was moved to another project. */
typedef struct {
    Owner owner;
    size_t index;                                  /* accounts are numbered from 0 as they are first asked for */
    const char *payer, *project, *cluster, *queue; /* interned; each may be NULL */
    const char *payer_before;                      /* under the editions before its own */
    bool is_derived; /* `owner` is not the ledger's: its job was moved, or it is no run's */
    const ReadyEdition *edition;
    const Membership *member; /* NULL if it is not on the project list */
    Treatment treatment;      /* TREAT_BILLED, TREAT_NOT_BILLABLE or TREAT_UNLISTED */
    Decimal discount;
    LicenseHours license_hours;
    GPtrArray *allocations; /* of Allocation *: those that hold for it at any time; NULL if there are none */
    const GArray *funds;    /* of FundSpan; NULL if the payer's own fund code takes all */
    PriceSet prices;        /* the last that were asked for */
} BillingAccount;

typedef struct {
    const GArray *editions;        /* of Edition */
    const AllocationList *budgets; /* today's list, of which only the budgets count; may be NULL */
    const GArray *job_credits;     /* of JobCredit */
    QueueLimits *queue_limits;
    Purpose purpose;
} ChargerSpec;

/* For one thread at a time. */
typedef struct Charger Charger;

/* What `spec` points to, and `runs`, must outlive it. */
Charger *charger_new(ChargerSpec spec, const Runs *runs, GError **error);
void charger_free(Charger *charger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Charger, charger_free)

/* The charger owns the accounts. */
BillingAccount *charger_account(Charger *charger, const Run *run);
/* For an Owner of the ledger: the account of those of its runs that were not moved. */
BillingAccount *charger_owner_account(Charger *charger, const Owner *owner);
/* A new one for what is no run: the unused time of a reservation, and a one-off charge. */
BillingAccount *charger_add_account(Charger *charger, Owner owner);
BillingAccount *charger_one_off_account(Charger *charger, const Line *one_off);

/* Whether a job of that project is moved to another. */
bool charger_moves_from(const Charger *charger, const char *project);

/* TREAT_BILLED if the run is neither waived nor held, whether or not it has a price. */
Treatment charger_treatment(const Charger *charger, const BillingAccount *account, const Run *run);
/* Whether usage with that doubt gets an amount. */
bool charger_prices_doubt(const Charger *charger, Doubt doubt);

const PriceSet *billing_account_prices(BillingAccount *account, Time time);
