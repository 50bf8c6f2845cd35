/* Tells a file's format, and hands it to the reader for that. */
#include "cli/read/read.h"

#include "cli/read/csv_rows.h"
#include "cli/read/foreign.h"
#include "cli/read/overrides.h"
#include "cli/read/plausibility.h"
#include "cli/sheet/sheet.h"
#include "cli/text/failure.h"
#include "cli/text/numeral.h"

#define JSON_GAP "(?:\\s++|//.*+|/\\*[\\s\\S]*?\\*/)*+"

enum { LEAST_TEXT = 8 /* bytes */ };

static bool is_listing(file_format format) {
    return format >= FORMAT_PLAIN && format <= FORMAT_PISINGER;
}

static file_format guess_format(input head, const settings *s) {
    size_t blank = strspn(head.rest.at, " \t\r\n");
    slice start = {head.rest.at + blank, head.rest.length - blank};
    if (strchr("{[/", *start.at) &&
        slice_matches(start, "\\A" JSON_GAP "(\\{|/\\*|\\[" JSON_GAP "[][{])"))
        return FORMAT_JSON;
    if (strchr("Mm\"", *start.at) &&
        slice_matches(start, "\\A\"?META\"?[;\\h]*+\\R[\\s\\S]*?^\"?PROJECTS\"?[;\\h]*+$"))
        return FORMAT_PABULIB;
    if (s->transpose || (s->order.count && s->order.places[ROLE_WEIGHT] == NO_COLUMN))
        return FORMAT_CSV;
    file_format listing = guess_listing(head, s);
    return listing != FORMAT_AUTO ? listing : FORMAT_CSV;
}

/* An option that the format has no use for would be ignored in silence. */
static bool check_options(file_format format, const settings *s, GError **error) {
    if (settings_named_column(s) && (is_listing(format) || format == FORMAT_ORLIB))
        return fail(error,
                    "this format has no column named '%s'; state the order of its columns with "
                    "--columns, or for a spreadsheet, say --format csv",
                    settings_named_column(s));
    if (s->order.count &&
        (format == FORMAT_JSON || format == FORMAT_ORLIB || format == FORMAT_PABULIB))
        return fail(error, "--columns is for a listing, or a sheet with no header");
    if (s->order.count && s->order.places[ROLE_WEIGHT] == NO_COLUMN && is_listing(format))
        return fail(error, "a listing has weights, so --columns must say where they are");
    if (s->transpose && format != FORMAT_CSV && format != FORMAT_TSV && format != FORMAT_XLSX)
        return fail(error, "--transpose is for CSV, TSV or a workbook");
    if (s->first_line_stated && format != FORMAT_PLAIN && format != FORMAT_KPLIB)
        return fail(error, "--first-line is for a listing that starts with its size and capacity");
    return !s->sheet || format == FORMAT_XLSX ||
           fail(error, "--sheet is for a workbook, and this is not one");
}

void source_set_rows(source *from, row_source rows, const settings *s) {
    from->untransposed = rows;
    from->transposition = (transposition){.rows = &from->untransposed, .limits = &from->limits};
    from->rows = s->transpose ? transposed_rows(&from->transposition) : rows;
}

static bool read_rows(source *from, const settings *s, GPtrArray *found, GError **error) {
    if (s->transpose)
        input_keep_pipe(&from->text);
    source_set_rows(from, csv_rows(&from->text, ','), s);
    return read_sheet(&from->rows, NULL, s, found, error);
}

static bool read_records(source *from, const settings *s, GPtrArray *found, GError **error) {
    source_set_rows(from, json_records_rows(&from->records), s);
    return json_records_open(&from->records, &from->text, error) &&
           read_sheet(&from->rows, "JSON records", s, found, error);
}

/* A column of amounts could be a listing by chance, but that would have a capacity of its own. */
static bool read_amounts(source *from, const settings *s, GPtrArray *found, GError **error) {
    from->format = FORMAT_CSV;
    if (!read_rows(from, s, found, error))
        return false;
    instance *in = found->pdata[0];
    if (instance_size(in) > 2 &&
        numeral_to_long_double(instance_weight(in, 0)) == instance_size(in) - 2)
        instance_note(in, "the first two lines are taken as items; if they are 'n' and 'capacity', "
                          "say --format kplib");
    return true;
}

