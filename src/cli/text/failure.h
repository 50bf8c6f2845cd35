/* Errors, and text that is safe to show. */
#ifndef CLI_TEXT_FAILURE_H
#define CLI_TEXT_FAILURE_H

#include <glib.h>
#include <stdbool.h>

/* Sets an error, unless one is set already. Its code is the line that it is about, or 0. */
void set_failure(GError **error, unsigned line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* These are false, so that a function can return them. */
#define fail_at(error, line, ...) (set_failure((error), (line), __VA_ARGS__), false)
#define fail(error, ...) fail_at((error), 0, __VA_ARGS__)

/* Adds the way out to an error that is set. */
void add_advice(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints a line on standard error. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A copy of any bytes as one line of valid UTF-8, with nothing in it that a terminal would obey. */
char *printable(const char *text);

/* Arguments for "%.*s" that show the start of a long cell. */
#define EXCERPT(text, length) (int)MIN((length), 60), (text)

#endif
