/* baselines table|hirschberg|scaled|branch FILE...: the textbook solvers, in scalar 64-bit code, as
 * peers. `scaled` estimates hirschberg's time from a second or two of its sweeps at full width: its
 * time per cell does not depend on the data. */
#include "branch_and_bound.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int64_t *new_rows(size_t rows, int64_t capacity) {
    int64_t *cells = calloc(rows * ((size_t)capacity + 1), sizeof *cells);
    if (!cells) {
        (void)fputs("out of memory\n", stderr);
        exit(1);
    }
    return cells;
}

static void next_row(const int64_t *restrict before, int64_t *restrict after, item next,
                     int64_t capacity) {
    int64_t light = next.weight <= capacity ? next.weight : capacity + 1;
    memcpy(after, before, (size_t)light * sizeof *after);
    for (int64_t c = light; c <= capacity; c++) {
        int64_t taken = before[c - next.weight] + next.value;
        after[c] = taken > before[c] ? taken : before[c];
    }
}

static int64_t table(const item *items, size_t n, int64_t capacity) {
    size_t width = (size_t)capacity + 1;
    int64_t *cells = new_rows(n + 1, capacity);
    for (size_t i = 0; i < n; i++)
        next_row(cells + i * width, cells + (i + 1) * width, items[i], capacity);
    int64_t value = 0;
    for (size_t i = n, room = (size_t)capacity; i-- > 0;) {
        if (cells[(i + 1) * width + room] != cells[i * width + room]) {
            value += items[i].value;
            room -= (size_t)items[i].weight;
        }
    }
    free(cells);
    return value;
}

static int64_t *last_row(const item *items, size_t n, int64_t capacity) {
    int64_t *rows[2] = {new_rows(1, capacity), new_rows(1, capacity)};
    for (size_t i = 0; i < n; i++)
        next_row(rows[i % 2], rows[1 - i % 2], items[i], capacity);
    free(rows[1 - n % 2]);
    return rows[n % 2];
}

static int64_t hirschberg(const item *items, size_t n, int64_t capacity) {
    if (n < 2)
        return n == 1 && items->weight <= capacity ? items->value : 0;
    int64_t *left = last_row(items, n / 2, capacity);
    int64_t *right = last_row(items + n / 2, n - n / 2, capacity);
    int64_t split = 0;
    for (int64_t c = 1; c <= capacity; c++)
        if (left[c] + right[capacity - c] > left[split] + right[capacity - split])
            split = c;
    free(left);
    free(right);
    return hirschberg(items, n / 2, split) + hirschberg(items + n / 2, n - n / 2, capacity - split);
}

/* The recursion updates 2 n W cells in all. Pages are touched before the clock starts. */
static double scaled_seconds(const item *items, size_t n, int64_t capacity) {
    size_t sample = 1 + 1500000000 / ((size_t)capacity + 1000000);
    int64_t *rows[2] = {new_rows(1, capacity), new_rows(1, capacity)};
    double start = 0;
    for (size_t i = 0; i < sample + 2; i++) {
        start = i == 2 ? now() : start;
        next_row(rows[i % 2], rows[1 - i % 2], items[i % n], capacity);
    }
    double seconds = (now() - start) * 2 * (double)n / (double)sample;
    (void)fprintf(stderr, "%" PRId64 "\n", rows[0][capacity]); /* keeps the work alive */
    free(rows[0]);
    free(rows[1]);
    return seconds;
}

static int64_t read_number(FILE *file) {
    char word[32];
    if (!file || fscanf(file, "%31s", word) != 1) {
        (void)fputs("usage: baselines table|hirschberg|scaled|branch PLAIN_FILE...\n", stderr);
        exit(2);
    }
    return strtoll(word, NULL, 10);
}

static void solve_file(const char *method, const char *path) {
    FILE *file = fopen(path, "r");
    size_t n = (size_t)read_number(file);
    int64_t capacity = read_number(file);
    item *items = (item *)new_rows(2, (int64_t)n);
    for (size_t i = 0; i < n; i++) {
        items[i].value = read_number(file);
        items[i].weight = read_number(file);
    }
    (void)fclose(file);
    if (strcmp(method, "scaled") == 0 && n > 0) {
        printf("{\"value\": null, \"seconds\": %.9f}\n", scaled_seconds(items, n, capacity));
    } else {
        double start = now();
        int64_t value =
            strcmp(method, "branch") == 0
                ? branch_and_bound(items, n, capacity)
                : (strcmp(method, "table") == 0 ? table : hirschberg)(items, n, capacity);
        printf("{\"value\": %" PRId64 ", \"seconds\": %.9f}\n", value, now() - start);
    }
    free(items);
}

int main(int argc, char **argv) {
    for (int i = 2; i < argc; i++)
        solve_file(argv[1], argv[i]);
    return argc < 3;
}