/* With --columns and --capacity, lines of numbers need no first line of their own. */
static bool read_numbers(source *from, const settings *s, GPtrArray *found, GError **error) {
    bool stated = s->format == FORMAT_AUTO && s->order.count &&
                  (s->capacity || s->rule_arguments[RULE_MIN_WEIGHT]) && !s->first_line_stated;
    bool open = stated && from->format == FORMAT_PLAIN;
    if (stated && from->format == FORMAT_KPLIB && s->order.count == 1)
        return read_amounts(from, s, found, error);
    if (read_listing(&from->text, from->format, s, found, error)) {
        if (open && s->order.count == 2)
            instance_note(
                found->pdata[0],
                "the first line is taken as 'n capacity'; if it is an item, say --format csv");
        return true;
    }
    if (!open || failure_is(*error, FAILURE_SWAPPED_FIRST_LINE) || !input_rewind(&from->text))
        return false;
    g_autoptr(GError) also = NULL;
    g_ptr_array_set_size(found, 0);
    if (!read_rows(from, s, found, &also))
        return false;
    g_clear_error(error);
    from->format = FORMAT_CSV;
    if (s->order.count == 2)
        instance_note(found->pdata[0], "the first line is taken as an item; if it is 'n capacity', "
                                       "say --first-line n,capacity");
    return true;
}

static bool found_nothing(const GPtrArray *found) {
    const instance *first = found->len > 0 ? found->pdata[0] : NULL;
    return !first || (!first->sheet.present && instance_size(first) == 0);
}

static bool refuse(GError **error, const char *message) {
    if (message)
        g_clear_error(error);
    return fail(error, "%s", message ? message : "");
}

static bool read_text(source *from, const char *path, const settings *s, GPtrArray *found,
                      GError **error) {
    input *text = &from->text;
    input head = input_peek(text);
    if (text->error && text->rest.length < LEAST_TEXT && foreign_name(path)) {
        g_clear_error(&text->error);
        return refuse(error, foreign_name(path));
    }
    if (text->ended && text->rest.at[strspn(text->rest.at, " \t\r\n\f\v")] == '\0')
        return fail(error, "the file is empty");
    from->format = s->format == FORMAT_AUTO ? guess_format(head, s) : s->format;
    if (!check_options(from->format, s, error))
        return false;
    if (from->format == FORMAT_JSON)
        return json_has_records(head) ? read_records(from, s, found, error)
                                      : read_json(text, s, found, error);
    if (from->format == FORMAT_ORLIB)
        return read_orlib(text, found, error);
    if (from->format == FORMAT_PABULIB)
        return read_pabulib(text, s, found, error);
    if ((is_listing(from->format) ? read_numbers : read_rows)(from, s, found, error))
        return true;
    return refuse(error, found_nothing(found) && input_rewind(text)
                             ? foreign_text(path, input_peek(text).rest)
                             : NULL);
}

static bool read_any(source *from, const char *path, const settings *s, GPtrArray *found,
                     GError **error) {
    input *text = &from->text;
    if (!input_open(text, path, s->output, &from->limits))
        return false;
    const char *foreign = foreign_bytes((slice){text->raw->str, text->raw->len});
    if (foreign)
        return refuse(error, foreign);
    if (s->format != FORMAT_XLSX && !g_str_has_prefix(text->raw->str, "PK\3\4"))
        return input_decode(text, s->encoding) && read_text(from, path, s, found, error);
    from->format = FORMAT_XLSX;
    if (!check_options(FORMAT_XLSX, s, error) || !input_load(text))
        return false;
    from->book = workbook_open((slice){text->raw->str, text->raw->len}, &from->limits, error);
    return from->book ? read_workbook(from, s, found, error) : refuse(error, foreign_name(path));
}

bool source_read(source *from, const char *path, const settings *s, GPtrArray *found,
                 GError **error) {
    *from = (source){read_limits_of(s, found)};
    bool ok = read_any(from, path, s, found, error);
    from->limits = (read_limits){0};
    const GError *cause = from->text.error;
    /* To a reader, a failure of the input looks like its end. */
    if (cause) {
        g_clear_error(error);
        *error = g_error_copy(cause);
        return false;
    }
    for (unsigned i = 0; ok && i < found->len; i++)
        ok = overrides_apply(found->pdata[i], s, error) &&
             plausibility_check(found->pdata[i], s, is_listing(from->format), error);
    return ok;
}

void source_close(source *from) {
    g_clear_pointer(&from->book, workbook_release);
    json_records_close(&from->records);
    input_close(&from->text);
}
