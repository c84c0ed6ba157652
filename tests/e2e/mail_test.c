#include "tests/support/job_family.h"
#include "tests/support/program.h"

#define FAMILY(...) write_family("jobs.txt", (JobFamily){__VA_ARGS__})
#define MAIL "jobledger mail --domain example.org --from-address hpc@example.org --format csv "
#define JUNE MAIL "--month 2025-06 "
#define SEND "--send --sendmail ./sendmail "

/* In June ann and bob leave CPUs idle and cy does not. ./sendmail lists its recipients in `delivered`. */
static void set_up(void) {
    FAMILY(.busy = 1, .at_once = 2);
    FAMILY(.user = "bob", .name = "secret", .project = "bio", .busy = 1);
    FAMILY(.user = "cy", .busy = 8);
    write_file("sendmail", "#!/bin/sh\ntail -n 1 | grep -q -- '--$' && echo \"$5\" >>delivered\n");
    shell(0, "chmod +x sendmail && : >delivered && jobledger import jobs.txt");
}

static void read_mail(const char *files) {
    shell(0, "PYTHONUTF8=1 python3 $JOBLEDGER_SOURCE/tests/support/read_mail.py %s", files);
}

static void expect_no(const char *text) {
    ck_assert_msg(!strstr(last_output(), text), "\"%s\" should not be there", text);
}

static void expect_delivered(const char *recipients) {
    shell(0, "sort delivered | xargs");
    g_autofree char *list = g_strchomp(g_strdup(last_output()));
    ck_assert_str_eq(list, recipients);
}

START_TEST(a_preview_goes_to_those_with_findings_and_records_nothing) {
    FAMILY(.name = "early", .busy = 4, .jobs = 3, .day = "2025-05-10");
    set_up();
    shell(0, "cp jobledger.db before.db && " JUNE "--out out --sendmail ./sendmail && cmp jobledger.db before.db");
    expect("kind=user : rows=2 result=written");
    expect_delivered("");
    read_mail("out/user-ann.eml");
    expect_output("To: ann@example.org\n");
    expect_output("Reply-To: hpc@example.org\n");
    expect_output("Auto-Submitted: auto-generated\n");
    expect_output("    #SBATCH --ntasks=1 --cpus-per-task=1 --mem=8G\n");
    expect_output("CPU efficiency50.0%12.5%");
    expect_output("they spent 200 hours in the queue");
    expect_no("bob");
    expect_no("secret");
    shell(0, JUNE "--out out --all");
    expect("kind=user : rows=3");
    shell(0, JUNE "--out one --user ann");
    expect("* : rows=1");
}

START_TEST(runs_that_only_reach_into_the_export_are_not_last_month) {
    FAMILY(.busy = 8, .jobs = 1, .day = "2025-05-31", .hours = 30, .limit_hours = 48);
    set_up();
    shell(0, JUNE "--out out");
    read_mail("out/user-ann.eml");
    expect_output("Jobs-11");
}

START_TEST(lost_use_and_hyper_threads_are_not_shown_as_low_efficiency) {
    FAMILY(.user = "killed", .busy = 0.001, .state = "TIMEOUT");
    FAMILY(.user = "sibling", .cpus = 2, .asked_cpus = 1, .busy = 0.9);
    set_up();
    shell(0, JUNE "--out out --all");
    read_mail("out/user-killed.eml");
    expect_output("CPU efficiency-- ");
    read_mail("out/user-sibling.eml");
    expect_output("CPU efficiency-90.0%");
}

START_TEST(the_folder_holds_only_this_runs_messages) {
    set_up();
    shell(0, JUNE "--out out --all && touch out/mine.eml && " JUNE "--out out --user bob");
    shell(0, "cd out && echo *.eml earlier/user*");
    expect_output("mine.eml user-bob.eml earlier/user-ann.eml earlier/user-cy.eml\n");
}

