/* Writes an .xlsx workbook. Each sheet's rows are made twice: once to plan it, and once to write
 * it.
 */
#include "cli/text/failure.h"
#include "cli/write/frontier_rows.h"
#include "cli/write/overwrite.h"
#include "cli/write/save.h"
#include "cli/write/summary_rows.h"
#include "cli/write/write.h"
#include "cli/write/write_sheet.h"

#include <unistd.h>

enum {
    MOST_SHEETS = 3,
    /* Up to this size, libxlsxwriter holds the sheets and stores each text once. Larger workbooks
     * are streamed. */
    MOST_HELD_CELLS = 500000
};

typedef struct planned_sheet {
    const char *name; /* NULL for the default */
    row_maker *make_rows;
    bool report;
    sheet_plan plan;
} planned_sheet;

typedef struct contents {
    const answer *answer;
    const source *from;
    planned_sheet sheets[MOST_SHEETS];
    size_t count;
    size_t rows, cells; /* of all sheets */
} contents;

static void contents_clear(contents *c) {
    for (size_t i = 0; i < c->count; i++)
        sheet_plan_clear(&c->sheets[i].plan);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(contents, contents_clear)

static bool plan_sheet(contents *c, planned_sheet added, GError **error) {
    static const sheet_layout no_input;
    bool copied = added.make_rows == answer_brief_rows;
    assert(c->count < MOST_SHEETS);
    planned_sheet *own = &c->sheets[c->count++];
    *own = added;
    own->plan = sheet_plan_new(copied ? &c->answer->in->sheet : &no_input, copied && c->from->book);
    if (!own->make_rows(c->answer, c->from, sheet_plan_add_row, &own->plan, error))
        return false;
    sheet_plan_settle(&own->plan);
    note_uncomputed(c->answer, own->plan.uncomputed);
    c->rows += own->plan.rows;
    c->cells += own->plan.cells;
    return true;
}

static bool plan_frontier(contents *c, GError **error) {
    return plan_sheet(c, (planned_sheet){.name = "Frontier", .make_rows = frontier_brief_rows},
                      error) &&
           plan_sheet(c, (planned_sheet){.name = "Selections", .make_rows = frontier_item_rows},
                      error) &&
           plan_sheet(c,
                      (planned_sheet){.name = "Summary", .make_rows = summary_rows, .report = true},
                      error);
}

static bool plan_selection(contents *c, GError **error) {
    const char *name = c->from->book ? c->from->book->sheet->name : "Items";
    planned_sheet summary = {.name = slice_is(slice_of(name), "Summary") ? "Result" : "Summary",
                             .make_rows = summary_rows,
                             .report = true};
    return plan_sheet(c, (planned_sheet){.name = name, .make_rows = answer_brief_rows}, error) &&
           plan_sheet(c, summary, error);
}

static bool write_sheet(const contents *c, const planned_sheet *own, style_list *styles,
                        GError **error) {
    bool named = own->name && *own->name &&
                 workbook_validate_sheet_name(styles->book, own->name) == LXW_NO_ERROR;
    sheet_writer w = {.plan = &own->plan,
                      .report = own->report,
                      .sheet = workbook_add_worksheet(styles->book, named ? own->name : NULL),
                      .styles = styles};
    if (!w.sheet)
        return fail(error, "there is no room in the folder for temporary files");
    sheet_writer_lay_out(&w);
    return own->make_rows(c->answer, c->from, sheet_writer_add_row, &w, error);
}

static bool fill(lxw_workbook *book, const contents *c, GError **error) {
    g_auto(style_list) styles = style_list_new(book);
    workbook_set_properties(book, &(lxw_doc_properties){.author = WORKBOOK_AUTHOR});
    for (size_t i = 0; i < c->count; i++)
        if (!write_sheet(c, &c->sheets[i], &styles, error))
            return false;
    return true;
}

static bool count_row(void *context, const char *name, slice text, GError **error) {
    (void)text, (void)error;
    *(size_t *)context += strcmp(name, "row") == 0;
    return true;
}

/* Checks a written workbook, since libxlsxwriter does not notice if its temporary files are cut
 * short. */
static bool is_complete(slice bytes, size_t rows) {
    g_autoptr(GError) error = NULL;
    package p;
    size_t counted = 0;
    bool ok = package_open(&p, bytes, &(read_limits){0}, &error);
    for (size_t i = 0; ok && package_path(&p, i); i++)
        ok = package_parse(&p, package_path(&p, i), (xml_visitor){.end = count_row}, &counted,
                           &error);
    package_close(&p);
    return ok && counted == rows;
}

static GBytes *compose(const answer *a, const source *from, const char *scratch, GError **error) {
    g_auto(contents) c = {.answer = a, .from = from};
    if (!(a->result->point_selections ? plan_frontier : plan_selection)(&c, error))
        return NULL;
    lxw_workbook *book = workbook_new_opt(
        scratch, &(lxw_workbook_options){.constant_memory = c.cells > MOST_HELD_CELLS,
                                         .tmpdir = (char *)g_get_tmp_dir()});
    char *bytes = NULL;
    size_t length = 0;
    if (!fill(book, &c, error)) {
        lxw_workbook_free(book);
        return NULL;
    }
    if (workbook_close(book) == LXW_NO_ERROR &&
        g_file_get_contents(scratch, &bytes, &length, NULL) &&
        is_complete((slice){.at = bytes, .length = length}, c.rows))
        return g_bytes_new_take(bytes, length);
    g_free(bytes);
    set_failure(error, 0, "there is no room in the folder for temporary files, %s",
                g_get_tmp_dir());
    return NULL;
}

bool write_workbook(const answer *a, const source *from, const char *path, GError **error) {
    g_autofree char *scratch = NULL;
    g_autoptr(GBytes) bytes = NULL;
    int descriptor = g_file_open_tmp("pannier-XXXXXX", &scratch, error);
    if (descriptor >= 0) {
        close(descriptor);
        bytes = compose(a, from, scratch, error);
        unlink(scratch);
    }
    g_prefix_error(error, "cannot write %s: ", path);
    return bytes &&
           save(path,
                (slice){.at = g_bytes_get_data(bytes, NULL), .length = g_bytes_get_size(bytes)},
                error);
}
