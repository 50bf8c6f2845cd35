/* Errors with a code and a line, and text that is safe to show on a terminal. */
#ifndef CLI_TEXT_FAILURE_H
#define CLI_TEXT_FAILURE_H

#include <glib.h>
#include <stdbool.h>

/* The code of a GError. Callers that recover from an error go by this, and never by its text. */
typedef enum failure_code {
    FAILURE_GENERAL,           /* The file as a whole, an option or the system is at fault. */
    FAILURE_AT_LINE,           /* One line of the file is at fault. */
    FAILURE_SWAPPED_FIRST_LINE /* A listing has its size and its capacity the other way round. */
} failure_code;

/* The domain of those codes. */
GQuark failure_quark(void);

/* Sets an error about a line, or a general one if the line is 0. An earlier error is kept. */
void set_failure(GError **error, unsigned line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* These do the same and are false, so that a function can return them. */
#define fail_at(error, line, ...) (set_failure((error), (line), __VA_ARGS__), false)
#define fail(error, ...) fail_at((error), 0, __VA_ARGS__)

static inline bool failure_is(const GError *error, failure_code code) {
    return g_error_matches(error, failure_quark(), (int)code);
}

/* Returns the line that an error is about, or 0. */
unsigned failure_line(const GError *error);

/* Appends advice on what to do to an error that is set. */
void add_advice(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a line to be shown below the message of an error that is set. */
void add_detail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Returns those lines, each with its line end and safe to print; or "". */
const char *failure_detail(const GError *error);

/* Prints a line on standard error. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Copies any bytes as one line of valid UTF-8, with control characters escaped. */
char *printable(const char *text);

/* Returns the number of columns that such a line takes. */
size_t terminal_width(const char *text);

/* Arguments for "%.*s" that show the start of a long cell. */
#define EXCERPT(text, length) (int)MIN((length), 60), (text)

#endif
