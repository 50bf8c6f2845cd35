/* Ordinary tables, and the options that pick their rows and columns. */
#include "support/shell.h"

#include <criterion/criterion.h>

TestSuite(tables, .init = shell_enter, .fini = shell_leave);

#define SOLVE "pannier solve $SAMPLES/"
#define PLAYERS "--value Points --weight Salary --capacity 100 --json "
#define C9 "--capacity 9 "

#define TEAMS "name,value,weight,team,a=b\nAl,5,1,Red ,x\nBo,4,1,red,\nCy,2,1,Blue,b\nDi,1,1,,\n"
#define ITEMS                                                                                      \
    "{\"items\": [{\"value\": 5, \"weight\": 1, \"team\": \"Red\"}, {\"value\": 4, \"weight\": "   \
    "1, \"team\": \"red\"}]}"

Test(tables, rows_are_picked_by_their_cells) {
    expect_run(SOLVE "injured.csv " PLAYERS "--exclude Injury=O", 0, "\"value\":36,");
    static const sample good[] = {
        {TEAMS, C9 "--exclude team=RED", "\"value\":3,"},
        {TEAMS, C9 "--exclude team=Red --labels exact", "\"value\":7,"},
        {TEAMS, C9 "--exclude team=red --exclude name=Di", "\"value\":2,"},
        {TEAMS, C9 "--exclude team=", "\"value\":11,"},
        {TEAMS, "--capacity 2 --require name=Di --require team=blue", "\"value\":3,"},
        {TEAMS, C9 "--exclude a=b=b", "\"value\":10,"},
        {"value,weight,a,a=b\n5,1,b,\n4,1,,x\n", C9 "--exclude a=b", "\"value\":5,"},
        {"value,weight,tier\n5,1,2.0\n4,1,02\n1,1,\n", C9 "--exclude tier=2", "\"value\":5,"},
        {TEAMS, C9 "--exclude value=5", "\"value\":7,"},
        {TEAMS, C9 "--exclude team=Green",
         "no row has that under 'team', which has 'Red', 'red', 'Blue'"},
        {ITEMS, C9 "--exclude team=red", "\"value\":5,"},
    };
    static const sample bad[] = {
        {TEAMS, C9 "--require team=Green", "no row has that under 'team'"},
        {TEAMS, C9 "--require side=Red", "--require side=Red: no such column"},
        {TEAMS, C9 "--exclude team", "say --exclude 'team=Red'"},
        {ITEMS, C9 "--exclude side=Red", "no item has the key \"side\""},
    };
    CHECK(good, 0);
    CHECK(bad, 1);
}

Test(tables, an_excluded_row_needs_no_numbers) {
    expect_run(SOLVE "empty-but-excluded.csv " PLAYERS "--exclude Out", 0,
               "\"value\":33.5,\"weight\":100,\"bound\":33.5,\"items\":[0,3]");
    static const sample samples[] = {
        {"value,weight,count,out\n$5,2,1,\n€9,-3,many,x\n1e99,,-1,x\n", C9 "--exclude out",
         "\"value\":5,"},
        {"value,a,b,out\n5,2,2,\n9,1,?,x\n",
         "--weight a --capacity 9 --weight b --capacity 9 --exclude out", "\"value\":5,"},
        {"{\"items\": [{\"value\": null, \"out\": true}, {\"value\": 1, \"weight\": -1, \"out\": "
         "1}, {\"value\": 5, \"weight\": 2}]}",
         C9 "--exclude out", "\"items\":[2]"},
    };
    CHECK(samples, 0);
}

#define GAPS                                                                                       \
    "name,value,weight,must\na,5,2,\nb,,3,\nHeading,,,\nc,n/a,1,\nd,4,$ "                          \
    "-,\ne,#DIV/0!,TBD,\nf,0,0,x\ng,1,1,\n"

