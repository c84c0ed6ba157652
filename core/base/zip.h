/* A ZIP archive, made in memory and compressed as quickly as zlib can. The same members give the same bytes. */
#pragma once

#include "core/base/span.h"

typedef struct Zip Zip;

Zip *zip_new(void);
/* Begins a member, and ends the one before. */
void zip_begin(Zip *zip, const char *name);
/* Adds to that member. Neither it nor the archive may reach 4 GiB. */
void zip_write(Zip *zip, Span bytes);
/* Frees `zip`. */
GBytes *zip_finish(Zip *zip);