START_TEST(the_user_list_gives_addresses_languages_and_opt_outs) {
    FAMILY(.user = "ann2", .name = "second", .busy = 1);
    FAMILY(.user = "dee", .busy = 1);
    FAMILY(.user = "eve", .busy = 1);
    set_up();
    write_file("users.csv", "user,email,name,language,opt_out\nann,a@example.net,王芳,zh-cn,\nann2,A@example.net,,,\n"
                            "bob,,,,yes\ndee,,\"Dee, D.\",zh_TW,no\n");
    shell(0, JUNE "--out out --users users.csv");
    expect("address=a@example.net : rows=1 'about=ann, ann2' findings=2");
    expect("about=bob : result=opted_out file=");
    read_mail("out/*.eml");
    expect_output("To: 王芳 <a@example.net>\n");
    expect_output("Subject: 您在2025年6月的集群作业");
    expect_output("To: \"Dee, D.\" <dee@example.org>\n");
    expect_output("這看起來是單執行緒程式");
    expect_output("Hello eve,");
}

START_TEST(a_doubtful_user_list_stops_everything) {
    static const char *const LISTS[][2] = {
        {"user,email\nann,-oQ@example.org\n", "users.csv:2:"},
        {"user,email\nann,a@example.org\nann,b@example.org\n", "users.csv:3:"},
        {"user,email,name\nann,a@example.org,Ann\nbob,a@example.org,Bob\n", "users.csv:3:"},
        {"user,language\nann,fr\n", "en, zh_CN, zh_TW"},
        {"user,email,optt_out\nann,,yes\n", "optt_out"},
    };
    set_up();
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++) {
        ck_assert(g_file_set_contents("users.csv", LISTS[i][0], -1, NULL));
        shell(1, JUNE SEND "--users users.csv");
        expect_errors(LISTS[i][1]);
    }
    expect_delivered("");
}

START_TEST(names_stay_text) {
    FAMILY(.user = "../x y", .name = "<script>{{name}}</p>&\rBcc: b@example.org", .busy = 1);
    set_up();
    shell(0,
          "mkdir mine && printf 'Subject: s\\n{{each findings}}\\nSubject: {{job_name}}\\n{{job_name}}\\n{{end}}\\n' "
          ">mine/user.en.txt && " JUNE "--out out --templates mine");
    expect("'about=../x y' : result=no_address");
    read_mail("out/*.eml");
    expect_output("Subject: <script>{{name}}</p>&");
    expect_output("HTML: <script>{{name}}</p>&");
    expect_no("\nBcc:");
    expect_no(" script ");
}

START_TEST(a_wrong_template_is_an_error_before_anything_is_written) {
    static const char *const TEMPLATES[][2] = {
        {"Subject: x\n{{if only}}\n{{cpu_eficiency}}\n{{end}}\n",
         "digest.zh_TW.txt:3: there is no placeholder "
         "{{cpu_eficiency}} here; did you mean cpu_efficiency"},
        {"Subject: {{evidence}}\n", ":1: there is no placeholder"},
        {"Subject: x\n{{each findings}}\n", ":2: this block has no {{end}}"},
        {"Subject: x\n{{else}}\n", ":2: {{else}} has no {{if}}"},
        {"Subject: {{name\n", ":1: {{ is not closed"},
        {"Hello\n", "Subject:"},
    };
    set_up();
    shell(0, "mkdir mine");
    for (size_t i = 0; i < G_N_ELEMENTS(TEMPLATES); i++) {
        ck_assert(g_file_set_contents("mine/digest.zh_TW.txt", TEMPLATES[i][0], -1, NULL));
        shell(1, JUNE "--out out --templates mine");
        expect_errors(TEMPLATES[i][1]);
    }
    shell(1, "test -e out");
}

START_TEST(digests_show_leaders_only_their_own_projects) {
    set_up();
    write_file("projects.csv", "project,email\nchip,lead@example.org\nbio,\n");
    write_file("my.conf", "[mail]\nproject_digests = yes\nadmins = boss@example.org\n");
    shell(0, JUNE SEND "--out out --config my.conf --projects projects.csv");
    expect_delivered("ann@example.org bob@example.org boss@example.org lead@example.org");
    read_mail("out/leader-lead@example.org.eml");
    expect_output("ann, sim_*: Idle CPUs");
    expect_no("bob");
    read_mail("out/admin-boss@example.org.eml");
    expect_output("bob, secret_*: Idle CPUs");
}

