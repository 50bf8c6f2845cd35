/* A frontier's selections, its files, and its rules with --points. */
#include "support/shell.h"

#include <criterion/criterion.h>

static void enter(void) {
    shell_enter();
    write_file("f", "name,cost,value,hours,after\n=a,5,9,1,\nb,4,5,1,=a\nc,6,7,9,\n");
}

TestSuite(frontier_command, .init = enter, .fini = shell_leave);

#define FRONTIER "pannier frontier f --capacity 10 "

Test(frontier_command, points_have_their_items) {
    expect_run(FRONTIER "--selections --json", 0,
               "{\"points\":[{\"weight\":0,\"value\":0,\"items\":[]},{\"weight\":4,\"value\":5,"
               "\"items\":[1]},{\"weight\":5,\"value\":9,\"items\":[0]},{\"weight\":9,\"value\":14,"
               "\"items\":[0,1]}]}");
    expect_run(FRONTIER "--selections", 0, "1.25  =a; b\n");
    expect_run(FRONTIER "--selections", 0, "  (nothing)\n");
    write_file("f", "name,cost,value,count\nnone,,1,1\na,5,9,2\n");
    expect_run(FRONTIER "--selections --empty skip --json", 0,
               "\"value\":18,\"items\":[0],\"counts\":[2],\"lines\":[3]}");
    expect_run(FRONTIER "--selections --empty skip", 0, "  2 of a\n");
}

Test(frontier_command, the_points_are_written) {
    expect_run(FRONTIER "--output out --svg drawn >/dev/null && test -s drawn && cat out", 0,
               "cost,value,extra cost,extra value,per unit,items chosen,added,dropped,selection\n"
               "0,0,,,,0,,,\n4,5,4,5,1.25,1,b,,b\n5,9,1,4,4,1,'=a,b,'=a\n"
               "9,14,4,5,1.25,2,b,,\"'=a; b\"\n");
    expect_run(FRONTIER "--output f", 1, "--output would replace the input");
    expect_run(FRONTIER "--output out --svg f", 1, "--svg would replace the input");
    expect_run("(echo value,weight; for k in $(seq 0 13); do echo $((2**k)),$((2**k)); done) > f; "
               "pannier frontier f --capacity 20000 --totals keep --output out.xlsx >/dev/null",
               1, "ask for fewer with --points, or write CSV instead");
}

Test(frontier_command, with_points_it_takes_every_rule_but_best) {
    expect_run(
        FRONTIER "--points 10 --needs after --json", 0,
        "{\"weight\":0,\"value\":0},{\"weight\":5,\"value\":9},{\"weight\":9,\"value\":14}]");
    expect_run(
        FRONTIER "--points 10 --rule 'count = 1' --selections --json", 0,
        "[{\"weight\":4,\"value\":5,\"items\":[1]},{\"weight\":5,\"value\":9,\"items\":[0]}]");
    expect_run("pannier frontier f --weight cost --capacity 15 --weight hours --capacity 2 "
               "--points 1 --json",
               0, "{\"weight\":9,\"value\":14}]");
    expect_run(FRONTIER "--points 5 --min-items 3 --json", 4, "\"status\":\"infeasible\"");
    expect_run(FRONTIER "--points 5 --best 2", 2, "--best goes with solve, not frontier");
    expect_run(FRONTIER "--needs after", 2,
               "--needs takes a solve for each budget of a frontier; add --points");
}

Test(frontier_command, the_plot_holds_negative_budgets_and_falling_values) {
    write_file("f", "value,cost\n5,-4\n1,3\n9,2\n");
    expect_run(
        "pannier frontier f --allow-negative --capacity 5 --points 10 --exact --svg drawn "
        ">/dev/null; grep -c '<circle' drawn; grep -c '\"-[0-9.]*\" [cr]\\|stroke-width' drawn",
        1, "8\n0\n");
}

Test(frontier_command, the_rows_and_the_plot_cannot_share_a_file) {
    write_file("f", "value,weight\n1,1\n");
    expect_run("pannier frontier f --capacity 1 --output a --svg ./a 2>&1", 2,
               "name the same file");
}
