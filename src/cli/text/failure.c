/* Makes errors in a GError domain that also stores a line, and escapes text for a terminal. */
#include "cli/text/failure.h"

#include <assert.h>
#include <stdio.h>

/* GLib stores this with each error of the domain, and fixes the names of its functions. */
typedef struct FailurePrivate {
    unsigned line;
} FailurePrivate;

static void failure_private_init(FailurePrivate *place) { place->line = 0; }
static void failure_private_copy(const FailurePrivate *from, FailurePrivate *to) { *to = *from; }
static void failure_private_clear(FailurePrivate *place) { (void)place; }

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
