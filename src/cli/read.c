#include "cli/read.h"

#include "cli/csv_rows.h"
#include "cli/failure.h"
#include "cli/foreign.h"
#include "cli/numeral.h"
#include "cli/overrides.h"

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
    if (s->first_line_stated && format != FORMAT_PLAIN && format != FORMAT_KPLIB)
        return fail(error, "--first-line is for a listing that starts with its size and capacity");
    return !s->sheet || format == FORMAT_XLSX ||
           fail(error, "--sheet is for a workbook, and this is not one");
}

static bool read_rows(source *from, const settings *s, GPtrArray *found, GError **error) {
    from->rows = csv_rows(&from->text, ',');
    return read_sheet(&from->rows, NULL, s, found, error);
}

/* With --columns and --capacity, lines of numbers need no first line of their own. */
static bool read_numbers(source *from, const settings *s, GPtrArray *found, GError **error) {
    bool open = s->format == FORMAT_AUTO && from->format == FORMAT_PLAIN && s->order.count &&
                (s->capacity || s->min_weight) && !s->first_line_stated;
    if (read_listing(&from->text, from->format, s, found, error)) {
        if (open && s->order.count == 2)
            instance_note(
                found->pdata[0],
                "the first line is taken as 'n capacity'; if it is an item, say --format csv");
        return true;
    }
    if (!open || strstr((*error)->message, "--first-line") || !input_rewind(&from->text))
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
    input head = input_glimpse(text);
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
        return read_json(text, s, found, error);
    if (from->format == FORMAT_ORLIB)
        return read_orlib(text, found, error);
    if (from->format == FORMAT_PABULIB)
        return read_pabulib(text, s, found, error);
    if ((is_listing(from->format) ? read_numbers : read_rows)(from, s, found, error))
        return true;
    return refuse(error, found_nothing(found) && input_rewind(text)
                             ? foreign_text(path, input_glimpse(text).rest)
                             : NULL);
}

static bool read_any(source *from, const char *path, const settings *s, GPtrArray *found,
                     GError **error) {
    input *text = &from->text;
    if (!input_open(text, path, s->output, &from->allowance))
        return false;
    const char *foreign = foreign_bytes((slice){text->raw->str, text->raw->len});
    if (foreign)
        return refuse(error, foreign);
    if (s->format != FORMAT_XLSX && !g_str_has_prefix(text->raw->str, "PK\3\4"))
        return input_decode(text, s->encoding) && read_text(from, path, s, found, error);
    from->format = FORMAT_XLSX;
    if (!check_options(FORMAT_XLSX, s, error) || !input_load(text))
        return false;
    from->book = workbook_open((slice){text->raw->str, text->raw->len}, &from->allowance, error);
    return from->book ? read_workbook(from, s, found, error) : refuse(error, foreign_name(path));
}

static void note_misfit(instance *in, file_format format) {
    bool fits =
        !in->has_capacity || instance_size(in) == 0 || in->terms.flags & PANNIER_ALLOW_NEGATIVE;
    for (size_t i = 0; i < instance_size(in) && !fits; i++)
        fits = numeral_size(instance_weight(in, i)) <= numeral_size(in->capacity);
    if (!fits)
        instance_note(in, "no item fits the capacity; %s",
                      is_listing(format)
                          ? "if the file's order is another, say --columns weight,value or "
                            "--first-line capacity,n"
                          : "check --capacity, and that it is in the unit of the weights");
}

bool source_read(source *from, const char *path, const settings *s, GPtrArray *found,
                 GError **error) {
    *from = (source){allowance_of(s, found)};
    bool sound = read_any(from, path, s, found, error);
    from->allowance = (allowance){0};
    const GError *cause = from->text.error;
    /* To a reader, a failure of the input looks like its end. */
    if (cause) {
        g_clear_error(error);
        return fail_at(error, (unsigned)cause->code, "%s", cause->message);
    }
    for (unsigned i = 0; sound && i < found->len; i++) {
        sound = overrides_apply(found->pdata[i], s, error);
        note_misfit(found->pdata[i], from->format);
    }
    return sound;
}

void source_close(source *from) {
    g_clear_pointer(&from->book, workbook_release);
    input_close(&from->text);
}
