/* Reads an .xlsx workbook: picks one of its sheets, and reads that as a table. */
#include "cli/read/foreign.h"
#include "cli/read/reader.h"
#include "cli/sheet/header.h"
#include "cli/sheet/sheet.h"
#include "cli/sheet/titles.h"
#include "cli/text/failure.h"
#include "cli/xlsx/summary_sheet.h"
#include "cli/xlsx/worksheet.h"

enum { MOST_TRIED_SHEETS = 100, MOST_NAMED_SHEETS = 12 };

static const worksheet *sheet_at(const workbook *book, unsigned i) {
    return &g_array_index(book->sheets, worksheet, i);
}

static char *sheet_names(const workbook *book) {
    GString *names = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(book->sheets->len, MOST_NAMED_SHEETS); i++)
        g_string_append_printf(names, "%s'%.40s'", i > 0 ? ", " : "", sheet_at(book, i)->name);
    return g_string_free(
        g_string_append(names, book->sheets->len > MOST_NAMED_SHEETS ? ", ..." : ""), false);
}

static bool pick_named(workbook *book, const char *name, GError **error) {
    g_autofree char *wanted = title_word(name, false);
    for (unsigned i = 0; i < book->sheets->len; i++) {
        g_autofree char *own = title_word(sheet_at(book, i)->name, false);
        if (strcmp(sheet_at(book, i)->name, name) == 0 ||
            (!book->sheet && strcmp(own, wanted) == 0))
            book->sheet = sheet_at(book, i);
    }
    g_autofree char *names = sheet_names(book);
    return book->sheet || fail(error, "--sheet %s: no such sheet among %s", name, names);
}

/* Rates the current sheet's header: 2 if it has the needed columns, 1 if it has only some of them
 * or an ambiguous one, and otherwise 0. */
static int suitability(source *from, const settings *s) {
    g_autoptr(instance) trial = instance_new();
    g_autoptr(GError) error = NULL;
    if (header_read(&from->rows, s, trial, &error))
        return 2;
    return trial->sheet.header_line > 0 || failure_is(error, FAILURE_GENERAL);
}

/* Makes the first visible sheet with the best rating current. Returns another usable sheet, or
 * NULL. */
static const worksheet *pick_first(source *from, const settings *s) {
    workbook *book = from->book;
    const worksheet *best = sheet_at(book, 0);
    const worksheet *other = NULL;
    int most = -1;
    for (unsigned i = 0; i < MIN(book->sheets->len, MOST_TRIED_SHEETS) && !other; i++) {
        book->sheet = sheet_at(book, i);
        int own = book->sheet->hidden || workbook_is_at_summary(book) ? -1 : suitability(from, s);
        other = own > 0 && most > 0 ? (own > most ? best : book->sheet) : NULL;
        best = own > most ? book->sheet : best;
        most = MAX(most, own);
    }
    book->sheet = best;
    return other;
}

/* Returns the column's title if an empty cell in it would change the answer, and otherwise NULL. */
static const char *title_if_sensitive(const instance *in, size_t i) {
    if (i == in->sheet.columns[ROLE_COUNT])
        return in->titles[ROLE_COUNT];
    const sheet_column *own = i < in->columns->len ? instance_column(in, i) : NULL;
    return own && own->use > COLUMN_UNUSED && own->use < COLUMN_NUMBERS ? own->title : NULL;
}

/* Refuses merged cells in such columns. All but the first are stored as empty, though they look
 * filled. */
static bool check_merges(const workbook *book, const instance *in, GError **error) {
    unsigned last_line = instance_size(in) > 0 ? instance_line(in, instance_size(in) - 1) : 0;
    for (unsigned k = 0; k < book->merged->len; k++) {
        cell_range range = g_array_index(book->merged, cell_range, k);
        if (in->sheet.places == PLACES_COLUMNS)
            range = (cell_range){.first_line = (unsigned)range.first_column + 1,
                                 .last_line = (unsigned)range.last_column + 1,
                                 .first_column = range.first_line - 1,
                                 .last_column = range.last_line - 1};
        if (range.first_line == range.last_line || range.first_line < in->sheet.first_line ||
            range.first_line >= last_line)
            continue;
        for (size_t i = range.first_column; i <= range.last_column && i < in->sheet.width; i++)
            if (title_if_sensitive(in, i))
                return fail_at(error, range.first_line,
                               "cells under '%s' are merged; unmerge them, and fill in each row",
                               title_if_sensitive(in, i));
    }
    return true;
}

static bool read_best_sheet(source *from, const settings *s, GPtrArray *found, GError **error) {
    workbook *book = from->book;
    source_set_rows(from, workbook_rows(book), s);
    const worksheet *other = s->sheet ? NULL : pick_first(from, s);
    if (s->sheet && !pick_named(book, s->sheet, error))
        return false;
    g_autofree char *format = g_strdup_printf("a workbook, sheet '%.60s'", book->sheet->name);
    if (read_sheet(&from->rows, format, s, found, error) &&
        check_merges(book, found->pdata[0], error)) {
        if (other)
            instance_note(found->pdata[0],
                          "the sheet '%.60s' is read; for another, such as '%.60s', say --sheet",
                          book->sheet->name, other->name);
        return true;
    }
    g_autofree char *names = sheet_names(book);
    g_prefix_error(error, "sheet '%.60s': ", book->sheet->name);
    if (!s->sheet && book->sheets->len > 1)
        add_advice(error, "--sheet picks one of %s", names);
    return false;
}

static bool read_xlsx(source *from, const settings *s, GPtrArray *found, GError **error) {
    if (!input_load(&from->text))
        return false;
    const GString *bytes = from->text.raw;
    from->book =
        workbook_open((slice){.at = bytes->str, .length = bytes->len}, &from->limits, error);
    return from->book ? read_best_sheet(from, s, found, error)
                      : foreign_refuse(foreign_name(from->path), error);
}

const reader xlsx_reader = {.name = "xlsx",
                            .traits = TAKES_COLUMN_NAMES | TAKES_COLUMN_ORDER | TAKES_TRANSPOSE |
                                      TAKES_SHEET,
                            .magic = "PK\3\4",
                            .read = read_xlsx};
