/* Files that could be taken for another question than the one that they ask. */
#include "support/shell.h"

#include <criterion/criterion.h>

TestSuite(layouts, .init = shell_enter, .fini = shell_leave);

#define JUDGE "4 7\n5 8\n3 6\n2 2\n"
#define SWAP "--columns weight,value "
#define FIFTEEN "\"value\":15,\"weight\":9,"
#define FOURTEEN "\"value\":14,\"weight\":9,"
#define SHARES "Share,Cost (EUR),Profit (%)\nA,10,30\nB,15,25\nC,90,20\n"
#define C10 "--capacity 10 "

Test(layouts, stated_orders) {
    static const sample samples[] = {
        {"4 9\n" JUDGE, SWAP, FIFTEEN},
        {"4\n9\n" JUDGE, SWAP "--format plain", FIFTEEN},
        {"9 4\n" JUDGE, SWAP "--first-line capacity,n", FIFTEEN},
        {"9\n4\n" JUDGE, SWAP "--first-line 'capacity, n'", FIFTEEN},
        {"4\n" JUDGE "9\n", SWAP, FIFTEEN},
        {"2\n1 4 7\n2 5 8\n9\n", SWAP, FIFTEEN},
        {"a\nn 2\nc 9\nz 15\ntime 0\n1,4,7,1\n2,5,8,1\n-----\n", SWAP, FIFTEEN},
        {"9,2\n4,7\n5,8\n", SWAP "--first-line capacity,n", FIFTEEN},
        {"2 9\nrope 4 x 7\ntent 5 y 8\n", "--columns name,weight,-,value", FIFTEEN},
        {"1 9\n3 5 unlimited\n", "--columns weight,value,count", FIFTEEN},
        {"9,5\n5,4\n7,6\n", C10 "--columns value,weight", FOURTEEN},
        {"9\t5\n5\t4\n7\t6\n", C10 "--columns value,weight", FOURTEEN},
        {"a b;5;9,0\nc;4;5\nd;6;7\n", C10 "--columns name,weight,value", FOURTEEN},
        {"1 9 5\n2 5 4\n3 7 6\n", C10 "--columns -,value,weight", FOURTEEN},
        {"2 5\n5 4\n7 6\n", C10 "--columns value,weight", "if it is an item, say --format csv"},
    };
    CHECK(samples, 0);
    write_file("f", "4 9\n" JUDGE);
    expect_run("pannier solve f --columns value,value", 2, "'value' twice");
    expect_run("pannier solve f --columns weight", 2, "needs a value and a weight");
    expect_run("pannier solve f --first-line n", 2, "--first-line takes");
}

Test(layouts, an_answer_at_the_end) {
    static const sample samples[] = {
        {"4 9\n" JUDGE "15\n", SWAP, FIFTEEN},
        {"4\n9\n" JUDGE "1 1 0 0\n", SWAP, FIFTEEN},
        {"4\n9\n" JUDGE "\n15\n1\n1\n0\n0\n", SWAP, FIFTEEN},
        {"4\n" JUDGE "9\n[1, 1, 0, 0]\nOptimum: 15\n", SWAP, FIFTEEN},
        {"3\n0 7 4\n1 8 5\n2 1 1\n9\n1 1 0 15\n", "--format jooken", FIFTEEN},
        {"4 9\n" JUDGE "15\n", "", "ends with an answer of 15, but the best is 6; if its columns"},
        {"4 9\n" JUDGE "1 1 0 0\n", "", "ends with an answer of 9"},
    };
    CHECK(samples, 0);
    write_file("f", samples[0].file);
    expect_run("pannier solve f " SWAP "2>&1 >/dev/null | wc -c", 0, "0");
}

Test(layouts, percentages) {
    static const sample samples[] = {
        {SHARES, "--capacity 100 --percent of-weight", "\"value\":21,"},
        {SHARES, "--capacity 100 --percent plain", "\"value\":55,"},
        {"cost;profit\n10;30 %\n90;20,5%\n", "--capacity 100 --percent of-weight",
         "\"value\":21.45,"},
        {"2 100\n30 10\n20 90\n", "--percent of-weight", "\"value\":21,"},
        {"{\"capacity\": 9, \"items\": [{\"value\": \"50%\", \"weight\": 3}]}",
         "--percent of-weight", "\"value\":1.5,"},
        {"cost,Profit (after 20% tax)\n1,2\n", C10, "\"value\":2,"},
    };
    CHECK(samples, 0);
}

