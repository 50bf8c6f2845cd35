/* --needs, --conflicts, --differ-by and groups that overlap, through the command. */
#include "support/shell.h"

#include <criterion/criterion.h>

TestSuite(named_pairs, .init = shell_enter, .fini = shell_leave);

#define NEEDS "--capacity 6 --needs with "
#define CONFLICTS "--capacity 9 --conflicts with "
#define HEADER "name,value,weight,with\n"

Test(named_pairs, cells_list_names) {
    static const sample samples[] = {
        {HEADER "a,1,4,\nb,10,2,a\nc,6,3,\nd,4,3,\n", NEEDS, "\"value\":11,"},
        {HEADER "a,1,2,-\nb,10,2,\"A, c\"\nc,1,2,n/a\nd,9,3,\n", NEEDS, "\"items\":[0,1,2]"},
        {HEADER "a,1,2,\nb,10,2,a;c;\nc,1,2,\nd,9,3,\n", NEEDS, "\"items\":[0,1,2]"},
        {HEADER "a,1,2,\nb,10,2,\"a\nc\"\nc,1,2,\nd,9,3,\n", NEEDS, "\"items\":[0,1,2]"},
        {HEADER "\"a, c\",1,4,\na,0,1,\nc,0,1,\nb,10,2,\"a, c\"\n", NEEDS, "\"items\":[0,3]"},
        {HEADER "\"a, c\",1,3,\nd,0,1,\nb,10,2,\"a, c; d\"\n", NEEDS, "\"items\":[0,1,2]"},
        {HEADER "a,0,4,\nA,0,1,\nb,10,2,a\n", NEEDS, "\"items\":[0,2]"},
        {HEADER "a,1,4,b\nb,10,3,a\nc,2,1,c\n", NEEDS, "\"items\":[2]"},
        {"id,value,weight,with\n1,0,4,\n2,10,2,1.0\n", NEEDS, "\"items\":[0,1]"},
        {HEADER "a,5,1,\"b,c\"\nb,3,1,\nc,3,1,\n", CONFLICTS, "\"items\":[1,2]"},
        {"name,value,weight,count,with\na,5,2,3,b\nb,1,1,9,\n", CONFLICTS, "\"counts\":[3]"},
        {"name,value,weight,count,with\na,5,1,9,b\nb,0,1,9,\n", NEEDS, "\"counts\":[5,1]"},
        {"name,value,with\na,-3,\nb,5,a\nc,2,d\nd,-4,\n", "--needs with", "\"value\":2,"},
        {"name,a,b\nvalue,-1,5\nwith,,a\n", "--needs with --transpose", "\"value\":4,"},
        {"[{\"name\":\"a\",\"value\":-1,\"with\":[]},{\"name\":\"b\",\"value\":-2},"
         "{\"name\":\"c\",\"value\":5,\"with\":[\"a\",\"b\"]}]",
         "--needs with", "\"value\":2,"},
        {"{\"items\":[{\"name\":\"a\",\"value\":-1},{\"name\":\"b\",\"value\":-2,\"with\":\"a\"},"
         "{\"name\":\"c\",\"with\":[\"b\"],\"value\":5}]}",
         "--needs with", "\"value\":2,"}};
    CHECK(samples, 0);
}

Test(named_pairs, an_item_that_needs_one_that_is_left_out) {
    static const sample samples[] = {
        {HEADER "a,,,\nb,10,2,a\nc,6,3,b\nd,4,3,\n", NEEDS "--exclude name=a", "\"items\":[3]"},
        {HEADER "a,,,\nb,10,2,a\nc,6,3,b\nd,4,3,\n", NEEDS "--empty skip", "\"lines\":[5]"},
        {HEADER "b,10,2,a\na,1,,x\nd,4,3,\n", NEEDS "--empty skip", "\"lines\":[4]"},
        {HEADER "a,,,b\nb,10,2,a\n", CONFLICTS "--empty skip", "\"value\":10,"}};
    CHECK(samples, 0);
    expect_run("pannier solve f " NEEDS "--empty skip --require name=b", 4,
               "the rule 'b needs a, which is left out'");
}

Test(named_pairs, mistakes) {
    static const sample samples[] = {
        {HEADER "Roof,1,1,\nb,2,1,Rof\n", NEEDS,
         "f:3: 'Rof' under 'with' is no item's name; the closest is 'Roof'"},
        {HEADER "a,1,1,\nb,2,1,A\n", NEEDS "--labels exact", "f:3: 'A' under 'with' is no item's"},
        {HEADER "a,1,1,\nb,2,1,a\na,4,1,\n", CONFLICTS "--name name",
         "f:3: 'a' under 'with' is the name of two items, in line 2 and line 4"},
        {"id," HEADER "7,a,1,1,\n8,b,2,1,7\n", NEEDS, "for those under 'id', say --name 'id'"},
        {HEADER "a,1,1,a\n", CONFLICTS, "f:2: 'a' under 'with' is this item's own name"},
        {"value,weight,with\n1,1,\n", NEEDS, "say which column has the names with --name"},
        {"value,weight\n1,1\n", NEEDS, "--needs with: no such column"},
        {"1 5\n3 4\n", NEEDS, "--needs needs columns with titles"},
        {"{\"items\":[{\"name\":\"a\",\"value\":1,\"with\":[[]]}]}", "--needs with", "flat array"}};
    CHECK(samples, 1);
    expect_run("pannier frontier f --conflicts with", 2, "add --points");
}

#define GRID "worker,job,value,count\na,x,9,\na,y,7,\nb,x,8,3\nb,y,1,\n"

Test(named_pairs, groups_overlap) {
    static const sample samples[] = {
        {"w,j,value\na,x,9\na,y,7\nb,x,8\nb,y,1\n", "--group w --group j", "\"items\":[1,2]"},
        {"w,j,value\na,x,9\n,x,8\n,y,-1\na,y,-7\n", "--group w --group j --one-per-group",
         "\"items\":[0,2]"},
        {GRID, "--group worker --group job", "\"items\":[1,2],\"counts\":[1,3]"},
        {GRID, "--group worker --group job --one-per-group --minimize", "\"value\":10,"}};
    CHECK(samples, 0);
    expect_run("pannier frontier f --weight value --value value --group worker --group job", 1,
               "the groups under 'job' overlap others");
}

Test(named_pairs, selections_that_differ) {
    write_file("f", "value\n16\n8\n4\n2\n1\n");
    expect_run("pannier solve f --max-items 2 --best 5 --differ-by 4 --json", 0,
               "\"others\":[{\"value\":6,\"weight\":0,\"items\":[2,3]}]");
    expect_run("pannier solve f --max-items 2 --best 5 --differ-by 4", 0, "and differs enough.");
    expect_run("pannier solve f --max-items 2 --differ-by 4", 1, "say how many with --best");
}
