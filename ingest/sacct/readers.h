/* The two readers of what sacct prints. */
#pragma once

#include "ingest/reader.h"

extern const Reader sacct_text_reader, sacct_json_reader;
