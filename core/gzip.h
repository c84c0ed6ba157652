/* Bytes in gzip's format, in memory. */
#pragma once

#include "core/error.h"
#include "core/span.h"

GBytes *gzip_pack(GBytes *plain, GError **error);
GBytes *gzip_unpack(Span packed, GError **error);