Test(tables, rows_with_empty_cells_can_be_skipped) {
    expect_run(SOLVE "open-invoices.csv --weight 'Open Balance' --capacity 550 --exact --totals "
                     "skip --empty skip | tr -s ' '",
               0, " 71 400\n 74 150\n");
    static const sample good[] = {
        {GAPS, C9 "--empty skip --require must", "\"items\":[0,1,2],\"lines\":[2,8,9]"},
        {GAPS, C9 "--empty skip", "5 rows with an empty cell are left out"},
        {"value,a,b\n5,2,2\n9,1,\n", "--weight a --capacity 9 --weight b --capacity 9 --empty skip",
         "\"value\":5,"},
        {"{\"items\": [{\"value\": null, \"weight\": 1}, {\"value\": 5, \"weight\": 2}]}",
         C9 "--empty skip", "\"items\":[1]"},
    };
    static const sample bad[] = {
        {"value,weight\n1,2\n,3\n4,4\n", C9,
         "f:3: the cell under 'value' is empty; fill it in, or say --empty skip"},
        {"value,weight\n1,NULL\n", C9, "say --empty skip"},
        {"value,weight\n1,soon\n", C9 "--empty skip", "'soon' under 'weight' is not a number"},
        {"value,weight,must\n1,,x\n", C9 "--empty skip --require must",
         "required, but has no number"},
    };
    CHECK(good, 0);
    CHECK(bad, 1);
}

#define SITES(a, b) "value,weight,site\n5,1," a "\n4,1," b "\n"
#define GROUP C9 "--group site "
#define ONE "\"value\":5,"
#define BOTH "\"value\":9,"

Test(tables, labels_are_compared_as_a_filter_does) {
    expect_run(SOLVE "group-placeholder.csv --capacity 40 --group alternative --json", 0,
               "\"value\":59,");
    expect_run(SOLVE "group-two-spaces.csv --capacity 25 --group site --json", 0, "\"value\":44,");
    static const sample samples[] = {
        {SITES("North", "NORTH"), GROUP, ONE},
        {SITES("Stra\u00dfe 1", "STRASSE\u00a01\u200b"), GROUP, ONE},
        {SITES("Caf\u00e9", "Cafe\u0301"), GROUP, ONE},
        {SITES("\uff21", "a"), GROUP, "labels such as '\uff21' and 'a' are taken as one group"},
        {SITES("0", "0"), GROUP, ONE},
        {SITES("#1", "#1"), GROUP, ONE},
        {SITES("NA", "NA"), GROUP, "'NA' is a group like any other"},
        {SITES("Cafe", "Caf\u00e9"), GROUP, BOTH},
        {SITES("A 1", "A1"), GROUP, "'A 1' and 'A1' are different groups"},
        {SITES("N/A", "n/a"), GROUP, BOTH},
        {SITES("NULL", "NULL"), GROUP, "a cell such as 'NULL' is taken as no group"},
        {SITES("\u2013", "\u2013"), GROUP, BOTH},
        {SITES("#REF!", "#REF!"), GROUP, BOTH},
        {SITES("#N/A", "#N/A"), GROUP, BOTH},
        {SITES("North", "NORTH"), GROUP "--labels exact", BOTH},
        {SITES("Caf\u00e9", "Cafe\u0301"), GROUP "--labels exact", BOTH},
        {SITES("-", "-"), GROUP "--labels exact", ONE},
        {ITEMS, C9 "--group team", BOTH},
        {ITEMS, C9 "--group team", "'Red' and 'red' are different groups"},
    };
    CHECK(samples, 0);
}

#define FILL "--columns weight,name --fill "

