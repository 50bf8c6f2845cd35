/* Any bytes parse as a rule, perhaps with a mistake. On a fixed sheet they give an error, or
 * constraints that the library takes. The rule that an error shows as one that works must work. */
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

static void check_on_sheet(const char *rule) {
    static const char introduction[] = "A rule that works:\n";
    int descriptor = memfd_create("sheet", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autoptr(GError) error = NULL;
    g_autoptr(GError) second_error = NULL;
    if (write(descriptor, SHEET, strlen(SHEET)) < 0)
        abort();
    const char *example =
        apply(path, rule, &error) ? NULL : g_strrstr(failure_detail(error), introduction);
    if (example && !apply(path, example + strlen(introduction), &second_error))
        g_error("%s%s", failure_detail(error), second_error->message);
    close(descriptor);
}

static void check_place(const statement *s, span place) {
    if (place.start > place.end || place.end > strlen(s->text) ||
        !g_utf8_validate_len(s->text + place.start, place.end - place.start, NULL))
        abort();
}

static void check_parts(const char *rule) {
    g_autoptr(statement) s = statement_parse(rule, NULL, 0);
    const phrase *phrases[] = {&s->summed, &s->where, &s->per, &s->min, &s->max};
    for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++)
        check_place(s, phrases[i]->place);
    for (unsigned i = 0; i < s->values->len; i++)
        check_place(s, g_array_index(s->values, phrase, i).place);
    check_place(s, s->mistake_place);
    if (s->mistake)
        return;
    /* A rule that is written out again means the same. */
    g_autofree char *subject = statement_subject(s);
    g_autofree char *written = g_strconcat(subject, " <= 1", NULL);
    g_autoptr(statement) again = statement_parse(written, NULL, 0);
    g_autofree char *second_subject = statement_subject(again);
    if (!s->flags || again->mistake || strcmp(subject, second_subject) != 0)
        g_error("%s", written);
}

/* Reading the sheet takes far longer than parsing, so only some rules get that far. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *rule = g_strndup((const char *)data, size);
    check_parts(rule);
    if (g_str_hash(rule) % 17 == 0)
        check_on_sheet(rule);
    return 0;
}
