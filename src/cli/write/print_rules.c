/* Prints the table of constraints, and the rules that clash. Of a long series it shows only a few.
 */
#include "cli/text/failure.h"
#include "cli/write/print.h"
#include "cli/write/rule_names.h"
#include "cli/write/rule_totals.h"
#include "cli/write/table.h"

#include <stdio.h>

enum { LONGEST_SERIES = 60, LISTED_OF_A_LONG_SERIES = 20, WIDEST_RULE = 72, RATIO_DIGITS = 4 };

/* The number is NULL for an empty cell. */
static void put_amount(table *t, const rule_cursor *rule, const char *number) {
    bool percent = number && rule->quota && rule->quota->percent;
    g_autofree char *text = g_strconcat(number ? number : "", percent ? "%" : "", NULL);
    put_title(t, text);
}

static void put_limit(table *t, const rule_cursor *rule, uint64_t flag, pannier_decimal limit) {
    char text[NUMERAL_BYTES];
    put_amount(t, rule,
               rule->flags & flag ? numeral_write(text, limit.digits, limit.exponent) : NULL);
}

static void put_rule(table *t, const rule_cursor *rule) {
    total_text room;
    const char *total = rule_cursor_total(rule, RATIO_DIGITS, &room);
    put_words(t, rule->quota ? rule->quota->subject : rule->name);
    if (total)
        put_amount(t, rule, total);
    else
        put_title(t, "none");
    put_limit(t, rule, PANNIER_MIN, rule->min);
    put_limit(t, rule, PANNIER_MAX, rule->max);
    if (rule->binding)
        put_words(t, "binds");
    end_row(t);
}

static void put_series(table *t, rule_cursor *rule, size_t length) {
    size_t listed = 0;
    size_t unlisted_binding = 0;
    for (size_t k = 0; k < length && rule_cursor_next(rule); k++) {
        if (length <= LONGEST_SERIES || (rule->binding && listed < LISTED_OF_A_LONG_SERIES)) {
            put_rule(t, rule);
            listed++;
        } else {
            unlisted_binding += rule->binding;
        }
    }
    if (listed == length || !t->printing)
        return;
    g_autofree char *stated = rule->quota ? printable(rule->quota->statement->text) : NULL;
    printf("  %s%zu%s %s%s, of which %zu bind%s; --json lists all\n", listed > 0 ? "... and " : "",
           length - listed, listed > 0 ? " more" : "", stated ? "for " : "constraints",
           stated ? stated : "", unlisted_binding, unlisted_binding == 1 ? "s" : "");
}

static void rule_rows(table *t, const answer *a) {
    t->widest_cell = WIDEST_RULE;
    put_words(t, "rule");
    put_title(t, "total");
    put_title(t, "min");
    put_title(t, "max");
    end_row(t);
    rule_cursor rule = rule_cursor_begin(a);
    for (size_t length; (length = rule_cursor_series(&rule)) > 0 && !ferror(stdout);)
        put_series(t, &rule, length);
    rule_cursor_end(&rule);
}

void print_rules_table(const answer *a) {
    const linear_rules *rules = &a->in->linear;
    unsigned needs = rules->needs->len;
    unsigned conflicts = rules->conflicts->len;
    if (rules->constraints->len > 0) {
        print_table(a, rule_rows);
        putchar('\n');
    }
    if (needs > 0)
        printf("%u need%s met.\n", needs, needs == 1 ? " is" : "s are");
    if (conflicts > 0)
        printf("%u conflict%s avoided.\n", conflicts, conflicts == 1 ? " is" : "s are");
}

static const char *clash_heading(const answer *a) {
    if (a->clash.rules->len == 1)
        return "This rule cannot hold";
    return a->clash.minimal ? "These rules cannot hold together, though any fewer of them can"
                            : "These rules cannot hold together; the search was cut short, so the "
                              "set may not be minimal";
}

void print_clash(const answer *a) {
    const GArray *rules = a->clash.rules;
    if (!rules || rules->len == 0)
        return;
    unsigned listed = rules->len <= LONGEST_SERIES ? rules->len : LISTED_OF_A_LONG_SERIES;
    printf("\n%s:\n", clash_heading(a));
    for (unsigned k = 0; k < listed; k++) {
        g_autofree char *words = rule_table_name(a, g_array_index(rules, pannier_rule, k));
        g_autofree char *safe = printable(words);
        printf("  %s\n", safe);
    }
    if (listed < rules->len)
        printf("  ... and %u more; --json lists all\n", rules->len - listed);
}
