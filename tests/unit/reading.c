/* Files as people save them: the right answer, or a message that names the cause. */
#include "support/shell.h"

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(reading, .init = shell_enter, .fini = shell_leave);

#define SEVEN "\"value\":7,\"weight\":5,\"bound\":7,\"items\":[0,1],"

Test(reading, listings_and_json) {
    static const sample samples[] = {
        {"3 5\n3 2\n4 3\n5 5", "", SEVEN},
        {"\xef\xbb\xbf# note\r\n 3\t5\r\n\r\n3 2\r\n4\xc2\xa0 3 # b\r\n5 5\r\n1 1 0\r\n", "",
         SEVEN},
        {"3 5\r3 2\r4 3\r5 5\r", "", SEVEN},
        {"\n3\n5\n\n3 2\n4 3\n5 5\n", "", SEVEN},
        {"3\n0 3 2\n1 4 3\n2 5 5\n5\n", "", SEVEN},
        {"a\nn 3\nc 5\nz 7\ntime 0\n1,3,2,1\n2,4,3,1\n3,5,5,0\n-----\n", "", SEVEN},
        {"a;;\n\"n 3\"\nc 5;;\nz 7\ntime 0\n1;3;2;1\n\"2\";4;3;1\n3;5;5;0\n-----;;\n", "", SEVEN},
        {"// plan\n{\"capacity\": 5, \"items\": []}", "", "\"value\":0,"},
        {"3 99\n3 2\n4 3\n5 5", "--capacity 5 --format plain", SEVEN},
        {"2 5\n3,0 2\n4 3,0", "--decimal comma", SEVEN},
        {"0 5", "", "\"value\":0,\"weight\":0,\"bound\":0,\"items\":[],"},
        {"3 3\n1.0 2\n0.6 1.5\n0.7 1.5", "", "\"value\":1.3,"},
        {"3 0.86\n5 0.29\n6 0.58\n3 0.28", "", "\"value\":9,\"weight\":0.86,"},
        {"2 0.3\n1 0.1\n1 0.2", "", "\"value\":2,\"weight\":0.3,"},
        {"1 1e30\n9007199254740993 1e-3", "", "\"value\":9007199254740993,\"weight\":0.001,"},
        {"2 1000\n1 0.30000000000000004\n1 999.7", "",
         "\"rounded\":{\"weight\":0.000000000000001}"},
        {"2 1000\n1 0.30000000000000004\n2 999.7", "", "\"status\":\"gap_limit\""},
        {"2 1000\n1 0.30000000000000004\n2 999.7", "", "\"value\":2,"},
        {"{\"items\": [{\"value\": 3, \"weight\": 2, \"x\": {\"value\": [1]}}, {\"Weight\": \"3\", "
         "\"value\": 4e0, \"name\": null}], \"capacity\": 5}",
         "", SEVEN},
        {"{\"capacity\": 13, \"items\": [{\"value\": 5, \"weight\": 2, \"count\": 2}, {\"value\": "
         "7, \"weight\": 3, \"count\": 2}, {\"value\": 1, \"weight\": 1, \"count\": 5}]}",
         "", "\"value\":27,\"weight\":13,\"bound\":27,\"items\":[0,1,2],\"counts\":[2,2,3],"},
    };
    CHECK(samples, 0);
}

Test(reading, bad_listings_and_json) {
    static const sample samples[] = {
        {" \n", "", "f: the file is empty"},
        {"3 5\n3 2\n4 3\n", "", "f:3: item 3 of 3: the file ends"},
        {"1 5\n3 2\n4 3\n", "", "f:3: the header promises 1 items"},
        {"2 5\n3 2\n4 3\n1 1\n", "", "f:4: the header promises 2 items"},
        {"2 5\n3 2\n4 x\n", "", "f:3: the weight 'x' is not a number"},
        {"2 5\n3 2 1\n4 3\n", "", "f:2: item 1 of 2: expected 'value weight', but the line has 3"},
        {"1 5\n3,5 2\n", "", "--decimal comma"},
        {"9000000000 5\n3 2\n", "", "f:1: the header claims more items than the limit"},
        {"3 5\n\n-1 -2\n6 4\n5 3\n", "", "f:3: item 0: the weight is negative"},
        {"1 -5\n1 2\n", "", "f:1: the capacity is negative"},
        {"3 2\n4611686018427387904 1\n4611686018427387904 1\n1 1", "",
         "f:3: item 1: the total of the values overflows"},
        {"{\"capacity\": 5, \"items\": [\n{\"value\": 3}]}", "", "f:2: \"weight\" is missing"},
        {"{\"capacity\": 5, \"capacity\": 6}", "", "given twice"},
        {"{\"capacity\": 5,\n\"items\": [{\"value\": true}]}", "",
         "f:2: \"value\" must be a number"},
        {"{\"capacity\": 5, \"items\": [", "", "f:1: JSON parse error"},
        {"[{\"value\": 1}]", "", "f: no column is called weight"},
        {"{\"value\": 1}", "", "f:1: \"items\" is missing from this object; an instance is"},
        {"{\"items\": []}", "", "--capacity"},
        {"{\"capacity\": 5, \"items\": [{\"value\": 1, \"weight\": 0, \"count\": \"unlimited\"}]}",
         "", "weighs nothing"},
    };
    CHECK(samples, 1);
}

