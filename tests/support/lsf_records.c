#include "tests/support/lsf_records.h"

#include <check.h>
#include <inttypes.h>
#include <stdio.h>

static const char *either(const char *given, const char *usual) {
    return given ? given : usual;
}

void append_acct_record(const char *file, AcctRecord record) {
    const char *hosts = either(record.hosts, record.start ? "1 \"n1\"" : "0");
    FILE *out = fopen(file, "ae");
    ck_assert_ptr_nonnull(out);
    (void)fprintf(out, "\"JOB_FINISH\" \"10.1\" %" PRId64 " %d 1000 %d 1 %" PRId64 " 0 0 %" PRId64 " \"%s\" ",
                  record.end, record.job, (int)record.options, record.submit, record.start, either(record.user, "ann"));
    (void)fprintf(out, "\"normal\" \"\" \"%s\" \"\" \"login\" \"\" \"\" \"\" \"\" \"file\" 0 %s %d 1.0 \"%s\" \"%s\" ",
                  either(record.dependency, ""), hosts, record.exit_info ? 32 : 64, either(record.name, ""),
                  either(record.command, "./sim -v"));
    (void)fprintf(
        out,
        "%f 0.000000 7 0 -1 0 0 0 0 0 0 0 -1 0 0 0 0 0 -1 \"\" \"%s\" 0 1 \"\" \"\" %d 1048576 0 \"\" \"\" \"%s\" ",
        record.cpu, either(record.project, "chip"), record.index, either(record.reservation, ""));
    (void)fprintf(out, "\"gold\" 0 \"\" %d \"\" -1 \"/eda/ann\" \"%s\" \"%s\" \"\" -1 \"%s\" \"\" 0 \"\" %" PRId64 " ",
                  record.exit_info, either(record.license_project, ""), either(record.application, ""),
                  either(record.job_group, ""), record.resized);
    (void)fprintf(out,
                  "\"\" \"\" 1 1032 \"0\" 1 n1 5 0 1 1 0 7200 0 512 \"%s\" \"\" -1 \"\" -1 0 \"\" 0 0 \"\" %" PRId64
                  " \"/tmp\" 0 \"\" 0.0 0.0 0.0 0.0 0.0 %s -1 %s 0 0\n",
                  either(record.effective, "select[type == any] "), record.run_time, either(record.slots, hosts),
                  either(record.ranges, "0"));
    ck_assert_int_eq(fclose(out), 0);
}
