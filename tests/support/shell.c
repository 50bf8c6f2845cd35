/* Runs a command, and compares its status and output with what is wanted. */
#include "support/shell.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *folder;

void shell_enter(void) {
    g_autofree char *path = g_strconcat(COMMAND_FOLDER ":", g_getenv("PATH"), NULL);
    folder = g_dir_make_tmp("pannier-XXXXXX", NULL);
    cr_assert(g_setenv("PATH", path, true) && g_setenv("DATA", DATA_FOLDER, true) &&
              g_setenv("SAMPLES", SOURCE_FOLDER "/tests/samples", true) && chdir(folder) == 0);
}

void shell_leave(void) {
    g_spawn_sync("/", (char *[]){"rm", "-rf", folder, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                 NULL, NULL, NULL, NULL);
    g_free(folder);
}

void write_file(const char *name, const char *contents) {
    cr_assert(g_file_set_contents(name, contents, -1, NULL));
}

bool can_run(const char *command) {
    g_autofree char *errors = NULL;
    int ended = 1;
    return g_spawn_command_line_sync(command, NULL, &errors, &ended, NULL) && ended == 0;
}

void expect_run(const char *command, int status, const char *text) {
    g_autofree char *script = g_strconcat("exec 2>&1; set -o pipefail; ", command, NULL);
    g_autofree char *output = NULL;
    int ended = 0;
    cr_assert(g_spawn_sync(NULL, (char *[]){"bash", "-c", script, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                           NULL, NULL, &output, NULL, &ended, NULL));
    cr_expect(WIFEXITED(ended) && WEXITSTATUS(ended) == status && strstr(output, text),
              "%s\nwanted %d and: %s\ngot %d and: %.600s", command, status, text,
              WEXITSTATUS(ended), output);
}

void check_samples(const sample *samples, size_t count, int status) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *command =
            g_strdup_printf("pannier solve f --json %s # sample %zu", samples[i].flags, i);
        write_file("f", samples[i].file);
        expect_run(command, status, samples[i].expected);
    }
}