/* ann's project chip used 800 CPU-hours in June, and cy's jobs in it as many. */
static void set_up_allocations(const char *rows) {
    set_up();
    write_file("projects.csv", "project,email\nchip,lead@example.org; office@example.org\nbio,bio@example.org\n");
    write_file("allocations.csv", "project,kind,amount,unit,from,to\n%s", rows);
    write_file("jobledger.conf", "[billing]\nprojects = projects.csv\nallocations = allocations.csv\n"
                                 "[mail]\nproject_digests = yes\n");
}

START_TEST(a_leaders_digest_opens_with_the_balance_and_carries_the_report) {
    set_up_allocations("chip,budget,400,cpu,2025-01-01,2025-12-31\n");
    shell(0, JUNE "--out out");
    expect("kind=leader : rows=3");
    read_mail("out/leader-office@example.org.eml");
    expect_output(
        "\nBy 2025-06-30, chip had used 1,600 CPU-hours of its budget of 400 CPU-hours (400.0%). That is 1,200");
    shell(0, "pdftotext attached-chip-2025-06.pdf -");
    expect_output("ann");
    expect_no("bob");
    write_file("projects.csv", "project,user,payer,email\nchip,,,lead@example.org\nchip,cy,other,\nbio,,,\n");
    shell(0, JUNE "--out out && ! grep -l application/pdf out/leader-lead*");
}

START_TEST(each_alert_goes_once) {
    set_up_allocations("chip,budget,2000,cpu,2025-01-01,2025-12-31\nbio,prepaid,9000,cpu,2025-01-01,2025-07-31\n");
    shell(2, JUNE "--alerts --out out");
    shell(0, "JOBLEDGER_NOW=2025-06-01 " MAIL SEND "--alerts");
    expect_delivered("");
    shell(0, "export JOBLEDGER_NOW=2025-06-20; " MAIL SEND "--alerts --out out && " MAIL SEND "--alerts");
    expect_delivered("lead@example.org office@example.org");
    read_mail("out/alert-chip-80-lead*");
    expect_output("Subject: chip has used 80.0% of its allocation");
    FAMILY(.busy = 8, .day = "2025-07-01");
    shell(0, ": >delivered; export JOBLEDGER_NOW=2025-07-20; jobledger import jobs.txt && " MAIL SEND
             "--alerts --out out && " MAIL SEND "--alerts");
    expect_delivered("bio@example.org lead@example.org office@example.org");
    read_mail("out/*.eml");
    expect_output("That is 400 CPU-hours over the budget.");
    expect_output("Subject: The allocation of bio expires on 2025-07-31");
    expect_output("That leaves 8,200 CPU-hours.");
}

START_TEST(mail_goes_only_where_the_stake_reaches_the_threshold) {
    FAMILY(.user = "dee", .queue = "teaching", .busy = 1);
    FAMILY(.user = "eve", .busy = 1, .jobs = 1);
    set_up();
    /* Of the 72,000 CPU-hours in June, ann, bob and dee leave 700 idle, and eve 70. */
    write_file("my.conf", "[cluster alpha]\ncpus = 100\nmail_threshold = 0.5%%, teaching: never\n");
    shell(0, JUNE "--out out --config my.conf");
    expect("kind=user : rows=2");
    expect_errors("who get no message: 2");
    write_file("rates.csv", "resource,price\ncpu,0.1\n");
    write_file("my.conf", "[cluster]\nmail_threshold = 7, teaching: 71\n");
    shell(0, JUNE "--out out --config my.conf --rates rates.csv");
    expect("kind=user : rows=3");
    expect("about=dee : rows=0");
    write_file("my.conf", "[cluster]\nmail_threshold = 0,5%%\n");
    shell(1, JUNE "--out out --config my.conf");
    expect_errors("mail_threshold");
}

