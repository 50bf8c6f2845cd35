/* Tells an earlier output, which may be replaced, from the input and from the user's own
 * workbooks. */
#include "cli/write/overwrite.h"

#include "cli/text/failure.h"
#include "cli/xlsx/worksheet.h"

#include <sys/stat.h>

/* A program that saves a workbook puts its own version here. This is libxlsxwriter's. */
#define WRITER_VERSION "12.0000"

typedef struct property {
    const char *name, *wanted;
    bool matches;
} property;

static bool compare_property(void *context, const char *name, slice text, GError **error) {
    property *p = context;
    (void)error;
    p->matches |= strcmp(name, p->name) == 0 && strcmp(text.at, p->wanted) == 0;
    return true;
}

static bool has_property(const workbook *book, const char *part, property p) {
    g_autoptr(GError) error = NULL;
    return package_has(&book->package, part) &&
           package_parse(&book->package, part, (xml_visitor){.end = compare_property}, &p,
                         &error) &&
           p.matches;
}

typedef struct chosen_column {
    size_t place;         /* the column with the title "chosen", or NO_COLUMN */
    size_t marks, others; /* the whole numbers below it, and any other filled cells */
} chosen_column;

static bool inspect_row(void *context, const row *r, GError **error) {
    chosen_column *chosen = context;
    slice cell = row_cell(r, chosen->place);
    (void)error;
    if (cell.length > 0)
        ++*(slice_is_digits(cell) ? &chosen->marks : &chosen->others);
    for (size_t i = 0; i < r->count && chosen->place == NO_COLUMN; i++)
        if (slice_is(r->cells[i], "chosen"))
            chosen->place = i;
    return true;
}

/* Recognises the output of version 0.2.0, which named no author. It has one sheet, no shared
 * strings, and a `chosen` column of whole numbers. */
static bool is_unsigned_output(workbook *book) {
    g_autoptr(GError) error = NULL;
    row_source rows = workbook_rows(book);
    chosen_column chosen = {.place = NO_COLUMN};
    book->sheet = &g_array_index(book->sheets, worksheet, 0);
    return book->sheets->len == 1 && book->strings->len == 0 &&
           rows.visit(&rows, true, inspect_row, &chosen, &error) && chosen.marks > 0 &&
           chosen.others == 0;
}

static bool is_own_output(slice bytes) {
    g_autoptr(GError) error = NULL;
    read_limits unlimited = {0};
    workbook *book = workbook_open(bytes, &unlimited, &error);
    bool own = book &&
               has_property(book, "docProps/app.xml",
                            (property){.name = "AppVersion", .wanted = WRITER_VERSION}) &&
               (has_property(book, "docProps/core.xml",
                             (property){.name = "lastModifiedBy", .wanted = WORKBOOK_AUTHOR}) ||
                is_unsigned_output(book));
    g_clear_pointer(&book, workbook_release);
    return own;
}

/* Whether the bytes are a zip archive, as .xlsx, .ods and .numbers are, or a compound file, as .xls
 * is. */
static bool is_workbook(slice bytes) {
    return bytes.length >= 4 &&
           (memcmp(bytes.at, "PK\3\4", 4) == 0 || memcmp(bytes.at, "\xd0\xcf\x11\xe0", 4) == 0);
}

bool overwrite_check_workbook(const char *path, GError **error) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    if (!file)
        return true;
    slice bytes = {.at = g_mapped_file_get_contents(file),
                   .length = g_mapped_file_get_length(file)};
    return !is_workbook(bytes) || is_own_output(bytes) ||
           fail(error,
                "cannot write %s: that would replace the workbook, which another program has "
                "saved, and lose what it holds; give another name, or delete it first",
                path);
}

static bool is_same_file(const char *path, const input *text) {
    struct stat named;
    struct stat read;
    return stat(path, &named) == 0 && fstat(text->descriptor, &read) == 0 &&
           named.st_dev == read.st_dev && named.st_ino == read.st_ino;
}

bool overwrite_check_input(const source *from, const settings *s, GError **error) {
    /* The same workbook has passed overwrite_check_workbook, so it is an earlier output. */
    bool rows_return =
        s->output && !s->frontier &&
        (from->format->traits & IS_DELIMITED || (from->book && has_suffix(s->output, ".xlsx")));
    bool by_output = s->output && !rows_return && is_same_file(s->output, &from->text);
    return !(by_output || (s->svg && is_same_file(s->svg, &from->text))) ||
           fail(error, "%s would replace the input; give it another name",
                by_output ? "--output" : "--svg");
}
