/* --rule and --rules, through the command. */
#include "support/shell.h"

#include <criterion/criterion.h>
#include <glib.h>

static void enter(void) {
    shell_enter();
    /* For a capacity of 18 and no rules, the best is Al, Bo, Cy and Di, worth 30. */
    write_file("team.csv",
               "Name,Position,Home Town,Risk,Value,Cost\n"
               "Al,G,York,3,9,5\nBo,G,Hull,1,8,4\nCy,D,york ,4,7,5\nDi,D,New Ross,2,6,4\n"
               "Ed,D,,1.5,2,2\nFay,F,Hull,0.5,5,6\nGil,F,York,2,4,3\n");
}

TestSuite(stated_rules, .init = enter, .fini = shell_leave);

#define TEAM "pannier solve team.csv --capacity 18 "

static void expect_rule(const char *rule, const char *flags, int status, const char *text) {
    g_autofree char *quoted = g_shell_quote(rule);
    g_autofree char *command = g_strdup_printf(TEAM "--rule %s %s", quoted, flags);
    expect_run(command, status, text);
}

Test(stated_rules, each_form_has_its_optimum) {
    static const char *const cases[][2] = {
        {"count <= 2", "\"value\":17,"},
        {"count where Position is G = 1", "\"value\":27,"},
        {"count where Position is G, D between 1 and 2", "\"value\":26,"},
        {"count per Position >= 1", "\"value\":29,"},
        {"count per \"Home Town\" <= 1", "\"value\":25,"},
        {"count where \"Home Town\" is \"\" >= 1", "\"value\":29,"},
        {"count where Position is D, F per Position >= 2", "\"value\":22,"},
        {"sum Risk <= 6.5", "\"value\":26,"},
        {"sum Cost where Position is G <= 30%", "\"value\":27,"},
        {"count per Position <= 40%", "\"value\":29,"},
        {"average Risk <= 1.5", "\"value\":24,"},
        {"average Risk where Position is F >= 5", "\"value\":30,"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_rule(cases[i][0], "--json", 0, cases[i][1]);
}

Test(stated_rules, what_people_type) {
    static const char *const spellings[] = {
        "COUNT Where position IS g<=1",       "count where Position is G ≤ 1",
        "count where Position is 'G' == 1",   "count at most 1 where Position is G",
        "count where “Position” is „G“ =< 1", "count where Position is G <= 1.0; # one keeper",
        "count where Position is G or G = 1", "count where Position is G between 0 and 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        expect_rule(spellings[i], "--json", 0, "\"value\":27,");
    expect_rule("count where Home Town is new ross, or Hull = 0", "--json", 0, "\"value\":22,");
    expect_rule("sum Cost <= $1,000", "--json", 0, "\"max\":1000,");
    expect_rule("sum Cost <= 1 000,50 €", "--json", 0, "\"max\":1000.5,");
    write_file("teams.csv", "team,value\nTeam,5\nTeam #1,5\nTeam #1,5\n");
    expect_run("pannier solve teams.csv --rule 'count <= 1 where team is Team #1' --json", 0,
               "\"value\":10,");
    write_file("states.csv", "state,value\nWA,1\nOR,2\nCA,4\n");
    expect_run("pannier solve states.csv --rule 'count where state is CA, OR = 0' --json", 0,
               "\"value\":1,");
}

Test(stated_rules, the_totals_are_in_the_users_terms) {
    write_file("team.rules", "count per Position >= 1\naverage Risk between 1 and 3\n"
                             "sum Cost where Position is G <= 60%\n"
                             "average Risk where Name is Fay <= 1\n");
    expect_run(TEAM "--rules team.rules | tr -s ' ' | sed 's/ binds//'", 0,
               " rule total min max\n count per Position: G 2 1\n count per Position: D 2 1\n"
               " count per Position: F 1 1\n average Risk 1.9 1 3\n"
               " sum Cost where Position is G 50% 60%\n average Risk where Name is Fay none 1\n");
    expect_run(TEAM "--rules team.rules --json", 0,
               "{\"name\":\"count per Position >= 1: F\",\"total\":1,\"min\":1,\"max\":null,"
               "\"binding\":true},{\"name\":\"average Risk between 1 and 3\",\"total\":1.9,");
    expect_run(TEAM "--rules team.rules --json", 0,
               "\"total\":null,\"min\":null,\"max\":1,\"binding\":false}]");
    expect_run("(echo team,value; seq 300 | awk '{ print int($1 / 3) \",\" $1 * $1 }') | "
               "pannier solve - --rule 'count per team <= 2' --totals keep",
               0, "... and 81 more for count per team <= 2, of which 80 bind; --json lists all");
    expect_rule("count per Position >= 3", "", 4,
                "Proven infeasible: the rule 'count per Position >= 3: G': ");
    expect_rule("count per Home Town <= 1", "", 0, "1 row has no label under 'Home Town'");
}

Test(stated_rules, an_error_points_at_the_word_and_shows_a_rule_that_works) {
    static const char *const cases[][3] = {
        {"count where Postion is F = 1",
         "no column is called 'Postion'; the columns are 'Name', 'Position', 'Home Town', 'Risk', "
         "'Value', 'Cost'\n  count where Postion is F = 1\n              ^^^^^^^\n",
         "count where Position is F = 1"},
        {"count where “Home Town” is Yrok <= 1",
         "which has 'York', 'Hull', 'New Ross'\n  count where “Home Town” is Yrok <= 1\n"
         "                             ^^^^\n",
         "count where \"Home Town\" is York <= 1"},
        {"count per Town < 3", "write <= and the most", "count per \"Home Town\" <= 2"},
        {"sum Risk > 2.5", "write >= and the least", "sum Risk >= 2.5"},
        {"avg Risk <= 2", "starts with count, sum or average", "average Risk <= 2"},
        {"", "starts with count", "count where Position is G <= 3"},
        {"count where Position = F <= 1", "'is' must come", "count where Position is F <= 1"},
        {"count where F <= 1", "'is' must come", "count where Position is F <= 1"},
        {"count per Position", "the limit is missing", "count per Position <= 3"},
        {"count <= two", "the limit 'two' is not a number", "count <= 3"},
        {"count >= 1 and <= 2", "write between N and N", "count >= 1"},
        {"count between 3 and 1", "the smaller limit must come first", "count between 1 and 3"},
        {"count per Name between 10 and 30%", "both limits", "count per Name between 10% and 30%"},
        {"count <= 30%", "needs 'where' or 'per'", "count where Position is G <= 30%"},
        {"average Risk <= 3%", "has no percentages", "average Risk <= 3"},
        {"count where \"\" is F <= 1", "no column is called ''", "count where Position is F <= 1"},
        {"sum <= 9", "a column must come here", "sum Cost <= 9"},
        {"sum Position <= 9", "has no numbers to add up", "sum Cost <= 9"},
        {"sum \"Risk <= 9", "this quote is never closed", "sum Cost <= 5"},
        {"count per Position, Name <= 1", "'per' takes one column", "count per Position <= 1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *example = g_strdup_printf("A rule that works:\n  %s\n", cases[i][2]);
        expect_rule(cases[i][0], "", 1, cases[i][1]);
        expect_rule(cases[i][0], "", 1, example);
        expect_rule(cases[i][2], "--json", 0, "\"optimal\"");
    }
}

Test(stated_rules, a_file_as_people_save_it) {
    write_file("r", "# The squad\r\n\r\n  count where Position is “G” = 1  # keeper\r\n"
                    "\"count where \"\"Home Town\"\" is York, Hull ≥ 3\"\r\n");
    expect_run(TEAM "--rules r --json", 0, "\"value\":27,");
    expect_run("(printf '\\xef\\xbb\\xbf'; cat r) | " TEAM "--rules - --json", 0, "\"value\":27,");
    expect_run("iconv -f utf-8 -t utf-16 r > wide; " TEAM "--rules wide --json", 0,
               "\"value\":27,");
    expect_run("head -3 r | iconv -f utf-8 -t cp1252 > old; " TEAM "--rules old", 1,
               "old:3: this is not UTF-8 text");
    expect_run(TEAM "--rules old --encoding cp1252 --json", 0, "\"value\":27,");
    expect_run(TEAM "--rules r --encoding cp1252 --json", 0, "\"value\":27,");
    expect_run(TEAM "--rules r --rules r --rule 'count <= 3' --json", 0, "\"value\":21,");
    expect_run("echo 'count per Tean <= 1' >> r; " TEAM "--rules r", 1, "r:5: no column is called");
    expect_run(TEAM "--rules /dev/null", 0, "note: it has no rules");
    expect_run(TEAM "--rules none", 1, "none: No such file");
    expect_run(TEAM "--output r.xlsx >/dev/null; " TEAM "--rules r.xlsx", 1, "not plain text");
    expect_run("pannier solve - --rules -", 2, "not both");
}

Test(stated_rules, the_cells_that_are_added_up) {
    static const sample right[] = {
        {"value;risk\n5;1,5\n4;1.000\n3;0,5\n", "--rule 'sum risk <= 2'", "\"value\":8,"},
        {"value,risk\n5,1.500\n4,\"0,75\"\n", "--rule 'sum risk <= 2'", "\"value\":4,"},
        {"value;fee\n5;1.200,50 €\n4;300,00 €\n", "--rule 'sum fee <= 1.500'", "\"value\":5,"},
        {"value,m\n5,10%\n4,20%\n2,30%\n", "--rule 'average m >= 25%'", "\"total\":25,"},
        {"value,m\n5,10%\n4,20%\n2,30%\n", "--rule 'sum m <= 30%'", "\"value\":9,"},
        {"value,m\n5,10%\n4,20%\n2,30%\n", "--rule 'sum m <= 30' --percent plain", "\"value\":9,"},
        {"value,r\n1,0.1\n2,0.2\n4,0.3\n", "--rule 'average r = 0.2'", "\"value\":7,"},
        {"k,value,r\na,5,1\nb,4,\n", "--rule 'sum r where k is a <= 0'", "\"value\":4,"},
        {"k,value,r\na,5,1\nb,4,TBD\n", "--rule 'sum r <= 1' --exclude k=b", "\"value\":5,"},
        {"k,value,r\na,5,1\nb,4,\n", "--rule 'sum r <= 1' --empty skip", "\"value\":5,"},
        {"k,value,count\na,5,9\nb,4,2\n", "--rule 'count where k is a <= 60%'", "\"counts\":[3,2]"},
        {"value,cost,budget\n5,1,7\n4,1,2\n", "--rule 'sum budget <= 7'", "\"value\":5,"}};
    static const sample wrong[] = {
        {"value,r\n5,1\n4,\n", "--rule 'sum r <= 1'", "f:3: the cell under 'r' has no number"},
        {"k,value,r\na,5,1\nb,4,\n", "--rule 'sum r where k is a <= 9%'", "f:3: the cell under"},
        {"value,r\n5,1\n4,low\n", "--rule 'sum r <= 1'", "f:3: 'low' under 'r' is not a number"},
        {"value;r\n5;1,500\n", "--rule 'sum r <= 2'", "'1,500' is ambiguous"},
        {"value,r\n5,1\n", "--rule 'sum r <= 1,500'", "works:\n  sum r <= 1500\n"},
        {"value,r\n5,$1\n4,€1\n", "--rule 'sum r <= 2'", "f:3: 'r' mixes $ and €"},
        {"value,r\n5,1%\n4,2\n", "--rule 'sum r <= 2'", "has a percent sign on line 2"},
        {"value,r\n5,10%\n", "--rule 'average r <= 0.2'", "works:\n  average r <= 20%"},
        {"value,r (a),r (b)\n5,1,1\n", "--rule 'sum r <= 2'", "several columns are called 'r'"}};
    CHECK(right, 0);
    CHECK(wrong, 1);
}

Test(stated_rules, with_other_options_and_formats) {
    static const sample samples[] = {
        {"k,a,A,b\nvalue,5,4,1\n", "--transpose --rule 'count per k <= 1'", "\"items\":[0,2]"},
        {"k,value\na,5\nA,4\n", "--labels exact --rule 'count per k <= 1'", "\"value\":9,"},
        {"k,value\nIT,5\nIT.,4\n", "--rule 'count per k <= 1'", "'IT.' under 'k' are different"},
        {"k,value\n5” pipe,5\nb,4\n", "--rule 'count where k is \"5” pipe\" = 0'", "\"value\":4,"},
        {"k,value\n1.0,5\n2.0,4\n", "--rule 'count where k is 1 = 0'", "\"value\":4,"},
        {"name,k,value\nx,a,5\ny,b,\nz,a,3\nTotal,t,8\n",
         "--empty skip --totals skip --rule 'count per k = 1' --rule 'count where k is b <= 1'",
         "\"items\":[0],\"lines\":[2]"},
        {"[{\"k\":\"a\",\"value\":5,\"r\":1.500},{\"k\":\"a\",\"value\":4,\"r\":0.5}]",
         "--decimal comma --rule 'sum r per k <= 1,5'", "\"value\":5,"},
        {"{\"items\":[{\"value\":5,\"r\":1.500},{\"value\":4,\"r\":1},{\"value\":2,\"r\":0}],"
         "\"rules\":{\"constraints\":[{\"items\":[2],\"max\":0}]}}",
         "--decimal comma --rule 'sum r <= 2'", "\"value\":5,"}};
    CHECK(samples, 0);
    expect_run("pannier solve f --rule 'sum s <= 2'", 1,
               "no item has the key \"s\"; the keys that are not used are 'r'");
    expect_run("pannier solve f --rule 'sum valve <= 2'", 1, "works:\n  sum value <= 2\n");
    expect_run(TEAM "--output t.xlsx >/dev/null; pannier solve t.xlsx --capacity 18 --json "
                    "--rule 'average Risk <= 1.5' --output u.csv",
               0, "\"value\":24,");
    expect_run("grep -c ',1$' u.csv", 0, "4\n");
    expect_run("pannier solve team.csv --rule 'sum Cost <= 18' --json 2>&1 | cut -c-20", 0,
               "{\"status\":\"optimal\",");
    expect_run("echo 1 5 3 4 | tr ' ' '\\n' | paste - - | pannier solve - --rule 'count <= 1'", 1,
               "--rule needs columns with titles");
    expect_run(TEAM "--columns value,weight --rules r", 2, "--rules needs columns with titles");
    expect_run("pannier frontier team.csv --rule 'count <= 1'", 2, "add --points");
}

Test(stated_rules, a_share_for_too_many_labels_is_refused) {
    expect_run(
        "(echo id,value; seq 7000 | sed 's/$/,1/') | pannier solve - --rule 'count per id <= 1%'",
        1, "list more items than the limit of 40000000; a share lists every item once");
}
