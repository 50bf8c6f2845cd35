#include "cli/answer.h"

#include "cli/failure.h"
#include "cli/numeral.h"

#include <stdio.h>
#include <string.h>

enum { COLUMNS = 5, WIDEST = 48 };

/* Rows are made twice, once to measure and once to print, so that a long table needs no memory. */
typedef struct table {
    bool printing;
    bool named; /* the first column is text, and goes on the left */
    size_t widths[COLUMNS];
} table;

static size_t width_of(const char *text) {
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        width += c < 128 ? 1 : g_unichar_iszerowidth(c) ? 0 : 1 + (size_t)g_unichar_iswide(c);
    }
    return width;
}

/* A NULL cell leaves its column out. */
static void put_row(table *t, const char *const cells[COLUMNS]) {
    for (size_t i = 0; i < COLUMNS; i++) {
        size_t width = cells[i] ? MIN(width_of(cells[i]), WIDEST) : 0;
        t->widths[i] = MAX(t->widths[i], width);
        int padding = (int)(t->widths[i] - width);
        if (t->printing && cells[i] && i == 0 && t->named)
            printf("  %s%*s", cells[i], padding, "");
        else if (t->printing && cells[i])
            printf("  %*s%s", padding, "", cells[i]);
    }
    if (t->printing)
        putchar('\n');
}

static void print_table(const answer *a, bool named, void (*put_rows)(table *t, const answer *a)) {
    table t = {.named = named};
    put_rows(&t, a);
    t.printing = true;
    put_rows(&t, a);
}

/* A product that does not fit is shown to 18 digits. */
static char *times(char text[NUMERAL_BYTES], pannier_decimal number, int64_t copies) {
    __extension__ __int128 product = (__int128)number.digits * copies;
    for (; product > INT64_MAX; product /= 10)
        number.exponent++;
    return numeral_write(text, (int64_t)product, number.exponent);
}

static void selection_rows(table *t, const answer *a) {
    const pannier_result *r = a->result;
    const instance *in = a->in;
    g_autofree char *name_title = printable(in->names->len ? in->titles[ROLE_NAME] : "item");
    g_autofree char *value_title = printable(in->titles[ROLE_VALUE]);
    g_autofree char *weight_title = printable(in->titles[ROLE_WEIGHT]);
    char count[NUMERAL_BYTES];
    char value[NUMERAL_BYTES];
    char weight[NUMERAL_BYTES];
    put_row(t, (const char *[COLUMNS]){name_title, r->counts ? "copies" : NULL, value_title,
                                       weight_title});
    for (size_t i = 0; i < r->item_count && !ferror(stdout); i++) {
        size_t item = r->items[i];
        int64_t copies = answer_copies(a, i);
        const char *given = instance_item_name(in, item);
        g_autofree char *name = *given ? printable(given)
                                : in->sheet.delimiter
                                    ? g_strdup_printf("line %u", instance_line(in, item))
                                    : g_strdup_printf("%zu", item);
        put_row(t, (const char *[COLUMNS]){name, r->counts ? numeral_write(count, copies, 0) : NULL,
                                           times(value, instance_value(in, item), copies),
                                           times(weight, instance_weight(in, item), copies)});
    }
    put_row(t, (const char *[COLUMNS]){"total", r->counts ? "" : NULL,
                                       numeral_write(value, r->value, r->value_unit.exponent),
                                       numeral_write(weight, r->weight, r->weight_unit.exponent)});
}

/* The capacity may have finer or coarser digits than the weights. */
static char *unused(char text[NUMERAL_BYTES], pannier_decimal capacity, pannier_decimal weight) {
    pannier_decimal *coarse = capacity.exponent > weight.exponent ? &capacity : &weight;
    pannier_decimal *fine = coarse == &capacity ? &weight : &capacity;
    for (; coarse->exponent > fine->exponent && coarse->digits <= INT64_MAX / 10;
         coarse->exponent--)
        coarse->digits *= 10;
    for (; coarse->exponent > fine->exponent; fine->exponent++)
        fine->digits /= 10;
    return numeral_write(text, capacity.digits - weight.digits, capacity.exponent);
}

