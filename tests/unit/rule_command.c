/* Rules through the command. */
#include "support/shell.h"

#include <criterion/criterion.h>
#include <glib.h>

static void enter(void) {
    shell_enter();
    write_file("plan.csv",
               "name,site,must,never,value,cost\n"
               "A1,A,,,5,2\nA2,A ,no,,9,5\nB1,B,,,4,3\nB2,B,,,7,6\nC,,X,,1,1\nD,,,Yes,50,1\n");
    write_file("bills.csv", "invoice,amount\na,120.50\nb,75.25\nc,310.00\nd,-45.25\n");
    write_file("team", "6 100\n50 60\n44 50\n21 20\n20 20\n19 20\n25 30\n");
}

TestSuite(rule_command, .init = enter, .fini = shell_leave);

#define PLAN "pannier solve plan.csv --group site --require must --exclude never "
#define BILLS "pannier solve bills.csv --weight amount --exact --allow-negative "

static void expect_json(const char *rules, int status, const char *text) {
    g_autofree char *file = g_strdup_printf(
        "{\"rules\": {%s}, \"capacity\": 8, \"items\": [{\"value\": 5, \"weight\": 2}, {\"value\": "
        "9, "
        "\"weight\": 5}, {\"value\": 4, \"weight\": 3}, {\"value\": 7, \"weight\": 6}]}",
        rules);
    write_file("rules.json", file);
    expect_run("pannier solve rules.json --json", status, text);
}

Test(rule_command, the_questions_that_need_a_rule) {
    expect_run(BILLS "--capacity 150.50 --json", 0,
               "\"value\":3,\"weight\":150.5,\"bound\":3,\"items\":[0,1,3]");
    expect_run("head -4 bills.csv | pannier solve - --weight amount --exact --capacity 400 --json",
               4,
               "\"status\":\"infeasible\",\"name\":\"-\",\"value\":null,\"weight\":null,\"bound\":"
               "null,\"items\":null");
    expect_run("pannier solve team --min-items 2 --max-items 2 --json", 0, "\"value\":75,");
    expect_json("\"groups\": [\"A\", \"A\", \"B\", \"B\"]", 0, "\"value\":13,");
    write_file("feed.csv", "value,weight\n50,7\n32,4\n95,12\n20,3\n");
    expect_run(
        "pannier solve feed.csv --minimize --min-weight 10", 0,
        "Least weight 10, exceeded by 0.\nProven optimal: no selection is worth less than 70.");
}

Test(rule_command, columns_have_no_role_unless_named) {
    write_file("named.csv", "group,required,exclude,value,weight\na,1,1,5,1\na,1,1,6,1\n");
    expect_run("pannier solve named.csv --capacity 2 --json", 0, "\"value\":11,");
    write_file("keys.json",
               "{\"capacity\":2,\"items\":[{\"value\":5,\"weight\":1,\"group\":1,\"must\":true},"
               "{\"value\":6,\"weight\":1,\"group\":1}]}");
    expect_run("pannier solve keys.json --json", 0, "\"value\":11,");
    expect_run("pannier solve keys.json --json --group group --require must", 0, "\"value\":5,");
    expect_run("pannier solve keys.json --group team", 1, "no item has the key \"team\"");
}

Test(rule_command, the_table_and_the_sheet) {
    expect_run(PLAN "--capacity 9 --best 3 --output out.csv", 0,
               "  name   site  value  cost\n"
               "  A2     A         9     5\n"
               "  B1     B         4     3\n"
               "  C                1     1\n"
               "  total           14     9\n\n"
               "  rank  value  cost  how it differs from the best\n"
               "     2     13     9  without A2, without B1, with A1, with B2\n");
    expect_run("head -3 out.csv | cut -d, -f1,7,8", 0, "name,chosen,chosen_2\nA1,0,1\nA2,1,0\n");
    expect_run("pannier solve out.csv --capacity 1 --best 1 --output again.csv >/dev/null; tail -1 "
               "again.csv",
               0, "D,,,Yes,50,1,1\n");
    expect_run(
        "pannier solve out.csv --capacity 1 --output again.csv >/dev/null; tail -1 again.csv", 0,
        "D,,,Yes,50,1,1\n");
    expect_run(PLAN "--capacity 3 --best 5", 0, "No other selection obeys the rules.");
    expect_run(BILLS "--capacity -45.25", 0,
               "exactly -45.25.\nProven optimal: no selection has fewer items than 1.");
    expect_run("pannier solve team --best 2 --cutoff 104 --json", 4, "\"others\":[]");
    expect_run("pannier solve team --best 2 --json", 0,
               "\"others\":[{\"value\":90,\"weight\":100,\"items\":[");
}

