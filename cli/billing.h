/* Loads the lists that the settings of [billing] name. The ledger must be open, since dates are in its zone. */
#pragma once

#include "cli/session.h"
#include "core/credits.h"
#include "core/projects.h"
#include "core/rates.h"

/* For a Command's own options. */
/* clang-format off */
#define RATES_OPTION {"rates", "FILE", "The rate card", "billing.rates"}
#define PROJECTS_OPTION {"projects", "FILE", "The project list", "billing.projects"}
#define CREDITS_OPTION {"credits", "FILE", "Credits and one-off charges", "billing.credits"}
/* clang-format on */

/* Each gives an empty list if no file is named, and NULL if the file cannot be read. */
RateCard *load_rate_card(const Session *session, GError **error);
ProjectList *load_project_list(const Session *session, GError **error);
/* Of Credit. */
GArray *load_credits(const Session *session, GError **error);
