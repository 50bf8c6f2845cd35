/* Prints the table of constraints. Of a long series of them, it shows only a few that bind. */
#include "cli/write/print.h"
#include "cli/write/rule_totals.h"
#include "cli/write/table.h"

#include <stdio.h>

enum { LONGEST_SERIES = 60, LISTED_OF_A_LONG_SERIES = 20, WIDEST_RULE = 72 };

static void put_limit(table *t, bool given, pannier_decimal limit) {
    if (given)
        put_number(t, limit.digits, limit.exponent);
    else
        put_title(t, "");
}

static void put_rule(table *t, const rule_cursor *rule) {
    total_text total;
    put_words(t, rule->name);
    put_title(t, rule_cursor_total(rule, &total));
    put_limit(t, rule->flags & PANNIER_MIN, rule->min);
    put_limit(t, rule->flags & PANNIER_MAX, rule->max);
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
    if (listed < length && t->printing)
        printf("  ... and %zu more constraints, of which %zu bind%s; --json lists all\n",
               length - listed, unlisted_binding, unlisted_binding == 1 ? "s" : "");
}

static void rule_rows(table *t, const answer *a) {
    t->widest_cell = WIDEST_RULE;
    put_words(t, "rule");
    put_title(t, "total");
    put_title(t, "min");
    put_title(t, "max");
    end_row(t);
    rule_cursor rule = rule_cursor_begin(a);
    put_series(t, &rule, a->in->linear.constraints->len);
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
