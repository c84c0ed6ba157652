/* The monthly review while it is being put together. Each section adds its pages, findings, CSV files and notes on
 * method; the first and last pages are made from those at the end. */
#pragma once

#include "report/document/document.h"
#include "report/review/tiles.h"

typedef struct Review Review;

typedef enum {
    READER_COMMITTEE = 1 << 0,
    READER_DIRECTOR = 1 << 1, /* is shown no login, no job and no command to type */
    READER_LEADER = 1 << 2,
    READER_USER = 1 << 3,
} ReviewReader;

/* Those who get a short document about their own jobs. It has no page one, so tiles and findings are not shown. */
#define READERS_OF_THEIR_OWN (READER_LEADER | READER_USER)

#define REVIEW_SEPARATOR "  ·  "

/* What a review is about. */
typedef struct {
    Period period;
    const char *conditions;  /* for the subtitle, each after a REVIEW_SEPARATOR */
    const char *key, *value; /* of this review among one for each value; else NULL */
    ReviewReader reader;
    Period before;       /* what page one compares with; all zeros if there is nothing */
    bool partial;        /* the ledger seems to hold only part of one of the two periods */
    const Table *stakes; /* from stakes_table(); NULL for READERS_OF_THEIR_OWN */
} Subject;

/* What `subject` points to must last until review_finish(), and the other arguments as long as the review. */
Review *review_new(const Subject *subject, const Settings *settings, const Zone *zone, const Language *language);
void review_free(Review *review);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Review, review_free)

const Language *review_language(const Review *review);
const Zone *review_zone(const Review *review);
ReviewReader review_reader(const Review *review);
const Subject *review_subject(const Review *review);

/* Says under figures what they are compared with. */
void review_note_comparison(const Review *review, Document *document);

/* A new table with the subject's rows of one that is grouped by Readership.key: all of them if there is no key. */
Table *review_own_rows(const Review *review, const Table *table);

/* Where a section draws, after the sections before it. */
Document *review_body(Review *review);
/* Page one, between the title and the findings. */
Document *review_front(Review *review);
/* The closing page, on data coverage, above the notes on method. */
Document *review_closing(Review *review);

/* What is at stake, on one scale from 0 to 1 for all resources: the share of the period's usage at list price where
 * there is a rate card, else the share of the cluster. Give what the finding is about (hours idle, missed, down or
 * waited for), not the size of the resource. `resource` is named as on the rate card. What is unknown gives 0. */
double review_stake(const Review *review, const char *resource, double hours);
/* The same for all that was allocated of the resource. */
double review_stake_of_resource(const Review *review, const char *resource);
/* The same for an amount in the rate card's currency. */
double review_stake_of_money(const Review *review, double amount);
/* The same for hours that jobs waited, summed over the jobs. */
double review_stake_of_waiting(const Review *review, double hours);

/* Whether nearly all CPU time is in GPU jobs, so that people and projects are to be ranked by GPU-hours. */
bool review_gpus_lead(const Review *review);

/* A translated sentence or two for page one, which shows those with the most at stake. It must make sense alone. All
 * but the first of a section count for less, so that one story is not told five times. */
void review_finding(Review *review, double stake, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Offers a figure for page one, which copies it, leaves it out if it is unknown, and keeps those with the most at
 * stake. A large change becomes a finding by itself. */
void review_tile(Review *review, Tile tile);

/* Lets the section's next findings count in full again, as they are about something else. */
void review_next_story(Review *review);

/* The finding that gives the period's idle CPU-hours. */
void review_idle_finding(Review *review, double stake, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* A translated sentence to end that finding, which takes only the first that is offered. What another section has to
 * say of idle CPUs goes here, so that page one tells that story once. */
void review_idle_remark(Review *review, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A translated paragraph for the closing page: how a figure is worked out, or what was assumed or missing. */
void review_method(Review *review, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The table in full, as NAME.csv and as a sheet of the workbook. `title` is translated, and at most 31 characters. The
 * director gets no table with a column `user`. A section writes all its files every time, if only their headers: one
 * that it left out would stay in the folder from an earlier review, perhaps of other people. */
void review_table(Review *review, const char *name, const char *title, const Table *table);

/* Says that the period holds no jobs. The PDF then leaves out the sections and their findings, which would take the
 * lack of data for a lack of use. */
void review_set_empty(Review *review);

/* An empty review of the same subject, into which another thread can write one section. */
Review *review_fork(const Review *review);

/* Moves that section to the end of `review`. The caller still frees `part`. */
void review_join(Review *review, Review *part);

/* Call after each section. `topic` is a word or two in English, under which the closing page gives its method. */
void review_end_section(Review *review, const char *topic);

/* Binds the sections together, after the last has ended. */
void review_finish(Review *review);

/* A finished review as PDF. */
GBytes *review_pdf(const Review *review, GError **error);

typedef struct {
    char *name;
    GBytes *content;
} ReviewFile;

/* Of ReviewFile: a finished review in every format, and its CSV files. */
GArray *review_files(const Review *review, GError **error);
