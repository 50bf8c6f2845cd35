/* Public instances with known optima, through the command. */
#include "support/shell.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <string.h>

TestSuite(data, .init = shell_enter, .fini = shell_leave);

/* Solves each listed file whose name matches the pattern; returns how many. */
static int check_optima(const char *pattern, const char *method) {
    g_autofree char *table = NULL;
    if (!g_file_get_contents(DATA_FOLDER "/optima.csv", &table, NULL, NULL))
        cr_skip_test("../shared/data is absent");
    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
    int checked = 0;
    for (char **line = lines + 1; *line && **line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, ",", 3);
        if (!*cells[1] || !g_regex_match_simple(pattern, cells[0], 0, 0))
            continue;
        g_autofree char *command =
            g_strdup_printf("pannier solve \"$DATA/%s\" --json --method %s", cells[0], method);
        g_autofree char *value = g_strdup_printf("\"value\":%s,", cells[1]);
        expect_run(command, 0, value);
        checked++;
    }
    return checked;
}

#ifdef PN_SANITIZE
Test(data, default_method) {
    cr_assert(check_optima("^plain|^kplib|^groups|c_1000000_|_g_[26]_", "auto") > 50);
}
#else
Test(data, default_method) {
    cr_assert(check_optima("^plain|^kplib|^groups|^jooken", "auto") > 60);
}
Test(data, dense_rows) {
    cr_assert(check_optima("^plain/(?!f5)|^kplib/(?!06)|c_1000000_", "dense") > 40);
}
#endif

Test(data, pisingers_layout) {
    if (!g_file_test(DATA_FOLDER, G_FILE_TEST_IS_DIR))
        cr_skip_test("../shared/data is absent");
    expect_run("pannier solve $DATA/pisinger-layout.csv --json | cut -d, -f2,3", 0,
               "\"name\":\"sample_4_1\",\"value\":23\n\"name\":\"sample_3_2\",\"value\":220\n");
}

Test(data, several_capacities) {
    if (!g_file_test(DATA_FOLDER, G_FILE_TEST_IS_DIR))
        cr_skip_test("../shared/data is absent");
    expect_run("pannier solve $DATA/capacities/mknap1.txt --format orlib --json | cut -d, -f3 | "
               "cut -d: -f2 | xargs",
               0, "3800 8706.1 4015 6120 12400 10618 16537\n");
    expect_run("pannier solve $DATA/capacities/mknapcb1.txt --format orlib --json | cut -d, -f3 | "
               "cut -d: -f2 | diff -w - $DATA/capacities/mknapcb1-optima.txt",
               0, "");
}

Test(data, everyday_problems_with_rules) {
    static const struct {
        const char *name, *value;
    } known[] = {{"four-kinds", "3403360"},
                 {"files-fee-most-416", "36101280885"},
                 {"budgets-fee-three-936", "336156000"},
                 {"cents-fill-second-189", "2181318324"},
                 {"files-return-exactly-151", "41349487797"},
                 {"packs-fill-exactly-groups-435", "2739569957"},
                 {"packs-fee-three-69", "1916740"}};
    if (!g_file_test(DATA_FOLDER, G_FILE_TEST_IS_DIR))
        cr_skip_test("../shared/data is absent");
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        g_autofree char *command =
            g_strdup_printf("pannier solve $DATA/everyday/%s.json --json", known[i].name);
        g_autofree char *value = g_strdup_printf("\"value\":%s,", known[i].value);
        expect_run(command, 0, value);
    }
}