Test(tables, filling) {
    expect_run(SOLVE "du-h.txt " FILL "--capacity 4.4G | tr -s ' '", 0,
               " ./a 1610612736\n ./b 734003200\n ./d 2147483648\n total 4492099584\n");
    expect_run(SOLVE "sizes.csv --fill --capacity 4480 --json", 0, "\"value\":4400,");
    expect_run(SOLVE "sizes.csv --value size --capacity 4480", 1, "say --fill");
    expect_run(SOLVE "sizes.csv --value size --fill --capacity 4480", 2, "leave out --value");
    expect_run(SOLVE "amounts-only.csv --columns weight --capacity 23.70 --exact --json", 0,
               "\"items\":[0,3]");
    static const sample good[] = {
        {"4,0K\ta, b\n512\tc d\n0\te\n1,5M\tf\n", FILL "--capacity 1M", "\"value\":4608,"},
        {"1536\ta\n700\tb\n", FILL "--capacity 2KiB", "they are taken as bytes"},
        {"3\n5\n7\n9\n11\n", "--columns weight --fill --capacity 8", "\"items\":[0,1]"},
        {"3\n5\n7\n9\n11\n", "--columns weight --fill --capacity 8", "say --format kplib"},
        {"2 9\n4\n5\n", "--columns weight --fill", BOTH},
        {"2 9\n1 4\n1 5\n", "--fill", BOTH},
        {"name,value,size\na,100,4\nb,1,9\n", C9 "--fill", BOTH},
        {"{\"capacity\": \"1K\", \"items\": [{\"weight\": \"0.5K\"}, {\"weight\": 600}]}", "--fill",
         "\"value\":600,"},
    };
    static const sample bad[] = {
        {"name,size\na,700MB\n", C9 "--fill", "could count in 1000s or 1024s"},
        {"value,size\n1,700M\n", C9, "say --fill"},
        {"name,size\na,$5M\n", C9 "--fill", "is not a number"},
    };
    CHECK(good, 0);
    CHECK(bad, 1);
}

Test(tables, groups_and_counts_need_no_weights) {
    expect_run(SOLVE "tiers.csv --group tier --one-per-group | tr -s ' '", 0,
               " name tier value\n Bo T1 30\n Cy T2 15\n total 45\n");
    static const sample good[] = {
        {"value\n5\n1\n4\n", "--max-items 2", BOTH},
        {"5\n1\n4\n", "--max-items 2 --columns value", BOTH},
        {"name,value\na,5\nb,9\nc,4\n", "--min-items 2 --minimize", BOTH},
        {"value,cost\n5,9\n1,9\n4,9\n", "--max-items 2", "'cost' limits nothing"},
        {"{\"items\": [{\"value\": 5}, {\"value\": 4}], \"rules\": {\"groups\": [1, 1]}}", "", ONE},
    };
    static const sample bad[] = {
        {"value\n5\n", "--max-items 2 " C9, "--columns"},
        {"name,value\na,5\n", "--max-items 2 " C9, "no column is called weight"},
        {"value,cost,Budget\n5,1,3\n", "--max-items 2", "say --capacity '3'"},
        {"{\"items\": [{\"value\": 5}, {\"value\": 4, \"weight\": 1}], \"rules\": {\"max_items\": "
         "1}}",
         "", "\"weight\" is missing"},
    };
    CHECK(good, 0);
    CHECK(bad, 1);
}

