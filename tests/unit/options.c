/* No option that states the problem is dropped or misread in silence. */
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
    static const char *const options[] = {"capacity 5",
                                          "value value",
                                          "name name",
                                          "count value",
                                          "min-weight 1",
                                          "min-items 1",
                                          "max-items 3",
                                          "best 2",
                                          "cutoff 1",
                                          "format csv",
                                          "percent plain",
                                          "decimal point",
                                          "totals skip",
                                          "encoding utf-8",
                                          "sheet a",
                                          "columns value,weight",
                                          "first-line n,capacity"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *command = g_strdup_printf(PLAN "--%s --%s", options[i], options[i]);
        expect_run(command, 2, "is given 2 times");
    }
    expect_run(PLAN "--weight cost --capacity 5 --capacity 20", 2, "give one for each");
    expect_run(PLAN "--capacity 1 --time-limit 5 --time-limit 9 --threads 1 --threads 2 --json", 0,
               "\"value\":10,");
}