static void print_rounding(const char *what, pannier_unit unit) {
    char text[NUMERAL_BYTES];
    if (unit.rounded)
        printf("The %s have too many digits to be exact, and were rounded up to multiples of %s.\n",
               what, numeral_write(text, 1, unit.exponent));
}

void print_selection_table(const answer *a) {
    static const char *const verdicts[] = {[PANNIER_GAP_LIMIT] = "Within the gap",
                                           [PANNIER_TIME_LIMIT] = "Stopped by the time limit",
                                           [PANNIER_MEMORY_LIMIT] = "Stopped by the memory limit",
                                           [PANNIER_INTERRUPTED] = "Interrupted"};
    const pannier_result *r = a->result;
    g_autofree char *name = printable(a->name);
    char first[NUMERAL_BYTES];
    char second[NUMERAL_BYTES];
    printf("%s: %zu of %u items chosen\n\n", name, r->item_count, a->in->values->len);
    print_table(a, true, selection_rows);
    printf(
        "\nCapacity %s, unused %s.\n",
        numeral_write(first, a->in->capacity.digits, a->in->capacity.exponent),
        unused(second, a->in->capacity, (pannier_decimal){r->weight, r->weight_unit.exponent, 0}));
    print_rounding("values", r->value_unit);
    print_rounding("weights", r->weight_unit);
    numeral_write(first, r->bound, r->value_unit.exponent);
    bool rounding = r->status == PANNIER_GAP_LIMIT && r->weight_unit.rounded;
    if (r->status == PANNIER_OPTIMAL)
        printf("Proven optimal: no selection is worth more than %s.\n", first);
    else
        printf("%s, not proven optimal: no selection is worth more than %s (gap %.2g%%).\n",
               rounding ? "Within the gap or the rounding" : verdicts[r->status], first,
               100 * (double)(r->bound - r->value) / (double)r->bound);
}

static void frontier_rows(table *t, const answer *a) {
    const pannier_result *r = a->result;
    g_autofree char *weight = printable(a->in->titles[ROLE_WEIGHT]);
    g_autofree char *value = printable(a->in->titles[ROLE_VALUE]);
    g_autofree char *more_weight = g_strconcat("extra ", weight, NULL);
    g_autofree char *more_value = g_strconcat("extra ", value, NULL);
    put_row(t, (const char *[COLUMNS]){weight, value, more_weight, more_value, "per unit"});
    for (size_t i = 0; i < r->point_count && !ferror(stdout); i++) {
        char cells[COLUMNS][NUMERAL_BYTES];
        pannier_point point = r->points[i];
        numeral_write(cells[0], point.weight, r->weight_unit.exponent);
        numeral_write(cells[1], point.value, r->value_unit.exponent);
        if (i == 0) {
            put_row(t, (const char *[COLUMNS]){cells[0], cells[1]});
            continue;
        }
        pannier_decimal run = {point.weight - r->points[i - 1].weight, r->weight_unit.exponent, 0};
        pannier_decimal rise = {point.value - r->points[i - 1].value, r->value_unit.exponent, 0};
        (void)snprintf(cells[4], NUMERAL_BYTES, "%.4Lg", numeral_size(rise) / numeral_size(run));
        put_row(t, (const char *[COLUMNS]){
                       cells[0], cells[1], numeral_write(cells[2], run.digits, run.exponent),
                       numeral_write(cells[3], rise.digits, rise.exponent), cells[4]});
    }
}

void print_frontier_table(const answer *a) {
    g_autofree char *name = printable(a->name);
    printf("%s: the best value at each budget\n\n", name);
    print_table(a, false, frontier_rows);
    print_rounding("values", a->result->value_unit);
    print_rounding("weights", a->result->weight_unit);
}