#define C "--capacity 2500 "
#define BOTH "\"value\":1237.5,\"weight\":2500,\"bound\":1237.5,\"items\":[0,1],"

Test(reading, sheets) {
    static const sample samples[] = {
        {"name,value,weight\na,1234.5,2000\nb,3,500\nc,9,2400\n", C, BOTH},
        {"\xef\xbb\xbf Cost ($) ,NAME,Profit\r\n2e3,\"a, "
         "\"\"x\"\"\r\ny\",1.2345E+03\r\n,,\r\n\r\n500,b,3",
         C, BOTH},
        {"Plan 2027\nsep=;\n\nname;benefit;size\na;1.234,50 €;2.000\nb;3,00 €;500\n", C, BOTH},
        {"2027\nvalue\tweight\n1 234,5\t2\xe2\x80\xaf"
         "000\n3\t500\n",
         C, BOTH},
        {"value,weight\n\"$1,234.50\",\"2,000\"\n$3,500\n($7),1\n-$1,1\n", C, BOTH},
        {"value|weight\nCHF 1'234.5|2'000\nCHF 3|500\n", C, BOTH},
        {"value,weight\n1234.5,2000,\n3,500,\n", "--capacity '$2,500.00'", BOTH},
        {"gain,value,kg\n1234.5,0,2000\n3,0,500\n", C "--value GAIN --weight kg", BOTH},
        {"name,value,weight\na,1234.5,2000\nb,3,500\nTotal:,,2500\n", C "--totals skip", BOTH},
        {"name,value,weight\na,1234.5,2000\nb,3,500\n,1237.5,2500\n",
         "--capacity 5000 --totals skip", BOTH},
        {"name,value,weight\nTotal,1234.5,2000\nTotal rewrite,3,500\n", C "--totals keep", BOTH},
        {"name,value,weight\nCaf\xe9,1234.5,2000\nb,3,500\n", C "--encoding windows-1252", BOTH},
        {"value,weight\n\"1,234\",1\n", C "--decimal point", "\"value\":1234,"},
        {"value;weight\n1,234;1\n", C "--decimal comma", "\"value\":1.234,"},
        {"value,weight\n1.234,1\n", C, "\"value\":1.234,"},
        {"value,weight\n1.234,\"0,5\"\n", C, "\"value\":1234,"},
        {"value,weight\n\"12,34,567\",1\n", C, "\"value\":1234567,"},
        {"value,weight,count\n5,1000,unlimited\n1,1,\n1,2,3.0\n", C, "\"counts\":[2,1,3]"},
        {"name,value,weight\na,1234.5,2000\nNorth Total,1234.5,2000\nb,3,500\nSouth "
         "Total,3,500\nGrand Total,1237.5,2500\n",
         "--capacity 9999 --totals skip", BOTH},
        {"value,weight,qty\n5,1,3\n", C, "name it with --count"},
        {"value,weight\n", C, "\"items\":[]"},
    };
    CHECK(samples, 0);
    write_file("f", samples[0].file);
    expect_run("iconv -t UTF-16 f | pannier solve - --json " C, 0, BOTH);
}

