/* Makes errors in a GError domain that also stores a line, and escapes text for a terminal. */
#include "cli/text/failure.h"

#include <assert.h>
#include <stdio.h>

/* GLib stores this with each error of the domain, and fixes the names of its functions. */
typedef struct FailurePrivate {
    unsigned line;
    char *detail;
} FailurePrivate;

static void failure_private_init(FailurePrivate *own) { *own = (FailurePrivate){0}; }
static void failure_private_copy(const FailurePrivate *from, FailurePrivate *to) {
    *to = (FailurePrivate){.line = from->line, .detail = g_strdup(from->detail)};
}
static void failure_private_clear(FailurePrivate *own) { g_free(own->detail); }

G_DEFINE_EXTENDED_ERROR(Failure, failure)

void set_failure(GError **error, unsigned line, const char *format, ...) {
    if (*error)
        return;
    va_list arguments;
    va_start(arguments, format);
    *error = g_error_new_valist(failure_quark(), line > 0 ? FAILURE_AT_LINE : FAILURE_GENERAL,
                                format, arguments);
    va_end(arguments);
    failure_get_private(*error)->line = line;
}

unsigned failure_line(const GError *error) {
    return error->domain == failure_quark() ? failure_get_private(error)->line : 0;
}

void add_advice(GError **error, const char *format, ...) {
    assert(*error);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *advice = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *cause = (*error)->message;
    (*error)->message = g_strconcat(cause, "; ", advice, NULL);
}

void add_detail(GError **error, const char *format, ...) {
    assert((*error)->domain == failure_quark());
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = printable(line);
    FailurePrivate *own = failure_get_private(*error);
    g_autofree char *earlier = own->detail;
    own->detail = g_strconcat(earlier ? earlier : "", safe, "\n", NULL);
}

const char *failure_detail(const GError *error) {
    const char *detail =
        error->domain == failure_quark() ? failure_get_private(error)->detail : NULL;
    return detail ? detail : "";
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = printable(message);
    (void)fprintf(stderr, "pannier: %s\n", safe);
}

static bool changes_direction(gunichar c) {
    return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

char *printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *safe = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (g_unichar_isspace(c))
            g_string_append_c(safe, ' ');
        else if (g_unichar_iscntrl(c) || changes_direction(c) || c == 0xfffe || c == 0xffff)
            g_string_append_printf(safe, "\\u%04x", c);
        else
            g_string_append_unichar(safe, c);
    }
    return g_string_free(safe, false);
}

size_t terminal_width(const char *text) {
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += c < 128 ? 1 : g_unichar_iszerowidth(c) ? 0 : 1 + (size_t)g_unichar_iswide(c);
    }
    return width;
}