Test(tables, records_are_a_table) {
    expect_run(SOLVE "records.json --value Benefit --weight Budget --capacity 20 | tr -s ' '", 0,
               " Kiln 30 12\n Van 14 7\n total 44 19\n");
    static const sample good[] = {
        {"{\"value\": 5, \"cost\": 1.234}\n{\"cost\": \"$2\", \"value\": 4, \"tags\": [{}]}\n", C9,
         "\"value\":9,\"weight\":3.234,"},
        {"[{\"value\": 5, \"cost\": 1}, {\"value\": 4, \"cost\": 1, \"out\": true}]",
         C9 "--exclude out", ONE},
        {"[{\"value\": 5, \"cost\": 1}, {\"value\": null, \"cost\": 1}]", C9 "--empty skip", ONE},
        {"[{\"value\": 5, \"cost\": 1, \"items\": 3}]", C9, ONE},
        {"[{\"size\": 5}]", C9 "--fill", ONE},
    };
    static const sample bad[] = {
        {"[{\"value\": 5, \"cost\": 1}, {\"value\": 4}]", C9,
         "f: record 2: the cell under 'cost' is empty"},
        {"[{\"value\": 5, \"cost\": 1, \"cost\": 2}]", C9, "\"cost\" is given twice"},
        {"[{\"value\": 5, \"cost\": 1}, {\"value\": 5, \"cost\": 1}, 3]", C9,
         "each record must be an object"},
        {"[{\"value\": 5, \"cost\": 1}, {\"value\": 5, \"co", C9, "cut short"},
    };
    CHECK(good, 0);
    CHECK(bad, 1);
    expect_run("(echo [; seq -f '{\"value\": 1, \"weight\": %g},' 700000; echo '{\"value\": 2, "
               "\"weight\": 1, \"count\": 4}]') | pannier solve - --capacity 4 --json",
               0, "\"value\":8,");
}

Test(tables, items_may_run_across) {
    expect_run(SOLVE "across.csv --transpose --value NPV --weight Cost --capacity 13 | tr -s ' '",
               0, " A 19 6\n C 11 4\n D 7 3\n total 37 13\n");
    static const sample good[] = {
        {"Plan 2027\n\n;a;b;Total\nvalue;5,5;3,5;9\ncost;2;3;5\n", C9 "--transpose --totals skip",
         BOTH},
        {"5 4\n2 3\n", C9 "--transpose --columns value,weight", BOTH},
    };
    static const sample bad[] = {
        {"value,5,x\ncost,2,3\n", C9 "--transpose",
         "f: column C: 'x' under 'value' is not a number"},
        {ITEMS, C9 "--transpose", "--transpose is for"},
    };
    CHECK(good, 0);
    CHECK(bad, 1);
}

Test(tables, rows_are_named_by_a_column_that_tells_them_apart) {
    expect_run(SOLVE "name-column.csv --weight InvoiceAmount --capacity 75.15 --exact", 0,
               "name from 'invoiceNumber'.\nNot used: 'countryCode'.");
    static const sample samples[] = {
        {"Date,Name,Num,value,weight\n2027-01-01,Acme,7,1,1\n2027-01-02,Acme,8,1,1\n", "",
         "name from 'Num'"},
        {"rating,when,who,value,weight\n1.5,2027-01-01,Al,1,1\n2.5,2027-01-02,Bo,1,1\n", "",
         "name from 'who'"},
        {"id,name,value,weight\n1,Al,1,1\n2,Bo,1,1\n", "", "name from 'name'"},
        {"name,remark,value,weight\nAl,new,1,1\nAl,old,1,1\n", "", "Al (line 3)"},
        {"name,id,value,weight\nAl,1,1,1\nAl,2,1,1\n", "--name name", "Al (line 3)"},
    };
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        write_file("f", samples[i].file);
        write_file("flags", samples[i].flags);
        expect_run("pannier solve f " C9 "$(cat flags)", 0, samples[i].expected);
    }
}

#define LEDGER(debit, credit) "what,weight,kind\na,4," debit "\nb,5," credit "\n"

