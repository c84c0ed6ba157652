#include "analyze/site/repeats.h"

/* Two commands may speak of one topic, and then take turns without either having changed. So whole rounds are compared:
 * the listings that were taken within this many seconds. */
enum { ROUND_SECONDS = 120 };

typedef struct {
    Dated *at;
    guint count;
} ListingRound;

/* Takes the round at the front of `rest`, less any listing that equals the one before it. */
static ListingRound take_round(ListingRound *rest) {
    ListingRound round = {rest->at, 0};
    for (const Time began = rest->at->at; rest->count && rest->at->at - began <= ROUND_SECONDS;
         rest->at++, rest->count--)
        if (round.count == 0 || round.at[round.count - 1].content != rest->at->content)
            round.at[round.count++] = *rest->at;
    return round;
}

static bool have_same_contents(ListingRound a, ListingRound b) {
    bool same = a.count == b.count;
    for (guint i = 0; same && i < a.count; i++)
        same = a.at[i].content == b.at[i].content;
    return same;
}

/* A round that follows a different one within the SURVEY_WINDOW cannot take anything away. Its first repeat after that
 * window can, and so is kept. */
void repeats_drop(GArray *listings) {
    if (listings->len == 0)
        return;
    Dated *const first = &g_array_index(listings, Dated, 0);
    ListingRound rest = {first, listings->len}, kept = {first, 0};
    Time settled = TIME_MAX; /* a repeat after this is kept */
    while (rest.count) {
        const ListingRound round = take_round(&rest);
        const Time at = round.at->at;
        if (have_same_contents(round, kept) && at <= settled)
            continue;
        const Time before = kept.count ? kept.at[kept.count - 1].at : UNKNOWN;
        settled = kept.count && at - before <= SURVEY_WINDOW ? before + SURVEY_WINDOW : TIME_MAX;
        kept = (ListingRound){memmove(kept.at + kept.count, round.at, round.count * sizeof(Dated)), round.count};
    }
    g_array_set_size(listings, (guint)(kept.at - first) + kept.count);
}
