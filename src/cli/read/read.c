/* Tells a file's format, and hands the file to that format's reader. */
#include "cli/read/read.h"

#include "cli/linear/build.h"
#include "cli/read/foreign.h"
#include "cli/read/overrides.h"
#include "cli/read/plausibility.h"
#include "cli/text/failure.h"

#include <assert.h>

/* The table of readers, in the order that the help lists them. Each is defined in its format's
 * file. */
#define FORMATS(X)                                                                                 \
    X(plain_reader)                                                                                \
    X(kplib_reader)                                                                                \
    X(jooken_reader)                                                                               \
    X(pisinger_reader)                                                                             \
    X(orlib_reader)                                                                                \
    X(pabulib_reader)                                                                              \
    X(json_reader)                                                                                 \
    X(csv_reader)                                                                                  \
    X(tsv_reader)                                                                                  \
    X(xlsx_reader)

#define DECLARE(name) extern const reader name;
#define POINT_TO(name) &(name),

FORMATS(DECLARE)
const reader *const READERS[] = {FORMATS(POINT_TO) NULL};

/* A file that stops being text within this many bytes is taken for binary. */
enum { LEAST_TEXT = 8 };

/* Magic bytes outrank --format. */
static const reader *find_binary_format(const char *start, const settings *s) {
    for (const reader *const *format = READERS; *format; format++)
        if ((*format)->magic && g_str_has_prefix(start, (*format)->magic))
            return *format;
    return s->format && s->format->magic ? s->format : NULL;
}

static const reader *guess_text_format(input head, const settings *s) {
    for (const reader *const *format = READERS; *format; format++)
        if ((*format)->has_signature && (*format)->has_signature(head))
            return *format;
    for (const reader *const *format = READERS; *format; format++)
        if ((*format)->has_shape && (*format)->has_shape(head, s))
            return *format;
    return &csv_reader;
}

static bool check_options(unsigned traits, const settings *s, GError **error) {
    if (settings_named_column(s) && !(traits & TAKES_COLUMN_NAMES))
        return fail(error,
                    "this format has no column named '%s'; state the order of its columns with "
                    "--columns, or for a spreadsheet, say --format csv",
                    settings_named_column(s));
    if (settings_linear_option(s) && !(traits & TAKES_COLUMN_NAMES))
        return fail(error,
                    "--%s needs columns with titles, and this format has none; for a spreadsheet, "
                    "say --format csv, or else state the rules in JSON",
                    settings_linear_option(s));
    if (s->order.count && !(traits & TAKES_COLUMN_ORDER))
        return fail(error, "--columns is for a listing, or a sheet with no header");
    if (s->order.count && s->order.places[ROLE_WEIGHT] == NO_COLUMN && traits & IS_LISTING)
        return fail(error, "a listing has weights, so --columns must say where they are");
    if (s->transpose && !(traits & TAKES_TRANSPOSE))
        return fail(error, "--transpose is for CSV, TSV or a workbook");
    if (s->first_line_stated && !(traits & TAKES_FIRST_LINE))
        return fail(error, "--first-line is for a listing that starts with its size and capacity");
    return !s->sheet || traits & TAKES_SHEET ||
           fail(error, "--sheet is for a workbook, and this is not one");
}

/* Opens the file, and sets its format. */
static bool identify(source *from, const settings *s, GError **error) {
    input *text = &from->text;
    if (!input_open(text, from->path, s->output, &from->limits))
        return false;
    const char *foreign = foreign_bytes((slice){.at = text->raw->str, .length = text->raw->len});
    if (foreign)
        return foreign_refuse(foreign, error);
    from->format = find_binary_format(text->raw->str, s);
    if (from->format)
        return true;
    if (!input_decode(text, s->encoding))
        return false;
    input head = input_peek(text);
    if (text->error && text->rest.length < LEAST_TEXT && foreign_name(from->path)) {
        g_clear_error(&text->error);
        return foreign_refuse(foreign_name(from->path), error);
    }
    if (text->ended && text->rest.at[strspn(text->rest.at, " \t\r\n\f\v")] == '\0')
        return fail(error, "the file is empty");
    from->format = s->format ? s->format : guess_text_format(head, s);
    return true;
}

static bool found_nothing(const GPtrArray *found) {
    const instance *first = found->len > 0 ? found->pdata[0] : NULL;
    return !first || (!first->sheet.present && instance_size(first) == 0);
}

static bool read_instances(source *from, const settings *s, GPtrArray *found, GError **error) {
    if (!identify(from, s, error) || !check_options(from->format->traits, s, error))
        return false;
    if (from->format->read(from, s, found, error))
        return true;
    /* Any text can be taken for a listing or for CSV, so the file may really be in a format that is
     * not read. */
    if (from->format->traits & (IS_LISTING | IS_DELIMITED) && found_nothing(found) &&
        input_rewind(&from->text))
        foreign_refuse(foreign_text(from->path, input_peek(&from->text).rest), error);
    return false;
}

bool source_read(source *from, const char *path, const settings *s, GPtrArray *found,
                 GError **error) {
    *from = (source){.path = path, .limits = read_limits_of(s, found)};
    bool ok = read_instances(from, s, found, error);
    for (unsigned i = 0; ok && !from->text.error && i < found->len; i++)
        ok = build_linear_rules(found->pdata[i], s, from->rows.visit ? &from->rows : NULL,
                                &from->limits, error);
    from->limits = (read_limits){0}; /* Visiting the rows again for --output has no limits. */
    /* To a reader, a failure of the input looks like its end, so that failure is the real cause. */
    if (from->text.error) {
        g_clear_error(error);
        *error = g_error_copy(from->text.error);
        return false;
    }
    for (unsigned i = 0; ok && i < found->len; i++)
        ok = overrides_apply(found->pdata[i], s, error) &&
             plausibility_check(found->pdata[i], s, from->format->traits & IS_LISTING, error);
    assert(ok == !*error);
    return ok;
}
