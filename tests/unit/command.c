/* The command as a whole: usage, limits, exit statuses and output. */
#include "support/cases.h"
#include "support/shell.h"

#include <criterion/criterion.h>
#include <glib.h>

static void enter(void) {
    shell_enter();
    write_file("easy", "3 5\n3 2\n4 3\n5 5\n");
    write_file("sheet.csv",
               "Plan\r\nname;value;cost\r\n=1+1;3,5;2\r\n\"<b>&\033[2J;\";4;3\r\n@c;-5;5\r\n");
    test_case c = make_hard_case(1, 100, 55);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%zu %ld\n", c.n, c.capacity);
    for (size_t i = 0; i < c.n; i++)
        g_string_append_printf(text, "%ld %ld\n", c.values[i], c.weights[i]);
    write_file("hard", text->str);
}

TestSuite(command, .init = enter, .fini = shell_leave);

Test(command, usage) {
    expect_run("pannier --help", 0, "Examples:");
    expect_run("pannier solve --help", 0, "--capacity");
    expect_run("pannier --version", 0, "pannier " PANNIER_VERSION);
    static const char *const wrong[] = {"",
                                        "pack easy",
                                        "solve",
                                        "solve easy --nope",
                                        "solve easy --threads 0",
                                        "solve easy --method fast",
                                        "solve easy --capacity -1",
                                        "solve easy --gap 2",
                                        "solve easy --time-limit soon",
                                        "solve easy --memory-limit 5X",
                                        "solve easy --format xml",
                                        "solve easy --svg f",
                                        "solve easy easy --output f",
                                        "solve easy --selections",
                                        "frontier easy --explain",
                                        "frontier easy --points 2 --best 2",
                                        "frontier easy --output f --svg f",
                                        "frontier easy easy",
                                        "frontier easy --points 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        g_autofree char *command = g_strconcat("pannier ", wrong[i], NULL);
        expect_run(command, 2, "see pannier --help");
    }
}

Test(command, limits_and_exit_statuses) {
    expect_run("pannier solve hard --json --time-limit 0", 3, "\"status\":\"time_limit\"");
    expect_run("pannier solve hard --memory-limit 1M", 3,
               "Stopped by the memory limit, not proven optimal");
    expect_run("pannier solve hard --json --method dense", 3, "\"status\":\"memory_limit\"");
    expect_run("pannier solve hard --json --gap 0.001", 0, "\"status\":\"gap_limit\"");
    expect_run("pannier solve easy hard --json --memory-limit 1M | wc -l", 3, "2");
    expect_run("pannier solve missing hard easy --json --memory-limit 1M | wc -l", 1,
               "missing: No such file or directory\n2");
    expect_run("pannier frontier hard --memory-limit 1M --json | wc -c", 3,
               "not complete: memory_limit\n0");
}

Test(command, the_environment) {
    expect_run("PANNIER_KERNEL=abacus pannier solve easy", 1, "PANNIER_KERNEL");
    expect_run("OMP_NUM_THREADS=3 pannier solve hard --json --time-limit 1", 3, "\"threads\":3,");
    expect_run("OMP_THREAD_LIMIT=2 pannier solve hard --json --threads 5 --time-limit 1 "
               "2>errors; test ! -s errors",
               0, "\"threads\":2,");
#ifdef __x86_64__
    expect_run("PANNIER_KERNEL=sse2 pannier solve easy --json", 0, "\"kernel\":\"sse2\"");
#endif
#ifndef PN_SANITIZE
    expect_run("pannier solve - --json < easy", 0, "\"allocator\":\"jemalloc\"}");
#endif
}

Test(command, stats) {
    expect_run("pannier solve easy --stats", 0, "\n  reading  ");
    expect_run("pannier frontier easy --stats", 0, "100.0% of it serial; work over span 1.0.");
    expect_run("pannier solve easy --stats --json", 0, "\"stats\":{\"reading\":{\"runs\":1,");
    expect_run("pannier frontier easy --stats --json", 0, "}],\"seconds\":");
    expect_run("pannier solve easy --json | grep -c stats", 1, "0");
}

Test(command, the_table) {
    expect_run("pannier solve sheet.csv --capacity 5.25", 0,
               "  name            value  cost\n  =1+1              3.5     2\n  <b>&\\u001b[2J;    "
               "  4     3\n"
               "  total             7.5     5\n\nCapacity 5.25, unused 0.25.\nProven optimal");
}

Test(command, failed_output_is_an_error) {
    expect_run("pannier solve easy > /dev/full", 1, "No space left");
    expect_run("pannier --help > /dev/full", 1, "cannot write to standard output");
    expect_run("pannier solve $(yes easy | head -2000) | true", 1, "Broken pipe");
}

Test(command, the_frontier) {
    expect_run("pannier frontier easy --json", 0,
               "{\"points\":[{\"weight\":0,\"value\":0},{\"weight\":2,\"value\":3},{\"weight\":3,"
               "\"value\":4},{\"weight\":5,\"value\":7}]}\n");
    expect_run("pannier frontier easy --points 2", 0,
               "5      7             5            7       1.4\n");
    expect_run("sed 's/cost/a<b/' sheet.csv | pannier frontier - --weight 'a<b' --capacity 9 --svg "
               "f.svg && cat f.svg",
               0, ">Budget (a&lt;b)</text>");
}