Test(layouts, the_reading_is_shown) {
    write_file("f", "Item;Cost;Benefit;Qty\na;1;2;3\n");
    expect_run("pannier solve f " C10, 0,
               "Read as CSV: value from 'Benefit', weight from 'Cost', name from 'Item'.");
    write_file("f", "4 9\n" JUDGE);
    expect_run("pannier solve f " SWAP, 0,
               "plain listing that starts with 'n capacity', with 'weight value'");
    static const sample samples[] = {
        {"value,weight,Units in stock\n1,2,3\n", C10, "name it with --count"},
        {"{\"items\": [{\"value\": 1, \"weight\": 2, \"quantity\": 3}]}", C10,
         "name it with --count"},
        {"value,weight,mandatory\n1,2,x\n", C10, "name it with --require"},
        {"value,Cost ($000)\n1,2\n", C10, "--capacity must be in the same unit"},
        {"2 5\n1 60\n2 70\n", "",
         "no item fits the capacity; if the file's order is another, say --columns"},
        {"value,weight,capacity\n9,5,10\n5,4,\n7,6,\n", "", FOURTEEN},
    };
    CHECK(samples, 0);
}

Test(layouts, refusals_name_the_cause) {
    static const sample samples[] = {
        {SHARES, "--capacity 100", "'Profit (%)' is a percentage; say --percent of-weight"},
        {"Weight (kg),Profit ($/kg)\n1,2\n", C10, "is a rate"},
        {"{\"items\": [{\"value\": \"5%\", \"weight\": 3}]}", C10, "say --percent"},
        {"9,5\n5,4\n7,6\n", C10 "--value 9 --weight 5", "--columns"},
        {"9,5\n5,4\n7,6\n", C10, "--columns"},
        {"9 4\n" JUDGE, "", "other way round, so say --first-line capacity,n"},
        {"3 4\n" JUDGE, "", "--first-line capacity,n"},
        {"2.5\n4\n" JUDGE, "", "--first-line capacity,n"},
        {"1000000000 4\n" JUDGE, "", "--first-line capacity,n"},
        {"9 4\n" JUDGE, SWAP C10, "--first-line capacity,n"},
        {"4 9\n" JUDGE, "--first-line capacity,n", "--first-line n,capacity"},
        {"4 9\n" JUDGE "15\n16\n", "", "more lines follow"},
        {"4 9\n" JUDGE "1 0 1\n", "", "more lines follow"},
        {"2 1 0\n1 2\n3 4\n5\n", "", "--format orlib"},
        {"value,weight,Budget\n1,2,10\n", "",
         "if the column 'Budget' gives the limit, say --capacity '10'"},
        {"value,weight,capacity\n1,2,10\n1,2,11\n", "",
         "'capacity' differs between line 2 and line 3"},
        {"Capacity,10\nvalue,weight\n1,2\n", "", "say --capacity '10'"},
        {"1 5\n1e999999 2\n", "", "out of range"},
        {"1e999999 5\n1 2\n", "", "out of range"},
        {"value,weight\n1,1e-999999\n", C10, "out of range"},
        {"{\"capacity\": 1e999999}", "", "out of range"},
        {"Maximize\n obj: 3 x + 2 y\nSubject To\n c: x + y <= 1\nEnd\n", "", "(.lp)"},
        {"/* a, b */\nmax: 3x + 2y;\nc: x + y <= 1;\n", "", "(.lp)"},
        {"NAME k\nROWS\n N obj\n L c\nCOLUMNS\n", "",
         "(.mps), which the command does not read; in Python, PuLP can read it"},
        {"n = 2;\ncapacity = 5;\nprofit = [1, 2];\n", "", "(.dzn)"},
        {"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "", "(.xls)"},
        {"PK\3\4 mimetypeapplication/vnd.oasis.opendocument.spreadsheet", "", "(.ods)"},
        {"PK\3\4 cut", "", "damaged or cut short"},
        {"\x1f\x8b\x08", "", "gzip"},
        {"value,weight\n1,2\n", C10 "--sheet a", "--sheet is for a workbook"},
        {"{\"items\": []}", C10 SWAP, "--columns is for"},
    };
    CHECK(samples, 1);
}

#define EMPTY "{\"capacity\": 1, \"items\": []}"

Test(layouts, json_and_quotes) {
    static const sample good[] = {
        {"/* two */ [" EMPTY ",\n{\"name\": \"b\", \"capacity\": 1, \"items\": []}] // end", "",
         "\"name\":\"b\""},
        {"{\"name\": \"a\\udc00\", \"capacity\": 1, \"items\": []}", "", "\"name\":\"a\ufffd"},
        {"name\tvalue\tweight\n12\" ruler\t9\t5\n\"big\" box\t5\t4\n", C10, FOURTEEN},
        {"name,value,weight\n12\" ruler,9,5\n3\" nail,5,4\n", C10, FOURTEEN},
    };
    static const sample bad[] = {
        {EMPTY "\n/* note\n" EMPTY, "", "a comment or a string is never closed"},
        {EMPTY "\n\"note", "", "a comment or a string is never closed"},
        {EMPTY " tru", "", "cut short"},
        {"[" EMPTY, "", "never closed"},
        {"[]", "", "no JSON object"},
        {"[[1, 2]]", "", "expected an object"},
    };
    CHECK(good, 0);
    CHECK(bad, 1);
}

#define META "META\nkey;value\ndescription;A \"green\" town\nbudget;100\n"
#define BALLOTS "VOTES\nvoter_id;vote\n1;a,b\n2;a,c\n3;a,b,b\n4;c\n5;\n"
#define PROJECTS "PROJECTS\nproject_id;cost\na;90\nb;50\nc;50\n"

Test(layouts, pabulib) {
    static const sample good[] = {
        {META PROJECTS BALLOTS, "", "\"value\":4,\"weight\":100,\"bound\":4,\"items\":[1,2]"},
        {META "PROJECTS\nproject_id;cost;votes\na;90;3\nb;50;2\nc;50;\n" BALLOTS, "",
         "\"value\":4,"},
        {META PROJECTS BALLOTS, "--capacity 99 --format pabulib", "\"value\":3,"},
        {META "PROJECTS\nproject_id;cost;votes;name\na;90,5;7;\"Oak\" "
              "park\nb;50;2;Total\nc;50;2;\"x;y\"\n",
         "", "\"value\":7,\"weight\":90.5,"},
        {META "PROJECTS\nproject_id;cost;votes\na;90;7\nb;50;2\nc;50;2\n" BALLOTS, "",
         "give 1 of the projects another number"},
        {META "vote_type;ordinal\nPROJECTS\nproject_id;cost;score\na;90;7\n", "--value score",
         "\"value\":7,"},
    };
    static const sample bad[] = {
        {META "vote_type;cumulative\n" PROJECTS BALLOTS, "", "not approvals"},
        {META PROJECTS, "", "no ballots to count"},
        {META PROJECTS BALLOTS "6;d\n", "", "f:17: this vote is for a project that is not listed"},
        {META PROJECTS "a;1\n" BALLOTS, "", "'a' is listed twice"},
    };
    CHECK(good, 0);
    CHECK(bad, 1);
}

#define THRESHOLD "min_project_score_threshold;"

Test(layouts, a_project_below_the_threshold_cannot_win) {
    static const sample samples[] = {
        {META THRESHOLD "3\n" PROJECTS BALLOTS, "", "\"value\":3,\"weight\":90,"},
        {META THRESHOLD "2\n" PROJECTS BALLOTS, "", "\"value\":4,"},
        {META THRESHOLD "5\nPROJECTS\nproject_id;cost;votes;score\na;50;9;4\nb;50;1;5\n",
         "--value score", "\"value\":5,"},
    };
    CHECK(samples, 0);
    expect_run("pannier solve $SAMPLES/threshold.pb --json", 0, "\"value\":80,");
}

Test(layouts, endless_and_huge_input) {
    expect_run("pannier solve /dev/zero", 1, "not UTF-8 text");
    expect_run("pannier solve <(yes | tr -d '\\n')", 1, "longer than the limit");
    expect_run("pannier solve <(echo value,weight; yes 1,2) " C10 "--memory-limit 20M", 1,
               "raise --memory-limit");
    expect_run("pannier solve <(yes '" EMPTY "') --memory-limit 20M", 1, "raise --memory-limit");
    expect_run("pannier solve <(echo value,weight; sleep 3) --time-limit 1", 1,
               "raise --time-limit");
    expect_run("pannier solve <(echo '{\"a\":'; yes [)", 1, "deeper than the limit");
    expect_run("pannier solve <(printf value,weight; head -c 60000000 /dev/zero | tr '\\0' ,)", 1,
               "more columns than the limit of 16384");
}

Test(layouts, reading_obeys_the_containers_limit) {
    if (!can_run("unshare -rm mount -t tmpfs none /sys/fs/cgroup"))
        cr_skip_test("this machine does not let a test stand in for a container");
    expect_run(
        "(echo value,weight; yes 1,2) | unshare -rm sh -c 'cd /sys/fs; mount -t tmpfs none cgroup; "
        "mkdir cgroup/memory; echo 67108864 | tee cgroup/memory.max > "
        "cgroup/memory/memory.limit_in_bytes; "
        "pannier solve - --capacity 1' || true",
        0, "the memory limit of 32 MiB");
}

Test(layouts, characters_and_tokens_may_span_chunks) {
    expect_run("(echo name,value,weight; seq -f '\u20ac%g\u017c,1,1' 200000) > f; for code in "
               "UTF-8 UTF-16 GB18030; do "
               "iconv -f UTF-8 -t $code f | pannier solve - --encoding $code --capacity 1e9 --json "
               "| grep -o '\"value\":[0-9]*'; done | xargs",
               0, "value:200000 value:200000 value:200000");
    expect_run("(echo '{\"items\": ['; seq -f '{\"value\": %g, \"weight\": 1000},' 99999; echo "
               "'x') | pannier solve -",
               1, "-:100001: JSON");
}
