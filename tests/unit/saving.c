/* --output keeps the user's data, and leaves nothing that a spreadsheet would run. */
#include "support/shell.h"

#include <criterion/criterion.h>

static void enter(void) {
    shell_enter();
    write_file("easy", "3 5\n3 2\n4 3\n5 5\n");
}

TestSuite(saving, .init = enter, .fini = shell_leave);

#define WRITTEN(flags) "pannier solve f --capacity 5 --output out " flags " >/dev/null && cat out"

Test(saving, the_rows_come_back) {
    write_file("f", "Plan\r\nname;value;cost\r\n=1+1;3,5;2\r\n\"<b>&\033[2J;\";4;3\r\n@c;-5;5\r\n");
    expect_run(WRITTEN(""), 0,
               "Plan\r\nname;value;cost;chosen\r\n'=1+1;3,5;2;1\r\n\"<b>&\033[2J;\";4;3;1\r\n'@c;-"
               "5;5;0\r\n");
    expect_run(
        "ln -s out link && pannier solve link --capacity 2 --output link >/dev/null && cat out", 0,
        "cost;chosen\r\n'=1+1;3,5;2;1\r\n\"<b>&\033[2J;\";4;3;0\r\n");
    expect_run("pannier solve easy --output out >/dev/null && cat out", 0,
               "name,value,weight,chosen\n0,3,2,1\n1,4,3,1\n2,5,5,0\n");
    write_file("f", "a,9,5\nb,5,4\n");
    expect_run(WRITTEN("--columns name,value,weight"), 0, "a,9,5,1\nb,5,4,0\n");
    expect_run("pannier solve easy --output out.ods", 0, "out.ods gets CSV");
}

Test(saving, harmless_cells_stay_as_they_are) {
    write_file("f", "name;value;cost;a;b;c;d\nx, -y;1;2;-5%;+3 %;-;-1,5\n");
    expect_run(WRITTEN(""), 0, "\nx, -y;1;2;-5%;+3 %;-;-1,5;1\n");
}

Test(saving, formulas_stay_text) {
    write_file(
        "f",
        "name;value;cost;note\nB,=1+1;1;2;\uff1d1+1\n\uff20a;1;2;B,=1+1\n-1+1;1;9;c,@SUM(A1)\n");
    expect_run(
        WRITTEN(""), 0,
        "\n\"B,=1+1\";1;2;'\uff1d1+1;1\n'\uff20a;1;2;\"B,'=1+1\";1\n'-1+1;1;9;\"c,'@SUM(A1)\";0\n");
}

Test(saving, the_mode_is_kept) {
    expect_run("umask 022; for mode in 664 600 775; do touch out; chmod $mode out; "
               "pannier solve easy --output out >/dev/null; stat -c %a out; done",
               0, "664\n600\n775\n");
    expect_run("umask 027; pannier solve easy --output new >/dev/null; stat -c %a new", 0, "640");
}

Test(saving, the_path_is_checked_first) {
    expect_run("pannier solve missing --output nowhere/out.csv", 1,
               "cannot write nowhere/out.csv: No such");
    expect_run("pannier frontier easy --svg nowhere/f.svg 2>/dev/null | wc -c", 1, "0");
    expect_run("mkfifo pipe; pannier solve easy --output pipe", 1, "not a regular file");
    expect_run("pannier solve missing --output out; ls | xargs", 0, "\neasy pipe\n");
}

#define LONG_SHEET "(echo value,weight; seq -f '%g,1' 5000) > f; "

Test(saving, a_write_that_is_cut_short_loses_nothing) {
    expect_run(LONG_SHEET
               "for name in kept.csv kept.xlsx; do echo old > $name; for kb in 0 4 16; do "
               "(ulimit -f $kb; TMPDIR=. pannier solve f --capacity 1 --output $name 2>&1 "
               ">/dev/null) | grep -c 'cannot write kept'; "
               "done; done | xargs; cat kept*; ls | xargs",
               0, "1 1 1 1 1 1\nold\nold\neasy f kept.csv kept.xlsx\n");
}

Test(saving, a_full_disk_loses_nothing) {
    if (!can_run("unshare -rm mount -t tmpfs none ."))
        cr_skip_test("this machine does not let a test mount a small disk");
    expect_run(LONG_SHEET
               "mkdir disk; unshare -rm sh -c 'mount -t tmpfs -o size=16k none disk; echo old > "
               "disk/kept; "
               "pannier solve f --capacity 1 --output disk/kept >/dev/null; echo $?; cat disk/*'",
               0, "No space left on device\n1\nold\n");
}

