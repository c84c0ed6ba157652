/* The readers behind lsf_job_readers. */
#pragma once

#include "ingest/reader.h"

extern const Reader acct_log_reader, bacct_reader, bhist_reader;

/* What to run to get an export that holds usable jobs. */
#define BACCT_COMMAND "LSB_DISPLAY_YEAR=Y bacct -u all -l -C YYYY/MM/DD/00:00,YYYY/MM/DD/00:00"
#define BHIST_COMMAND "LSB_DISPLAY_YEAR=Y bhist -u all -a -l -n 0"
