/* Takes the differences between a frontier's points, in their totals and in their items. */
#include "cli/write/frontier_points.h"

#include <stdio.h>

/* Computes a - b, to the 18 digits that a decimal holds. */
static pannier_decimal difference(pannier_decimal a, pannier_decimal b) {
    total_text text;
    pannier_decimal exact = {.exponent = a.exponent};
    if (a.exponent == b.exponent && !__builtin_sub_overflow(a.digits, b.digits, &exact.digits))
        return exact;
    pannier_decimal_total((pannier_decimal[]){a, b}, (int64_t[]){1, -1}, 2, text.text);
    pannier_decimal_parse(text.text, strlen(text.text), &a);
    return a;
}

frontier_step frontier_step_to(const answer *a, size_t point) {
    assert(point > 0);
    frontier_point from = answer_point(a, point - 1);
    frontier_point to = answer_point(a, point);
    frontier_step step = {.weight = difference(to.weight, from.weight),
                          .value = difference(to.value, from.value)};
    (void)snprintf(step.rate, sizeof step.rate, "%.4Lg",
                   numeral_to_long_double(step.value) / numeral_to_long_double(step.weight));
    return step;
}

char *selection_beyond(const answer *a, const pannier_selection *taken,
                       const pannier_selection *other, size_t most) {
    GString *text = g_string_new(NULL);
    size_t count = 0;
    for (size_t k = 0, j = 0; k < taken->item_count; k++) {
        size_t item = taken->items[k];
        while (other && j < other->item_count && other->items[j] < item)
            j++;
        bool shared = other && j < other->item_count && other->items[j] == item;
        int64_t copies = selection_copies(taken, k) - (shared ? selection_copies(other, j) : 0);
        item_label room;
        if (copies <= 0 || count++ >= most)
            continue;
        g_string_append(text, count > 1 ? "; " : "");
        if (selection_copies(taken, k) > 1)
            g_string_append_printf(text, "%" G_GINT64_FORMAT " of ", copies);
        const char *name = answer_item_name(a, item, &room);
        g_string_append_len(text, name,
                            (gssize)strnlen(name, most < SIZE_MAX ? sizeof room : G_MAXINT));
    }
    if (count > most)
        g_string_append_printf(text, "; and %zu more", count - most);
    return g_string_free(text, false);
}