Test(saving, the_input_is_not_replaced) {
    write_file("f", "value,weight\n3,2\n");
    write_file("records", "[{\"value\": 3, \"weight\": 2}]");
    expect_run("cp f before; ln -s f soft; ln f hard; for name in f ./f soft hard; do "
               "pannier frontier f --capacity 2 --svg $name 2>&1; done | uniq -c; cmp f before",
               0, "4 pannier: f: --svg would replace the input");
    expect_run("pannier frontier - --capacity 2 --svg f < f", 1, "--svg would replace the input");
    expect_run("pannier solve easy --output easy", 1, "--output would replace the input");
    expect_run("pannier solve records --capacity 2 --output records", 1, "would replace the input");
}

Test(saving, no_kind_of_workbook_is_replaced) {
    write_file("old.xls", "\xd0\xcf\x11\xe0\xa1\xb1");
    write_file("other.ods", "PK\3\4 and the rest");
    expect_run("pannier solve easy --output old.xls", 1, "would replace the workbook");
    expect_run("pannier frontier easy --svg other.ods", 1, "would replace the workbook");
    expect_run("touch empty.xlsx; pannier solve easy --output empty.xlsx", 0, "Proven optimal");
}

Test(saving, nothing_stale_is_left) {
    write_file("f", "value,chosen,chosen_2,weight,chosen_3\n3,0,1,2,1\n,1,1,1,\n4,0,0,9,1\n");
    expect_run(WRITTEN("--empty skip"), 0, "value,chosen,weight\n3,1,2\n,,1\n4,0,9\n");
    expect_run(WRITTEN("--empty skip --best 2"), 0,
               "value,chosen,chosen_2,weight\n3,1,0,2\n,,,1\n4,0,0,9\n");
}

Test(saving, the_users_own_columns_stay) {
    write_file("f", "value,weight,Chosen,chosen_2\n3,2,by Ann,7\n");
    expect_run(WRITTEN(""), 0, "value,weight,Chosen,chosen_2,chosen\n3,2,by Ann,7,1\n");
    write_file("f", "value,weight,Chosen\n3,2,by Ann\n");
    expect_run(WRITTEN("") " && pannier solve out --capacity 1 --output out >/dev/null && cat out",
               0, "value,weight,Chosen,chosen\n3,2,by Ann,0\n");
    write_file("f", "chosen,weight\n30,2\n");
    expect_run(WRITTEN("--value chosen"), 0, "chosen,weight,chosen\n30,2,1\n");
}

Test(saving, a_table_keeps_its_direction) {
    write_file("f", "name;a;b\nvalue;3;4\nweight;2;9\n");
    expect_run(WRITTEN("--transpose"), 0, "name;a;b\nvalue;3;4\nweight;2;9\nchosen;1;0\n");
    expect_run("pannier solve out --transpose --capacity 11 --output out >/dev/null; cat out", 0,
               "weight;2;9\nchosen;1;1\n");
}

Test(saving, records_and_sizes_come_back_as_written) {
    write_file("f", "[{\"id\": \"a\", \"value\": 1.50, \"weight\": 2, \"note\": \"=1\"}]");
    expect_run(WRITTEN(""), 0, "id,value,weight,note,chosen\na,1.50,2,'=1,1\n");
    write_file("f", "name,size\na,4\nb,1.5K\n");
    expect_run(WRITTEN("--fill"), 0, "name,size,chosen\na,4,1\nb,1.5K,0\n");
}

Test(saving, numbers_under_such_titles_may_be_the_users) {
    write_file("f", "value,weight,chosen,chosen_2024\n3,2,0,1\n");
    expect_run(WRITTEN(""), 0, "value,weight,chosen,chosen_2024\n3,2,1,1\n");
    write_file("f", "value,weight,chosen\n3,2,2019\n");
    expect_run(WRITTEN(""), 0, "value,weight,chosen,chosen\n3,2,2019,1\n");
    write_file("f", "value,weight,count,chosen\n3,2,9,7\n");
    expect_run(WRITTEN(""), 0, "value,weight,count,chosen\n3,2,9,2\n");
}
