/* Runs shell commands in a fresh folder, with `pannier` on the path and the files of
 * tests/samples in $SAMPLES. */
#ifndef TESTS_SHELL_H
#define TESTS_SHELL_H

#include <stdbool.h>
#include <stddef.h>

/* For a suite's .init and .fini. */
void shell_enter(void);
void shell_leave(void);

void write_file(const char *name, const char *contents);

bool can_run(const char *command);

/* Asserts the exit status, and that standard output and error together contain `text`. */
void expect_run(const char *command, int status, const char *text);

/* A file to solve with --json and the flags, and text that the output must contain. */
typedef struct sample {
    const char *file, *flags, *expected;
} sample;

#define CHECK(samples, status)                                                                     \
    check_samples((samples), sizeof(samples) / sizeof *(samples), (status))

void check_samples(const sample *samples, size_t count, int status);

#endif
