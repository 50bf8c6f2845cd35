/* Recognises the totals rows that declare themselves by a label or a formula, and keeps the running
 * sums that subtotals.c needs. */
#include "cli/sheet/totals.h"

#include "cli/sheet/titles.h"
#include "cli/text/failure.h"
#include "cli/text/labels.h"
#include "cli/text/numeral.h"

#include <math.h>

totals totals_begin(const settings *s, instance *in) {
    return (totals){.rule = s->totals,
                    .in = in,
                    .percent = s->percent == PERCENT_OF_WEIGHT,
                    .traits = g_byte_array_new(),
                    .places = g_ptr_array_new_with_free_func(g_free)};
}

void totals_end(totals *t) {
    g_byte_array_unref(t->traits);
    g_ptr_array_unref(t->places);
}

bool totals_add_up(const totals *t, int role) {
    return role == ROLE_VALUE ? !t->in->valueless && !t->percent : !t->in->weightless;
}

bool has_word_for_total(const char *text) {
    static GRegex *words;
    if (!words)
        words = g_regex_new(
            "tota+l|summe\\b|gesamt|ergebnis|\\b(sum|sums|suma|summa|somme|somma|soma|som|alles|"
            "all|overall|razem|ogółem|celkem|spolu|toplam|yhteensä|összesen|i "
            "alt|ukupno|jumlah|tổng)\\b|"
            "итог|всего|разом|σύνολο|合计|小计|总计|汇总|合計|小計|總計|総計|集計|합계|소계|총계|"
            "المجموع|الإجمالي|סה\"כ|कुल|รวม",
            G_REGEX_CASELESS, 0, NULL);
    return g_regex_match(words, text, 0, NULL);
}

static bool matches_totals_label(slice cell) {
    static const char *const labels[] = {"total",     "totals",      "subtotal", "sub-total",
                                         "sub total", "grand total", "sum",      "summe",
                                         "gesamt",    "totaal",      "totale",   NULL};
    if (g_ascii_strncasecmp(cell.at, "total for ", strlen("total for ")) == 0)
        return true;
    for (const char *const *label = labels; *label && cell.length <= 16;
         label++) /* Three letters rule out most names. */
        if (g_ascii_strncasecmp(cell.at, *label, 3) == 0)
            return title_is_one_of(cell.at, labels);
    return false;
}

/* Most cells are ruled out by their first letter. */
static inline bool is_totals_label(slice cell) {
    int first = cell.length < 3 ? 0 : cell.at[0] | ('a' - 'A');
    return (first == 't' || first == 's' || first == 'g') && matches_totals_label(cell);
}

static bool sums_its_column(const row *r, size_t column_number) {
    return r->forms && column_number < r->count && r->forms[column_number].sums & SUMS_DOWN;
}

bool totals_are_declared(const totals *t, const row *r) {
    const size_t *columns = t->in->sheet.columns;
    if (t->rule == TOTALS_KEEP)
        return false;
    if (sums_its_column(r, columns[ROLE_VALUE]) || sums_its_column(r, columns[ROLE_WEIGHT]))
        return true;
    slice name = row_cell(r, columns[ROLE_NAME]);
    for (size_t i = 0; i < MIN(columns[ROLE_VALUE], columns[ROLE_WEIGHT]) && i < r->count; i++)
        if (is_totals_label(r->cells[i]) &&
            (cell_is_placeholder(name) || has_word_for_total(name.at)))
            return true; /* Beside an ordinary name, Total may be a vendor. */
    return is_totals_label(name);
}

/* Compares within 0.05%, since an export rounds each number and its totals may be a little off. */
static inline bool is_close(pannier_decimal number, double total) {
    return total != 0 && isfinite(total) &&
           fabs(numeral_to_double(number) - total) <= 5e-4 * fabs(total);
}

/* "North Total" is a subtotal only if it equals the sums above it: "Total rewrite" may be a
 * project. */
bool totals_are_summed(const totals *t, const row *r, pannier_decimal value, pannier_decimal weight,
                       uint8_t traits) {
    bool weighed = totals_add_up(t, ROLE_WEIGHT) && !(traits & ROW_NO_WEIGHT);
    bool valued = totals_add_up(t, ROLE_VALUE) && !(traits & ROW_NO_VALUE);
    bool summed = t->rule != TOTALS_KEEP && (weighed || valued) &&
                  (!weighed || is_close(weight, t->run[ROLE_WEIGHT])) &&
                  (!valued || is_close(value, t->run[ROLE_VALUE]));
    for (size_t i = 0; i < r->count && summed; i++)
        if (has_word_for_total(r->cells[i].at))
            return true;
    return false;
}

static inline void add_number(totals *t, int role, pannier_decimal number) {
    double size = numeral_to_double(number);
    t->run[role] += size;
    t->largest[role] = number.digits < 0 ? INFINITY : MAX(t->largest[role], size);
}

void totals_add_row(totals *t, const instance_item *item, uint8_t traits) {
    add_number(t, ROLE_VALUE, item->value);
    add_number(t, ROLE_WEIGHT, item->weight);
    g_byte_array_append(t->traits, &traits, 1);
}

void totals_end_block(totals *t, pannier_decimal sum) {
    bool summed = is_close(sum, t->run[t->in->weightless ? ROLE_VALUE : ROLE_WEIGHT]);
    if (t->traits->len > 0)
        t->traits->data[t->traits->len - 1] |= ROW_ENDS_BLOCK | (summed ? ROW_ENDS_SUM : 0);
    t->run[ROLE_VALUE] = t->run[ROLE_WEIGHT] = 0;
    t->declared = true;
}

bool totals_leave_out(totals *t, unsigned line, GError **error) {
    if (t->places->len <= LISTED_TOTALS)
        g_ptr_array_add(t->places, g_strdup(instance_place(t->in, line).text));
    return t->rule == TOTALS_SKIP ||
           fail_at(error, line,
                   "this looks like a totals row; say --totals skip to leave it out, or --totals "
                   "keep if it is an item");
}

void totals_note_left_out(const totals *t) {
    g_autofree char *list = list_in_words(t->places, LISTED_TOTALS);
    if (t->places->len > 0)
        instance_note(t->in, "left out as totals: %s", list);
}
