/* --explain, in JSON, in words and in the rows of --output. */
#include "support/shell.h"

#include <criterion/criterion.h>
#include <glib.h>

#define PLAN "name,cost,value,must,never\na,5,9,,\nb,4,5,,\nc,6,7,,\nd,11,1,,\n"

static void enter(void) {
    shell_enter();
    write_file("f", PLAN);
}

TestSuite(explain_command, .init = enter, .fini = shell_leave);

#define EXPLAIN "pannier solve f --explain "

Test(explain_command, the_json) {
    static const sample samples[] = {
        {PLAN, "--explain --capacity 10",
         "\"reversed\":[12,9,12,null],\"relaxed\":[[{\"capacity\":10,\"value\":14},{\"capacity\":"
         "10,"
         "\"value\":14},{\"capacity\":11,\"value\":16}]],\"seconds\""},
        {PLAN, "--explain --max-items 1", "\"reversed\":[7,5,7,1],\"relaxed\":[],"},
        {PLAN, "--explain --capacity 10 --best 2", "}],\"reversed\":[12,9,12,null]"},
        {PLAN, "--explain --weight cost --capacity 10 --weight value --capacity 13 --value value",
         "}],[{\"capacity\":13,\"value\":12},{\"capacity\":13,\"value\":12},{\"capacity\":14,"
         "\"value\":14}]]"},
        {"value,cost\n0.1,0.25\n0.2,0.3\n", "--explain --capacity 0.5",
         "\"reversed\":[0.1,0.1],\"relaxed\":[[{\"capacity\":0.5,\"value\":0.2},{\"capacity\":0.52,"
         "\"value\":0.2},{\"capacity\":0.55,\"value\":0.3}]]"},
        {"value,cost\n9007199254740993,1\n2,1\n", "--explain --capacity 2",
         "\"reversed\":[2,9007199254740993]"},
        {"value,cost\n,1\n3,1\n2,1\n", "--explain --capacity 1 --empty skip",
         "\"lines\":[3],\"reversed\":[2,2]"},
        {"name,size\na,1K\nb,1.5K\n", "--explain --fill --capacity 2K", "\"reversed\":[1024,1024]"},
        {"cost\n20\n30\n50\n", "--explain --exact --capacity 50",
         "\"tied\":false,\"reversed\":[2,2,2],\"relaxed\":[[{\"capacity\":50,\"value\":1},"
         "{\"capacity\":52,\"value\":null}"},
        {"value,cost\n", "--explain --capacity 1", "\"reversed\":[],"},
    };
    CHECK(samples, 0);
    expect_run("echo 1 5 3 2 | xargs -n 2 > g; " EXPLAIN "g --capacity 1 --json | grep -c reversed",
               0, "2");
}

Test(explain_command, closest_calls_in_words) {
    expect_run(EXPLAIN "--capacity 10", 0,
               "\nClosest calls among the items left out, in value:\n"
               "  Taking c would cost 2: drop a to make room.\n"
               "  Cannot be taken: d.\n\n"
               "Closest calls among the items chosen, in value:\n"
               "  Leaving out a would cost 2: add c.\n"
               "  Leaving out b would cost 5: nothing else changes.\n\n"
               "What more budget buys:\n"
               "  budget  more  capacity  value  gain  how\n"
               "  cost      1%        10     14     0  no change\n"
               "  cost      5%        10     14     0  no change\n"
               "  cost     10%        11     16     2  drop b; add c\n");
    expect_run(EXPLAIN "--capacity 10 --require name=a", 0, "  Cannot be left out: a.\n");
    expect_run(EXPLAIN "--minimize --min-weight 11", 0, "Taking b would cost 5 more: ");
    write_file("f", "2 1\n3 1\n3 1\n");
    expect_run(EXPLAIN, 0, " would be just as good: drop item ");
    write_file("f", "name,cost,value,count\na,1,2,9\nb,2,3,9\n");
    expect_run(EXPLAIN "--capacity 6", 0,
               "Taking b would cost 1: drop 2 of a to make room.\n\n"
               "Closest calls among the items chosen, in value:\n"
               "  Leaving out a would cost 3: add 3 of b.\n");
}

Test(explain_command, long_lists_are_cut) {
    expect_run("(echo value,cost; seq -f '%g,1' 40; echo 999,21 ; echo 1,20) > f; " EXPLAIN
               "--capacity 20",
               0, "  ... and 11 more; --output and --json have all\n  Cannot be taken: line 42.\n");
    expect_run("(echo value,cost; seq -f '%g,1' 10; echo 54,10) > f; " EXPLAIN "--capacity 10", 0,
               "drop line 2, line 3, line 4, line 5, line 6, line 7 and 4 more to make room.\n");
}

/* The best selection is plain, but leaving out the first item leaves a hard subset sum. */
Test(explain_command, a_stop_leaves_bounds) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) sheet =
        g_string_new("name,value,cost\nall,4000000000000000000,700000000000000001\n");
    for (int i = 0; i < 90; i++) {
        gint64 weight = (gint64)g_rand_int(random) << 23 ^ g_rand_int(random);
        g_string_append_printf(sheet, "x%d,%" G_GINT64_FORMAT ",%" G_GINT64_FORMAT "\n", i, weight,
                               weight);
    }
    write_file("f", sheet->str);
#define STOPPED EXPLAIN "--capacity 700000000000000001 --time-limit 0.1 "
    expect_run(STOPPED "--json", 3,
               "\"explanation_status\":\"time_limit\",\"reversed_bounds\":[0,");
    expect_run(STOPPED "--output out; grep ^all out", 0, ",at most ");
    expect_run(STOPPED, 3, "The time limit stopped the explanation");
}

Test(explain_command, the_rows_carry_it_until_a_run_without_it) {
    write_file("f", "name,cost,value\na,5,9\nb,4,5\nc,6,7\nd,11,1\n");
    expect_run("for run in 1 2; do " EXPLAIN "--capacity 10 --output f >/dev/null; done; cat f", 0,
               "name,cost,value,chosen,total if reversed,loss if reversed,changes if reversed\n"
               "a,5,9,1,12,2,add c\nb,4,5,1,9,5,nothing else changes\n"
               "c,6,7,0,12,2,drop a to make room\nd,11,1,0,impossible,,\n");
    expect_run("pannier solve f --capacity 10 --output f >/dev/null; cat f", 0,
               "name,cost,value,chosen\na,5,9,1\n");
    write_file("f", "name,cost,value,loss if reversed\na,5,9,mine\n");
    expect_run("pannier solve f --capacity 10 --output f >/dev/null; cat f", 0,
               "name,cost,value,loss if reversed,chosen\na,5,9,mine,1\n");
    write_file("f", "name;cost;value\na;1;2,5\nb;1;1,25\n");
    expect_run(EXPLAIN "--capacity 1 --output out >/dev/null; cat out", 0,
               "a;1;2,5;1;1,25;1,25;add b\n");
}