Test(tables, columns_that_would_change_the_answer_are_pointed_out) {
    expect_run(SOLVE
               "debit-credit-flag.csv --weight Amount --capacity 100 --exact --allow-negative",
               0, "'Type' marks debits and credits");
    expect_run(SOLVE "debit-credit-flag.csv --weight Amount --capacity 100 --exact --exclude "
                     "Type=credit | tr -s ' '",
               0, " Paper shop 40\n Courier 25\n Ink 35\n");
    static const sample samples[] = {
        {LEDGER("DR", "CR"), C9 "--exact", "'kind' marks debits and credits"},
        {LEDGER("Soll", "Haben"), C9 "--exact", "'kind' marks debits and credits"},
        {LEDGER("D\u00e9bit", "Credit note"), C9 "--exact", "'kind' marks debits and credits"},
        {"value,weight,unit(s)\n1,2,3\n", C9, "name it with --count"},
        {"value,weight,# of Units\n1,2,3\n", C9, "name it with --count"},
        {"name,value,weight,Depends on\na,1,2,\n", C9, "'Depends on' says which items need"},
        {"{\"items\": [{\"value\": 1, \"weight\": 2, \"prerequisites\": []}]}", C9,
         "'prerequisites' says which items need"},
    };
    CHECK(samples, 0);
    write_file("f", "what,weight,kind\na,4,debit\nb,-5,credit\n");
    expect_run("pannier solve f --capacity 4 --exact --allow-negative 2>&1 | grep -c note", 1, "0");
}

#define MATCH "pannier solve $SAMPLES/two-matches.csv --weight Amount --exact --capacity "

Test(tables, a_match_says_whether_it_is_the_only_one) {
    expect_run(MATCH "19.65", 0, "than 2.\nAnother match is as good");
    expect_run(MATCH "19.65 --best 3", 0,
               "No other selection obeys the rules.\nAnother match is as good.");
    expect_run(MATCH "19.65 --best 2", 0, "Another match is as good");
    expect_run(MATCH "19.65 --json", 0, "\"tied\":true,");
    expect_run(MATCH "41.20", 0, "No other match is as good");
    expect_run(MATCH "41.20 --json", 0, "\"tied\":false,");
    write_file("f", "amount\n5\n3\n2\n");
    expect_run("pannier solve f --weight amount --exact --capacity 5", 0, "No other match is as");
    write_file("f", "value,weight\n0.5,5\n0.3,3\n0.2,2\n");
    expect_run("pannier solve f --exact --capacity 5 --minimize", 0, "Another match is as good");
    expect_run("pannier solve f --capacity 5 --json | grep -c tied", 1, "0");
}

Test(tables, items_before_the_titles_are_not_lost_in_silence) {
    write_file("f", "a,b,name\n3,4,value\n2,2,weight\n");
    expect_run("pannier solve f --transpose --capacity 4", 1, "column C: the titles come after");
    write_file("f", "a,3,2\nname,value,weight\nb,4,2\n");
    expect_run("pannier solve f --capacity 4", 0, "before the titles in line 2 is not read");
}

Test(tables, nothing_that_limits_the_choice_goes_unsaid) {
    write_file("f", "value,weight,capacity\n5,4,10\n6,5,10\n9,7,10\n");
    expect_run("pannier solve f --min-weight 3 --json", 0, "\"value\":11,");
    write_file("f", "layer,value,weight\nx,5,4\nx,,5\ny,,7\nz,,\n");
    expect_run("pannier solve f --group layer --one-per-group --capacity 9 --empty skip", 0,
               "whose rows are all left out: 'z', 'y'");
    write_file("f", "amount\n# a remark\n5\n#N/A\n");
    expect_run("pannier solve f --weight amount --exact --capacity 5", 1, "f:4: '#N/A'");
}

Test(tables, a_json_instance_is_held_to_the_options) {
    write_file("f", "{\"capacity\": 9, \"items\": [{\"value\": 2, \"weight\": 3}, {\"value\": "
                    "null, \"weight\": 1}]}");
    expect_run("pannier solve f --empty skip --json", 0, "\"value\":2,");
    expect_run("pannier solve f --empty skip --count qyt", 1, "no item has the key \"qyt\"");
    write_file("f", "{\"capacity\": 1, \"items\": [{\"value\": \"1.234\", \"weight\": 1}, "
                    "{\"value\": \"2,5\", \"weight\": 1}]}");
    expect_run("pannier solve f", 1, "say --decimal point or --decimal comma");
    expect_run("pannier solve f --decimal comma --json", 0, "\"value\":1234,");
}
