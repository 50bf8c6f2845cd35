/* Any bytes, as a --rule for a fixed sheet, give an error or constraints that the library takes.
 * The rule that an error shows as one that works must work. */
#include "cli/read/read.h"
#include "cli/text/failure.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const char SHEET[] = "Name,Team,per,\"Capex \"\"A\"\"\",Margin,Risk,Gap,Value,Cost,Count\n"
                            "O'Neil,Red,or,\"$1,200.50\",5%,1.5,,9,5,\n"
                            "Bo,red ,at most,$300,12.5%,-2,3,8,4,3\n"
                            "Cy,Blue Sky,,$0,0,4e3,n/a,7,5,\n"
                            "Zoë,n/a,#1,$7.25,-1%,0.001,2,6,4,2\n";

static void solve(instance *in) {
    library_problem p;
    instance_to_problem(in, true, &p);
    pannier_options options = {.size = sizeof options, .threads = 1};
    pannier_result *r = pannier_solve(&p.problem, &options);
    if (r->error == PANNIER_ERROR_INTERNAL || r->error == PANNIER_ERROR_ARGUMENT)
        abort();
    pannier_result_free(r);
}

static bool apply(const char *path, const char *rule, GError **error) {
    g_autoptr(GPtrArray) statements = g_ptr_array_new_with_free_func(statement_free);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(instance_free);
    g_ptr_array_add(statements, statement_parse(rule, NULL, 0));
    settings s = {.capacity = "14",
                  .rule_arguments[RULE_CONSTRAINTS] = (char *[]){(char *)rule, NULL},
                  .statements = statements};
    source from;
    bool read = source_read(&from, path, &s, found, error);
    if (read)
        solve(found->pdata[0]);
    source_close(&from);
    return read;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char introduction[] = "A rule that works:\n";
    int descriptor = memfd_create("sheet", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autofree char *rule = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(GError) second_error = NULL;
    if (write(descriptor, SHEET, strlen(SHEET)) < 0)
        abort();
    const char *example =
        apply(path, rule, &error) ? NULL : g_strrstr(failure_detail(error), introduction);
    if (example && !apply(path, example + strlen(introduction), &second_error))
        g_error("%s%s", failure_detail(error), second_error->message);
    close(descriptor);
    return 0;
}