START_TEST(every_resource_is_among_the_figures_which_agree_with_the_review_or_say_why_not) {
    FAMILY(.user = "dee", .busy = 2, .gpus = 1, .gpu_use = "50", .gres = ",license/matlab=2");
    FAMILY(.user = "dee", .busy = 0.8, .state = "CANCELLED");
    set_up();
    shell(0, JUNE "--out out --all");
    read_mail("out/user-dee.eml");
    expect_output("CPU efficiency-25.0%");
    expect_output("GPU-hours allocated-100 GPU use-50.0% Licence-hours of matlab-200");
    expect_output("review shows 17.5% for CPUs");
    read_mail("out/user-ann.eml");
    expect_no("review shows");
}

#define OVER_SMTP                                                                                                      \
    "python3 $JOBLEDGER_SOURCE/tests/support/with_smtp.py '" JUNE                                                      \
    "--send --sendmail \"msmtp --host=127.0.0.1 --port=$SMTP_PORT\"'"

START_TEST(msmtp_delivers_each_message_once_and_a_failure_is_retried) {
    set_up();
    shell(3, "SMTP_REFUSE=ann@example.org " OVER_SMTP);
    expect("about=ann : result=failed");
    expect_delivered("bob@example.org");
    shell(0, OVER_SMTP);
    expect("about=bob : result=already_sent");
    expect_delivered("ann@example.org bob@example.org");
    read_mail("ann@example.org.eml");
    expect_output("--cpus-per-task=1");
}

START_TEST(a_trial_records_nothing_and_a_new_address_brings_nothing_again) {
    set_up();
    shell(2, JUNE "--out out --sendmail ./sendmail --trial me@example.org");
    shell(0, JUNE SEND "--trial me@example.org");
    expect_delivered("me@example.org me@example.org me@example.org");
    shell(0, ": >delivered && " JUNE SEND "&& jobledger mail --month 2025-06 " SEND
             "--domain example.net --from-address hpc@example.org");
    expect_delivered("ann@example.org bob@example.org");
    shell(2, MAIL SEND);
    shell(2, JUNE SEND "jobs.txt");
    shell(1, JUNE SEND "--db none.db");
}

START_TEST(a_month_that_is_not_imported_yet_keeps_its_digest) {
    set_up();
    shell(0, MAIL SEND "--month 2025-07 --admins boss@example.org");
    expect_delivered("");
    FAMILY(.user = "cy", .busy = 8, .day = "2025-07-10");
    shell(0, "jobledger import jobs.txt && " MAIL SEND "--month 2025-07 --admins boss@example.org");
    expect_delivered("boss@example.org");
}

START_TEST(a_cooldown_holds_and_advice_is_followed_up) {
    FAMILY(.cpus = 1, .busy = 1, .day = "2025-07-10", .jobs = 8);
    FAMILY(.cpus = 1, .busy = 1, .day = "2025-07-10", .jobs = 2, .state = "FAILED");
    FAMILY(.user = "bob", .name = "secret", .project = "bio", .busy = 1, .day = "2025-07-10");
    set_up();
    shell(0, "JOBLEDGER_NOW=2025-08-01 " JUNE SEND);
    shell(0, "JOBLEDGER_NOW=2025-08-03 " MAIL SEND "--month 2025-07");
    expect("about=bob : result=cooldown");
    shell(0, "JOBLEDGER_NOW=2025-08-09 " MAIL SEND "--month 2025-07 --out out");
    read_mail("out/user-ann.eml");
    expect_output(
        "Thank you: sim_* now asks for 1 CPU instead of 8 CPUs. But 20.0% of those jobs failed, against 0.0%");
    read_mail("out/user-bob.eml");
    expect_output("We suggested 1 CPU for secret_* after June 2025, and the request is still 8 CPUs.");
    read_mail("out/admin-*.eml");
    expect_output("acted on 1 of 2");
}