Test(reading, doubtful_sheets) {
    static const sample samples[] = {
        {"value,weight\n1,2\n", "", "give one with --capacity"},
        {"value,weight\n1,2\n\"1,234\",5\n", C, "f:3: '1,234' is ambiguous"},
        {"value;weight\n1.234;5\n", C, "--decimal point or --decimal comma"},
        {"value,weight\n€1.234,5\n", C, "is ambiguous"},
        {"value;weight\n1,5;2.5\n", C, "disagree about the decimal mark"},
        {"value,weight\n1,2\n", "--capacity 250,000", "--capacity 250,000 could have"},
        {"value;weight\n1,5;2\n", "--capacity 250.000", "--capacity 250.000 could have"},
        {"value,weight\n1,234,5\n", C, "f:2: the row has 3 cells and the header 2"},
        {"value,weight,note\n1,2,\n1,234,5,\n", C, "f:3: the row has 4 cells"},
        {"name,value,weight\na,1,2\nTOTAL,1,2\n", C,
         "f:3: this looks like a totals row; say --totals"},
        {"name,value,weight\na,1,2\nb,2,3\nc,4,4\nAlles,7,9\n", C,
         "f:5: this looks like a totals row"},
        {"value,profit,weight\n1,2,3\n", C,
         "both 'value' and 'profit' could be the value; pick one with --value"},
        {"gain,weight\n1,2\n", C, "pick one of 'gain', 'weight' with --value"},
        {"value,weight\n1,2\n", C "--name who", "--name who: no such column"},
        {"value,weight\n1,\n", C, "f:2: the cell under 'weight' is empty"},
        {"value,weight\n$5M,1\n", C, "'$5M' under 'value' is not a number"},
        {"value,weight\n5%,1\n", C, "is a percentage; say --percent"},
        {"value,weight\n1.5.2026,1\n", C, "not a number"},
        {"value,weight\n2026-01-05,1\n", C, "not a number"},
        {"value,weight\n$5,1\n€5,1\n", C, "f:3: 'value' mixes $ and €"},
        {"value,weight,count\n1,1,1.5\n", C, "not a whole number"},
        {"name,value,weight\n\"a,1,2\nb,3,4\n", C, "f:2: a quote is stray or never closed"},
        {"name,value,weight\na,1,1\nCaf\xe9,1,2\n", C, "f:3: this is not UTF-8 text"},
    };
    CHECK(samples, 1);
}

Test(reading, the_last_letter_is_decoded) {
    static const char *const encodings[] = {"windows-1258", "windows-1255", "tcvn"};
    for (size_t i = 0; i < sizeof encodings / sizeof *encodings; i++) {
        setenv("ENCODING", encodings[i], true);
        expect_run("pannier solve $SAMPLES/last-mark.csv --capacity 10 --require must --json "
                   "--encoding $ENCODING",
                   0, "\"value\":1,");
    }
}

/* The last row shows that 1.234 was misread, long after the start of the text has been dropped. */
Test(reading, a_long_file_is_decoded_again) {
    expect_run("(echo 'name;value;weight'; echo 'a;1.234;1'; seq -f '\u20ac%g;0;2' 200000; "
               "echo 'b;0,5;1') > f; for code in UTF-8 UTF-16 windows-1252; do iconv -f UTF-8 -t "
               "$code f > g; "
               "pannier solve g --encoding $code --capacity 2 --json | grep -o "
               "'\"value\":[0-9.]*'; done | xargs",
               0, "value:1234.5 value:1234.5 value:1234.5");
}

/* Delimited text is split in batches of up to 16,384 lines, which rows of three lines straddle. */
Test(reading, rows_run_on_from_one_batch_to_the_next) {
    expect_run("(echo value,name,weight; seq 40000 | sed 's/.*/&,\"a\\nb\\n&\",1/') > f; "
               "for t in 1 2; do pannier solve f --capacity 40000 --threads $t --json | "
               "grep -o '\"value\":[0-9]*'; done | xargs",
               0, "value:800020000 value:800020000");
    expect_run("echo 'x,last,1' >> f; pannier solve f --capacity 1", 1, "f:120002: 'x' under");
    expect_run(
        "(echo value,note,weight; echo 1,a,2; echo '7,\"'; seq 60000; printf '\",3\\n4,b,9') > f; "
        "pannier solve f --capacity 14 --json",
        0, "\"value\":12,\"weight\":14,");
}

Test(reading, the_last_line_may_fill_its_batch) {
    expect_run("for n in 16382 16383 16384 32767; do "
               "(echo value,weight; yes 1,1 | head -n $n) | head -c -1 > f; "
               "pannier solve f --capacity 99999 --json | grep -o '\"value\":[0-9]*'; done | xargs",
               0, "value:16382 value:16383 value:16384 value:32767");
}

/* The stray quote is found, on the other thread, while the rows before it are still being read. */
Test(reading, the_first_fault_is_the_one_reported) {
    expect_run("(echo value,weight; yes 1,1 | head -n 20000; echo x,1; yes 1,1 | head -n 20000; "
               "echo '\"1\"1,1') > f; pannier solve f --capacity 1 --threads 2",
               1, "f:20002: 'x' under");
    expect_run("sed -i s/x/1/ f; pannier solve f --capacity 1 --threads 2", 1,
               "f:40003: a quote is stray");
    expect_run("pannier solve f --capacity 1 --threads 1", 1, "f:40003: a quote is stray");
}

Test(reading, a_character_that_is_cut_short_is_an_error) {
    write_file("f", "value,weight,name\n1,1,a\n1,1,\xe2\x82");
    expect_run("pannier solve f " C, 1, "f:3: this is not UTF-8 text");
    expect_run("pannier solve f --encoding utf-8 " C, 1, "f:3: this is not text in its encoding");
}