Test(rule_command, infeasible_names_its_cause) {
    expect_run(PLAN "--capacity 2 --one-per-group", 4,
               "Proven infeasible: group 'B': each of its items weighs more");
    expect_run(PLAN "--capacity 0 --json", 4, "\"message\":\"'C': it is required, but weighs more");
    expect_run(PLAN "--capacity 9 --min-items 4", 4, "than --min-items asks for");
    expect_run(PLAN "--capacity 0 --output none.csv; ls none.csv", 2, "none.csv is not written");
    expect_run("pannier solve team team --min-items 7 >/dev/null", 4, "");
    expect_run("pannier solve team missing --min-items 7", 1, "No such file");
}

Test(rule_command, mistakes) {
    expect_run(
        "pannier solve bills.csv --weight amount --exact --capacity 5", 1,
        "bills.csv:5: item 3: the weight is negative; if that is meant, say --allow-negative");
    expect_run("pannier solve team --min-weight -1", 2, "--allow-negative");
    expect_run("pannier solve team --best 0", 2, "--best takes a whole number from 1");
    expect_run("pannier solve team --one-per-group", 1, "name their column with --group");
    expect_run("pannier solve plan.csv --capacity 5 --require site", 1,
               "plan.csv:2: 'A' under 'site' is not a mark");
    expect_run("pannier solve plan.csv --capacity 5 --group team", 1,
               "--group team: no such column");
    expect_run("sed s/B2,B/B2,Ｂ./ plan.csv | pannier solve - --capacity 5 --group site", 0,
               "are different groups");
    write_file("prose.json",
               "{\"capacity\":1,\"rules\":[\"none\"],\"items\":[{\"value\":5,\"weight\":1}]}");
    expect_run("pannier solve prose.json", 0,
               "note: \"rules\" is ignored, since it is not an object");
    expect_json("\"maximum\": 1", 1, "\"maximum\" is not a rule");
    expect_json("\"groups\": [1, 2]", 1, "has 2 labels, but there are 4 items");
    expect_json("\"required\": [4]", 1, "has the position 4");
    expect_json("\"required\": [true]", 1, "an array of positions");
    expect_json("\"minimize\": \"yes\"", 1, "true or false");
    expect_json("\"best\": 2, \"best\": 3", 1, "given twice");
    expect_json("\"exact\": false, \"best\": null, \"max_items\": 0", 0,
                "\"items\":[],\"seconds\"");
}

Test(rule_command, frontiers) {
    expect_run(
        "head -5 plan.csv | pannier frontier - --group site --one-per-group --json", 0,
        "[{\"weight\":5,\"value\":9},{\"weight\":8,\"value\":13},{\"weight\":11,\"value\":16}]");
    write_file("loss.csv", "layer,loss,size\nq,0.9,2\nq,0.1,4\nk,0.5,2\nk,0.2,4\n");
    expect_run(
        "pannier frontier loss.csv --value loss --group layer --one-per-group --minimize --json "
        "--svg f.svg",
        0,
        "[{\"weight\":4,\"value\":1.4},{\"weight\":6,\"value\":0.6},{\"weight\":8,\"value\":0.3}]");
    expect_run("grep -o 'H[0-9.]*V[0-9.]*' f.svg | tr -d '\\n'", 0, "H593.8V273.1H755.0V354.6");
    expect_run("pannier frontier loss.csv --value loss --group layer --one-per-group --capacity 3",
               4, "Proven infeasible");
    expect_run("pannier frontier team --max-items 2", 2,
               "--max-items takes a solve for each budget of a frontier; add --points");
    expect_json("\"cutoff\": 3", 0, "");
    expect_run("pannier frontier rules.json", 1, "--cutoff, which takes a solve for each budget");
}

#define TWO "pannier solve two.csv --weight a --capacity 5 --weight b --capacity 20 "

