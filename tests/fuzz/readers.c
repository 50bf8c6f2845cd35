/* Any bytes give an error, or instances that the library can take and rows that can be written.
 * After "XML", they are a workbook's parts, separated by `|`: a zip's checksums would stop the
 * rest. */
#include "cli/read/read.h"
#include "cli/write/answer_rows.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zip.h>

#define LINK(id, type, target)                                                                     \
    "<Relationship Id='" id "' Type='/" type "' Target='" target ".xml'/>"

static void store_workbook(int descriptor, const char *text) {
    static const char *const names[] = {"sheet.xml", "strings.xml",         "styles.xml",
                                        "book.xml",  "_rels/book.xml.rels", "_rels/.rels"};
    const char *parts[] = {"<a/>",
                           "<a/>",
                           "<a/>",
                           "<sheet name='a' id='1'/>",
                           "<a>" LINK("1", "worksheet", "sheet")
                               LINK("2", "sharedStrings", "strings")
                                   LINK("3", "styles", "styles") "</a>",
                           LINK("1", "officeDocument", "book")};
    g_auto(GStrv) given = g_strsplit(text, "|", G_N_ELEMENTS(parts));
    zip_source_t *bytes = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = zip_open_from_source(bytes, ZIP_TRUNCATE, NULL);
    zip_source_keep(bytes);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const char *part = i < g_strv_length(given) ? given[i] : parts[i];
        zip_file_add(archive, names[i], zip_source_buffer(archive, part, strlen(part), 0), 0);
        zip_set_file_compression(archive, i, ZIP_CM_STORE, 0);
    }
    char room[1 << 16];
    zip_close(archive);
    zip_source_open(bytes);
    if (write(descriptor, room, (size_t)zip_source_read(bytes, room, sizeof room)) < 0)
        abort();
    zip_source_free(bytes);
}

static bool check_row(void *context, const row *r, GError **error) {
    (void)context, (void)error;
    for (size_t i = 0; i < r->count; i++)
        if (r->cells[i].at[r->cells[i].length] ||
            !g_utf8_validate_len(r->cells[i].at, r->cells[i].length, NULL))
            abort();
    return true;
}

static void solve(instance *in, const source *from) {
    g_autoptr(GError) error = NULL;
    library_problem p;
    instance_to_problem(in, true, &p);
    pannier_result *r =
        pannier_solve(&p.problem, &(pannier_options){.size = sizeof(pannier_options),
                                                     .threads = 1,
                                                     .time_limit = 0.1,
                                                     .memory_limit = 1 << 20});
    if (r->error == PANNIER_ERROR_INTERNAL || r->error == PANNIER_ERROR_ARGUMENT ||
        (r->selection_count > 0 &&
         !answer_rows(&(answer){.name = "", .in = in, .result = r}, from, check_row, NULL, &error)))
        abort();
    pannier_result_free(r);
}

extern const reader orlib_reader;

static settings settings_for(size_t size) {
    static char *named[] = {"name", "cost", NULL};
    static char *filtered[] = {"name=a", NULL};
    static char *three[] = {"3", NULL};
    static char *after[] = {"after", NULL};
    static char *stated[] = {"count where name is a <= 1", "average value per name >= 2.5",
                             "sum cost per name between 0 and 60%", NULL};
    settings s = {.capacity = size % 2 ? "100" : NULL,
                  .totals = (totals_rule)(size % 3),
                  .percent = (percent_rule)(size / 3 % 3),
                  .format = size % 7 == 0 ? &orlib_reader : NULL};
    s.skip_empty = size / 2 % 2;
    s.fill = size % 17 == 0;
    s.transpose = size % 19 == 0;
    s.first_line_stated = s.capacity_first = size % 13 == 0;
    if (size % 5 == 0) {
        s.rules = (rule_set){.flags = PANNIER_EXACT | PANNIER_ALLOW_NEGATIVE, .best = 3};
        s.rule_arguments[RULE_BEST] = three;
        s.rule_arguments[(rule_id[]){RULE_GROUPS, RULE_REQUIRED, RULE_EXCLUDED}[size % 3]] =
            size % 4 ? named : filtered;
    } else if (size % 5 == 1) {
        s.rule_arguments[size % 3 ? RULE_NEEDS : RULE_CONFLICTS] = after;
    } else if (size % 5 == 2 && size % 4 < 2) {
        s.rule_arguments[RULE_CONSTRAINTS] = stated + size % 3;
    } else if (size % 11 < 2) {
        s.order = size % 11 ? (column_order){.count = 4, .places = {1, 2, 0, 3}}
                            : (column_order){.count = 2, .places = {1, 0, NO_COLUMN, NO_COLUMN}};
    }
    return s;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int descriptor = memfd_create("input", 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", descriptor);
    g_autofree char *text = g_strndup((const char *)data, size);
    if (size > 3 && g_str_has_prefix(text, "XML"))
        store_workbook(descriptor, text + 3);
    else if (write(descriptor, data, size) < 0)
        abort();
    settings s = settings_for(size);
    g_autoptr(GPtrArray) statements = s.statements = g_ptr_array_new_with_free_func(statement_free);
    for (char **rule = s.rule_arguments[RULE_CONSTRAINTS]; rule && *rule; rule++)
        g_ptr_array_add(statements, statement_parse(*rule, NULL, 0));
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(instance_free);
    g_autoptr(GError) error = NULL;
    source from;
    bool read = source_read(&from, path, &s, found, &error);
    if (read == (error != NULL))
        abort();
    for (unsigned i = 0; read && i < found->len; i++)
        solve(found->pdata[i], &from);
    source_close(&from);
    close(descriptor);
    return 0;
}
