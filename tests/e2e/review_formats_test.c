/* review.html and review.xlsx. */
#include "tests/support/program.h"

#define MARKUP "<img src=x onerror=alert(1)>&amp;"

/* User uN has N CPUs for an hour on 15 June 2025 and uses one. The names of the last two are not to be obeyed. */
static void write_review(const char *options) {
    shell(0, "(echo 'JobID|Cluster|User|Account|State|Submit|Start|End|Elapsed|AllocCPUS|TotalCPU'; "
             "(seq 58 | sed 's/.*/&|alpha|u&|p|COMPLETED|@|&|01:00:00/'; "
             "echo '59|alpha|=1+1|q|COMPLETED|@|59|01:00:00'; echo '60|alpha|" MARKUP "|q|COMPLETED|@|60|01:00:00') | "
             "sed 's/@/1749988800|1749988800|1749992400|01:00:00/') > jobs.txt");
    shell(0, "jobledger report --month 2025-06 --out out %s jobs.txt", options);
}

START_TEST(the_page_sorts_filters_and_opens_in_a_browser) {
    write_review("");
    write_file(
        "trial.js",
        "const said = [];\n"
        "const box = [...document.querySelectorAll('.table')].find((t) => t.querySelector('th').textContent == "
        "'User');\n"
        "const shown = () => [...box.querySelectorAll('tbody tr')].filter((row) => row.offsetParent);\n"
        "const say = (step) => said.push(`${step}: ${shown().length} from ${shown()[0].cells[0].textContent};`);\n"
        "say('at first');\n"
        "const hours = box.querySelectorAll('th')[2];\n"
        "hours.click(); hours.click(); say('least first');\n"
        "box.querySelector('label').click(); say('all');\n"
        "const search = box.querySelector('[type=search]');\n"
        "search.value = 'U5'; search.dispatchEvent(new Event('input')); say('filtered');\n"
        "const branch = document.querySelector('.drill summary');\n"
        "branch.click(); said.push(`${branch.firstChild.textContent} opens: ${branch.parentNode.open};`);\n"
        "document.querySelectorAll('.hover')[14].dispatchEvent(new PointerEvent('pointermove', {bubbles: true}));\n"
        "said.push(document.querySelector('.tip').textContent + ';');\n"
        "const page = document.documentElement;\n"
        "said.push(`images: ${document.images.length}; fits: ${page.scrollWidth <= page.clientWidth};`);\n"
        "document.title = said.join(' ');\n");
    shell(1, "grep -E 'https?:|src=\"' out/review.html");
    g_autofree char *browser = g_find_program_in_path("chromium");
    if (!browser) {
        g_printerr("chromium is not installed, so the scripts of review.html are not tried\n");
        return;
    }
    shell(0, "python3 \"$JOBLEDGER_SOURCE/tests/support/try_page.py\" out/review.html trial.js | tr '\\n' ' '");
    expect_output("at first: 20 from " MARKUP ";");
    expect_output("least first: 20 from u1;");
    expect_output("all: 60 from u1;");
    expect_output("filtered: 10 from u5;");
    expect_output("p opens: true;");
    expect_output("2025-06-15 Allocated and used: 2.50"); /* 60 CPU-hours in 24 hours */
    expect_output("images: 0; fits: true;");
}
END_TEST

START_TEST(the_workbook_has_real_numbers_and_dates) {
    write_review("--lang zh_CN");
    shell(0, "python3 \"$JOBLEDGER_SOURCE/tests/support/read_workbook.py\" out/review.xlsx > cells; "
             "test $(grep -c ' frozen 1$' cells) = $(ls out/*.csv | wc -l) && grep -E '^(概要|各用户用量) ' cells");
    expect_output("概要 A2 yyyy-mm-dd hh:mm 45809\n"); /* 1 June 2025, in days since 30 December 1899 */
    expect_output("各用户用量 A1 text 用户\n");
    expect_output("各用户用量 A3 text =1+1\n");
    expect_output("各用户用量 C2 #,##0.0 60\n");
    expect_output("各用户用量 F58 0.0% 0.25\n"); /* u4 */
}
END_TEST

SUITE(review_formats, the_page_sorts_filters_and_opens_in_a_browser, the_workbook_has_real_numbers_and_dates)
