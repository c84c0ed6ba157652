#include "ingest/lsf/stamp.h"

enum { STAMP_SIZE = sizeof "Tue May 10 21:09:22" - 1 };

/* Which of `names`, each of three letters and a blank, is at `text`; or -1. */
static inline int name_index(const char *names, const char *text) {
    for (size_t i = 0; names[4 * i]; i++)
        if (memcmp(names + 4 * i, text, 4) == 0)
            return (int)i;
    return -1;
}

/* The number that `count` digits make, or -1. */
static int digits(const char *text, size_t count) {
    int value = 0;
    for (size_t i = 0; i < count; i++) {
        if (text[i] < '0' || text[i] > '9')
            return -1;
        value = value * 10 + (text[i] - '0');
    }
    return value;
}

bool stamp_take(Span *text, Stamp *stamp) {
    const char *at = text->at;
    if (text->size < STAMP_SIZE || at[13] != ':' || at[16] != ':' || at[10] != ' ')
        return false;
    stamp->weekday = name_index("Sun Mon Tue Wed Thu Fri Sat ", at);
    Civil *civil = &stamp->civil;
    *civil = (Civil){
        .month = name_index("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec ", at + 4) + 1,
        .day = at[8] == ' ' ? digits(at + 9, 1) : digits(at + 8, 2),
        .hour = digits(at + 11, 2),
        .minute = digits(at + 14, 2),
        .second = digits(at + 17, 2),
    };
    if (stamp->weekday < 0 || civil->month < 1 || civil->day < 1 || (civil->hour | civil->minute | civil->second) < 0)
        return false;
    *text = span_skip(*text, STAMP_SIZE);
    if (text->size >= 5 && text->at[0] == ' ' && digits(text->at + 1, 4) > 0) {
        civil->year = digits(text->at + 1, 4);
        *text = span_skip(*text, 5);
    }
    span_take(text, ":");
    while (span_take(text, " "))
        continue;
    return true;
}

/* A date falls on the same weekday again within 11 years; 29 February takes 28. */
static int find_year(const Stamp *stamp, Civil latest) {
    Civil civil = stamp->civil;
    const bool is_later = civil.month != latest.month ? civil.month > latest.month : civil.day > latest.day;
    for (civil.year = latest.year - is_later; civil.year >= latest.year - 28; civil.year--)
        if (civil_is_valid(civil) && civil_weekday(civil) == stamp->weekday)
            return civil.year;
    return 0;
}

Reading stamp_place(Stamp *stamp, Civil latest, const Zone *zone) {
    if (stamp->civil.year == 0)
        stamp->civil.year = find_year(stamp, latest);
    return civil_is_valid(stamp->civil) ? zone_resolve(zone, stamp->civil) : (Reading){UNKNOWN, UNKNOWN};
}
