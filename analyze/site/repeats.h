/* `collect` stores the same listings again and again. Only those that can change a timeline need to be read. */
#pragma once

#include "sql/site/snapshots.h"

/* Files imported this close together are parts of one picture: none of them takes away what another says. */
#define SURVEY_WINDOW HOUR

/* Takes the others out of `listings`, a GArray of Dated in order. */
void repeats_drop(GArray *listings);
