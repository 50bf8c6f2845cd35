/* Constraints, needs, conflicts and differ_by in JSON's "rules", through the command. */
#include "support/shell.h"

#include <criterion/criterion.h>
#include <glib.h>

TestSuite(linear_json, .init = shell_enter, .fini = shell_leave);

/* Without rules, the best is items 0 and 1, worth 14. */
static void write_rules(const char *rules) {
    g_autofree char *file =
        g_strdup_printf("{\"rules\": {%s}, \"capacity\": 8, \"items\": [{\"value\": 5, \"weight\": "
                        "2}, {\"value\": 9, \"weight\": 5}, {\"value\": 4, \"weight\": 3}, "
                        "{\"value\": 7, \"weight\": 6}]}",
                        rules);
    write_file("f", g_strdelimit(file, "'", '"'));
}

/* An apostrophe in the rules stands for a double quote. */
static void expect_json(const char *rules, int status, const char *text) {
    write_rules(rules);
    expect_run("pannier solve f --json", status, text);
}

Test(linear_json, mistakes_name_the_member) {
    expect_json("'constraints': {}", 1, "\"constraints\" must be an array of objects");
    expect_json("'constraints': [[0, 1]]", 1, "constraints[0]: it must be an object");
    expect_json("'constraints': [{'items': [], 'max': 1},\n{'max': 1}]", 1,
                "f:2: constraints[1]: \"items\" is missing");
    expect_json("'constraints': [{'items': [0], 'max': null}]", 1, "needs a \"min\" or a \"max\"");
    expect_json("'constraints': [{'items': [0, 1], 'coefficients': [1], 'max': 1}]", 1,
                "it has 2 items, but 1 coefficient");
    expect_json("'constraints': [{'items': [0], 'coefficients': [], 'max': 1}]", 1,
                "but 0 coefficients");
    expect_json("'constraints': [{'items': [0], 'most': 1}]", 1, "\"most\" is not known");
    expect_json("'constraints': [{'items': [0], 'max': 1, 'max': 2}]", 1, "\"max\" is given twice");
    expect_json("'constraints': [{'items': [-1], 'max': 1}]", 1, "an array of positions");
    expect_json("'constraints': [{'items': [[0]], 'max': 1}]", 1, "an array of positions");
    expect_json("'constraints': [{'items': [0], 'coefficients': [null], 'max': 1}]", 1,
                "\"coefficients\" must be an array of numbers");
    expect_json("'constraints': [{'items': [0], 'max': [1]}]", 1, "\"max\" must be a number");
    expect_json("'constraints': [{'items': [4], 'max': 1}]", 1,
                "constraints[0] has the position 4, but there are 4 items");
    expect_json("'needs': [0, 1]", 1, "needs[0]: it must be two positions");
    expect_json("'needs': [[0, 1], [2]]", 1, "needs[1]: it must be two positions");
    expect_json("'conflicts': [[0, 1, 2]]", 1, "conflicts[0]: it must be two positions");
    expect_json("'conflicts': [[0, 1], [7, 1]]", 1, "conflicts[1] has the position 7");
    expect_json("'differ_by': 2", 1, "say how many with --best");
    expect_json("'differ_by': 1.5", 1, "\"differ_by\" must be a whole number");
}

Test(linear_json, a_frontier_needs_points_for_them) {
    write_rules("'needs': [[0, 1]]");
    expect_run("pannier frontier f", 1, "\"needs\", a kind that takes a solve for each budget");
    expect_run("pannier frontier f --differ-by 2", 2, "--differ-by goes with solve");
}

/* The input has no end, so only the limit can stop the reading. */
Test(linear_json, the_limit_on_rules) {
    expect_run("(echo '{\"items\": [], \"rules\": {\"needs\": ['; yes '[0,1],') | pannier solve -",
               1, "-:4000002: there are more constraints, needs and conflicts than the limit");
}

Test(linear_json, each_key_changes_the_answer) {
    expect_json("'conflicts': [[0, 1], [1, 2]]", 0, "\"value\":12,");
    expect_json("'needs': [[1, 3], [3, 2]]", 0, "\"value\":9,");
    expect_json("'constraints': [{'items': [3], 'min': 1}]", 0, "\"items\":[0,3]");
    expect_json("'constraints': [{'items': [0, 1, 2, 3], 'max': 1.5}]", 0, "\"items\":[1]");
    expect_json("'constraints': [{'items': [1, 2], 'coefficients': [0.1, '0.2'], 'min': 0.3}]", 0,
                "\"items\":[1,2]");
    expect_json("'constraints': [{'items': [], 'min': -0.5}], 'needs': null", 0, "\"value\":14,");
    expect_json("'best': 2, 'differ_by': 4", 0, "\"others\":[]");
    expect_json("'best': 2, 'differ_by': 3", 0, "\"others\":[{\"value\":7,");
    write_file(
        "f", "{\"items\": [{\"value\": 5}, {\"value\": 9}], \"rules\": {\"conflicts\": [[0, 1]]}}");
    expect_run("pannier solve f --json", 0, "\"value\":9,");
}

Test(linear_json, the_answer_lists_the_constraints) {
    expect_json("'constraints': [{'items': [0, 1], 'coefficients': [2, -0.5], 'max': 1.5, 'name': "
                "'a \\u0022b'}, {'items': [0, 0], 'min': -1, 'max': 9}]",
                0,
                "\"constraints\":[{\"name\":\"a \\\"b\",\"total\":1.5,\"min\":null,\"max\":1.5,"
                "\"binding\":true},{\"name\":\"constraints[1]\",\"total\":2,\"min\":-1,\"max\":9,"
                "\"binding\":false}]");
    expect_run("pannier solve f", 0,
               "  rule            total  min  max\n"
               "  a \"b              1.5       1.5  binds\n"
               "  constraints[1]      2   -1    9\n");
    expect_json("'constraints': [{'items': [0, 1], 'coefficients': [1e30, 0.5], 'min': 0}]", 0,
                "\"total\":1000000000000000000000000000000.5,");
    expect_json("'constraints': [{'items': [], 'max': 0}, {'items': [0], 'min': 2}]", 4,
                "\"message\":\"constraints[1]: ");
    expect_json("'constraints': [{'items': [0], 'min': 2, 'name': 'two'}]", 4, "the rule 'two': ");
}

Test(linear_json, a_long_table_is_cut_short) {
    expect_run("(echo '{\"items\": [{\"value\": 1}], \"rules\": {\"constraints\": [';"
               "seq 2 1000 | sed 's/.*/{\"items\": [0], \"max\": &},/';"
               "echo '{\"items\": [0], \"max\": 1}]}}') | pannier solve -",
               0, "1  binds\n  ... and 999 more constraints, of which 0 bind; --json lists all");
}
