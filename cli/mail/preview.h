/* A folder of messages as .eml files, named KIND-LABEL.eml. */
#pragma once

#include "core/base/fail.h"

typedef struct Preview Preview;

/* `folder` must outlive it, and is made with the first message. */
Preview *preview_new(const char *folder);
void preview_free(Preview *preview);

/* Returns the file's name, which no other message of this run has and which the preview owns. NULL on failure. */
const char *preview_write(Preview *preview, const char *kind, const char *label, GBytes *message, GError **error);

/* Moves the messages of these `kinds`, which end with NULL, that an earlier run left to the subfolder "earlier". They
 * may be to someone who has since opted out, and must not pass for this run's. */
bool preview_set_aside_others(const Preview *preview, const char *const *kinds, GError **error);
