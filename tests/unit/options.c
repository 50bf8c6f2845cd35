/* No option that states the problem is dropped or misread in silence. */
#include "cli/instance/rules.h"
#include "support/shell.h"

#include <criterion/criterion.h>
#include <glib.h>

TestSuite(options, .init = shell_enter, .fini = shell_leave);

#define PLAN "pannier solve $SAMPLES/repeated-options.csv --json "

Test(options, a_switch_takes_no_value) {
    static const char *const switches[] = {"minimize=no", "exact=false", "one-per-group=0",
                                           "allow-negative=", "json=no"};
    for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) {
        g_autofree char *command = g_strconcat(PLAN "--capacity 6 --", switches[i], NULL);
        expect_run(command, 2, "takes no value");
    }
    expect_run(
        "cp $SAMPLES/repeated-options.csv ./--json=no; pannier solve --capacity 1 -- --json=no", 0,
        "worth more than 10.");
}

Test(options, one_that_cannot_add_up_is_given_once) {
    static const char *const options[] = {
        "capacity 5",           "value value",   "name name",
        "count value",          "min-weight 1",  "min-items 1",
        "max-items 3",          "best 2",        "cutoff 1",
        "format csv",           "percent plain", "decimal point",
        "totals skip",          "empty skip",    "labels exact",
        "encoding utf-8",       "sheet a",       "columns value,weight",
        "first-line n,capacity"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *command = g_strdup_printf(PLAN "--%s --%s", options[i], options[i]);
        expect_run(command, 2, "is given 2 times");
    }
    expect_run(PLAN "--weight cost --capacity 5 --capacity 20", 2, "give one for each");
    expect_run(PLAN "--capacity 1 --time-limit 5 --time-limit 9 --threads 1 --threads 2 --json", 0,
               "\"value\":10,");
}

Test(options, marks_and_groups_add_up) {
    expect_run(PLAN "--capacity 6 --exclude legal --exclude safety", 0, "\"value\":34,");
    expect_run(PLAN "--capacity 3 --require legal --require safety", 0, "\"value\":12,");
    expect_run(PLAN "--capacity 4 --group site --group vendor", 0, "\"value\":20,");
    expect_run(PLAN "--capacity 4 --group site --group SITE", 0, "\"value\":26,");
    expect_run(PLAN "--capacity 4 --group site --group name", 0, "\"value\":26,");
    static const sample samples[] = {
        {"value,weight,a,b\n5,1,x,\n4,1,,x\n", "--capacity 2 --group a --group b", "\"value\":9,"},
        {"{\"items\": [{\"value\": 5, \"weight\": 1, \"a\": true}, {\"value\": 4, \"weight\": 1, "
         "\"b\": 1}, {\"value\": 2, \"weight\": 1}]}",
         "--capacity 3 --exclude a --exclude b", "\"value\":2,"},
        {"{\"items\": [{\"value\": 5, \"weight\": 1, \"a\": \"x\"}, {\"value\": 4, \"weight\": 1, "
         "\"b\": \"x\"}]}",
         "--capacity 2 --group a --group b", "\"value\":9,"},
    };
    CHECK(samples, 0);
}

Test(options, each_rule_means_the_same_in_json) {
    write_file("f",
               "{\"capacity\": 6, \"items\": [{\"value\": 5, \"weight\": 4}, {\"value\": 4, "
               "\"weight\": 3}, {\"value\": 2, \"weight\": 1}, {\"value\": 1, \"weight\": 2}]}");
    for (const rule_info *rule = RULE_TABLE; rule < RULE_TABLE + RULES; rule++) {
        bool is_switch = rule->kind == KIND_SWITCH;
        if (!is_switch && rule->offset == 0)
            continue;
        g_autofree char *command = g_strdup_printf(
            "solve() { pannier solve - --json \"$@\" 2>&1 | sed 's/\"seconds.*//'; }; "
            "diff <(solve --%s %s < f) <(sed 's/^{/{\"rules\": {\"%s\": %s},/' f | solve)",
            rule->option, is_switch ? "" : "3", rule->key, is_switch ? "true" : "3");
        expect_run(command, 0, "");
    }
}
