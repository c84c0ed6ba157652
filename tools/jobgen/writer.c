#include "tools/jobgen/writer.h"

#include <stdio.h>
#include <time.h>

Text text(const char *format, ...) {
    Text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Text local_time(const char *format, int64_t time) {
    const time_t seconds = time;
    struct tm date;
    Text result;
    strftime(result.text, sizeof result.text, format, localtime_r(&seconds, &date));
    return result;
}

Text node_name(const Pool *pool, int node) {
    return text("%s%03d", pool->name, node + 1);
}

Text job_name(const Job *job) {
    return job->array_id ? text("%s", job->habit->name) : text("%s_%d", job->habit->name, job->name_number);
}