START_TEST(a_delivery_cut_off_by_a_crash_is_listed_and_not_resent) {
    set_up();
    write_file("crash", "#!/bin/sh\nkill -9 $PPID\n");
    shell(0, "chmod +x crash; " JUNE "--send --sendmail ./crash; test $? = 137");
    shell(3, JUNE SEND);
    expect("about=ann : result=uncertain");
    expect_delivered("bob@example.org");
    shell(0, JUNE SEND "--resend ann@example.org");
    expect_delivered("ann@example.org bob@example.org");
}

START_TEST(output_that_fails_after_sending_does_not_say_that_nothing_changed) {
    set_up();
    shell(1, JUNE "--out out >/dev/full");
    shell(3, JUNE SEND ">/dev/full");
    expect_delivered("ann@example.org bob@example.org");
}

START_TEST(a_sendmail_that_hangs_stops_the_run) {
    set_up();
    write_file("hang", "#!/bin/sh\nexec sleep 60\n");
    write_file("my.conf", "[mail]\nsendmail_seconds = 1\n");
    shell(3, "chmod +x hang; " JUNE "--send --sendmail ./hang --config my.conf");
    expect("about=ann : result=uncertain");
    expect("about=bob : result=not_tried");
}

START_TEST(kills_at_random_moments_and_two_runs_at_once_mail_nobody_twice) {
    enum { USERS = 40, KILLS = 12 };
    for (int i = 0; i < USERS - 2; i++) {
        g_autofree char *user = g_strdup_printf("u%d", i);
        FAMILY(.user = user, .busy = 1, .jobs = 1);
    }
    set_up();
    g_autoptr(GRand) dice = g_rand_new_with_seed(8);
    /* Each run is killed a moment after its first delivery, however slow the machine is. */
    for (int i = 0; i < KILLS; i++)
        shell(0,
              "cp delivered seen; " JUNE SEND "--out out & while cmp -s delivered seen && kill -0 $!; do :; done; "
              "sleep 0.%04d; kill -9 $!; wait",
              g_rand_int_range(dice, 0, 100));
    shell(0, JUNE SEND ">/dev/null & " JUNE SEND ">/dev/null; wait; " JUNE SEND ">last.csv; cat last.csv");
    expect("kind=user : rows=%d", USERS);
    const double sent = column_sum("result=already_sent", "findings");
    ck_assert_double_ge(sent, USERS - KILLS);
    ck_assert_double_eq(sent + column_sum("result=uncertain", "findings"), USERS);
    shell(0, "sort delivered >got; uniq -d got; grep already_sent last.csv | grep -o '[a-z0-9]*@example.org' | sort | "
             "comm -23 - got; sqlite3 jobledger.db 'PRAGMA integrity_check'");
    ck_assert_str_eq(last_output(), "ok\n");
    read_mail("out/*.eml");
}

SUITE(mail, a_preview_goes_to_those_with_findings_and_records_nothing,
      runs_that_only_reach_into_the_export_are_not_last_month,
      lost_use_and_hyper_threads_are_not_shown_as_low_efficiency, the_folder_holds_only_this_runs_messages,
      the_user_list_gives_addresses_languages_and_opt_outs, a_doubtful_user_list_stops_everything, names_stay_text,
      a_wrong_template_is_an_error_before_anything_is_written, digests_show_leaders_only_their_own_projects,
      a_leaders_digest_opens_with_the_balance_and_carries_the_report, each_alert_goes_once,
      mail_goes_only_where_the_stake_reaches_the_threshold,
      every_resource_is_among_the_figures_which_agree_with_the_review_or_say_why_not,
      msmtp_delivers_each_message_once_and_a_failure_is_retried,
      a_trial_records_nothing_and_a_new_address_brings_nothing_again, a_month_that_is_not_imported_yet_keeps_its_digest,
      a_cooldown_holds_and_advice_is_followed_up, a_delivery_cut_off_by_a_crash_is_listed_and_not_resent,
      output_that_fails_after_sending_does_not_say_that_nothing_changed, a_sendmail_that_hangs_stops_the_run,
      kills_at_random_moments_and_two_runs_at_once_mail_nobody_twice)