Test(rule_command, several_capacities) {
    write_file("two.csv", "name,value,a,b\nA,5,10,1\nB,4,1,10\n");
    expect_run(TWO "--json", 0,
               "\"value\":4,\"weight\":1,\"bound\":4,\"items\":[1],\"weights\":[1,10],\"binding\":["
               "true,false]");
    expect_run(TWO, 0,
               "  total      4  1  10\n\n     capacity  used  unused\n  a         5     1       4  "
               "binds\n  b        20    10      10\n");
    expect_run(TWO "--min-items 2 --json", 4, "\"weights\":null");
    expect_run("pannier solve two.csv --weight a --weight b --capacity 20", 2,
               "--weight is given 2 times and --capacity 1");
    expect_run(TWO "--capacity 3", 2, "give one for each");
    expect_run(TWO "--weight c --capacity 3", 1, "--weight c: no such column");
    expect_run(TWO "$(printf -- '--weight a --capacity 9 %.0s' $(seq 31))", 2, "limit of 32");
    expect_run(TWO "$(printf -- '--weight a --capacity 9 %.0s' $(seq 30)) --json", 0,
               "\"value\":4,");
    expect_run("pannier frontier two.csv --weight a --capacity 5 --weight b --capacity 20", 2,
               "a second capacity takes a solve for each budget");
    write_file("keys.json",
               "{\"items\":[{\"value\":5,\"a\":1,\"b\":0.5},{\"value\":4,\"a\":1,\"b\":0.25}]}");
    expect_run("pannier solve keys.json --weight a --capacity 2 --weight b --capacity 0.4 --json",
               0, "\"weights\":[1,0.25]");
    expect_json(
        "\"capacities\": [{\"capacity\": 1.5, \"weights\": [1, 1, 0.5, 1], \"name\": \"m3\"}]", 0,
        "\"weights\":[8,1.5]");
    expect_run("pannier solve rules.json --output out.csv >/dev/null; head -1 out.csv", 0,
               "name,value,weight,m3,chosen");
    expect_json("\"capacities\": [{\"weights\": [1, 1, 1], \"capacity\": 1}]", 1,
                "has 3 weights, but there are 4 items");
    expect_json("\"capacities\": [{\"weights\": [1, 1, 1, 1]}]", 1, "each with an array");
    expect_json("\"capacities\": [{\"weights\": [1, 1, 1, 1], \"capacity\": 1, \"floor\": 1}]", 1,
                "each with an array");
}

Test(rule_command, or_library_files) {
    write_file("mknap", " 2\r\n 2 2 4\r\n 5\r\n 4 10 1 1\r\n 10 5 20\r\n\r\n1 1 0 2.5 3 3\r\n");
    expect_run("pannier solve mknap --format orlib --json | cut -d, -f2,3", 0,
               "\"instance 1\",\"value\":4\n\"name\":\"instance 2\",\"value\":2.5\n");
    expect_run("sed -n 2,5p mknap | pannier solve - --format orlib --json", 0,
               "\"weights\":[1,10]");
    expect_run("head -4 mknap | pannier solve - --format orlib", 1,
               "instance 1 of 2: the file ends where a weight should follow");
    expect_run("(cat mknap; echo 7) | pannier solve - --format orlib", 1, "more numbers follow");
    expect_run("pannier solve $SAMPLES/mknap2-layout.txt --format orlib --json", 0,
               "\"value\":50,");
    expect_run("head -4 $SAMPLES/mknap2-layout.txt | pannier solve - --format orlib", 1,
               "in the layout of mknap2");
    expect_run("echo 1 5 33 0 | pannier solve - --format orlib", 1, "the limit of 32");
}

/* Covering is solved as the knapsack of what is left out, whose values are far from the call's. */
Test(rule_command, a_gap_is_a_share_of_the_callers_value) {
    expect_run(
        "pannier solve $SAMPLES/gap.csv --minimize --min-weight 168250551 --gap 1e-5 --json |"
        "awk -F'[:,]' '{ print $2, ($10 <= 167875347 && $6 >= 167875347 && $6 - $10 <= 1678) }'",
        0, "\"gap_limit\" 1");
}

Test(rule_command, an_excluded_item_makes_no_capacity_bind) {
    write_file("two.csv", "name,value,a,b,out\nA,5,10,1,x\nB,4,1,10,\n");
    expect_run(TWO "--exclude out --json", 0, "\"binding\":[false,false]");
}

#define LAYERS                                                                                     \
    "$SAMPLES/penalty-groups.csv --value loss --group layer --one-per-group --minimize --json "

Test(rule_command, a_penalty_does_not_round_the_other_values) {
    expect_run("pannier solve " LAYERS "--capacity 20", 0,
               "\"value\":20.3,\"weight\":20,\"bound\":20.3,");
    expect_run("pannier solve " LAYERS "--capacity 10", 0,
               "\"value\":100000000000000000110,\"weight\":10,");
    expect_run("pannier frontier " LAYERS, 0,
               "{\"weight\":12,\"value\":160},{\"weight\":16,\"value\":70.2},{\"weight\":20,"
               "\"value\":20.3},");
    expect_run(
        "pannier solve $SAMPLES/penalty-best.csv --capacity 50 --best 2 --json", 0,
        "\"value\":220,\"weight\":50,\"bound\":220,\"items\":[1,2],\"others\":[{\"value\":180.5,");
    expect_run("pannier solve $SAMPLES/penalty-best.csv --capacity 50 --best 8 | tr -s ' '", 0,
               " 7 0 0 without b, without c\n 8 -999999999999999999999999999819.5 41");
    write_file("cancel.csv", "value,weight,must\n1e30,1,x\n-1e30,1,x\n0.1,1,\n0.25,1,\n");
    expect_run("pannier solve cancel.csv --capacity 3 --require must", 0,
               "Within the gap or the rounding, not proven optimal");
}
