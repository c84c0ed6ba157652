/* The monthly review while it is being put together. Each section adds its pages, findings, CSV files and notes on
 * method; the first and last pages are made from those at the end. */
#pragma once

#include "report/document.h"

typedef struct Review Review;

const Language *review_language(const Review *review);
const Zone *review_zone(const Review *review);

/* Where a section draws, after the sections before it. */
Document *review_body(Review *review);

/* A translated sentence or two for page one, which shows the five weightiest. `weight`, from 0 to 1, is about the
 * share of the cluster's time or money that the finding concerns. */
void review_finding(Review *review, double weight, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A translated paragraph for the closing page: how a figure is worked out, or what was assumed or missing. */
void review_method(Review *review, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The table in full, as NAME.csv. */
void review_csv(Review *review, const char *name, const Table *table);
