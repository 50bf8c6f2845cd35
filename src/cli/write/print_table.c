/* Prints an answer for people: the tables of items, runners-up or points, and the verdict. */
#include "cli/text/failure.h"
#include "cli/text/numeral.h"
#include "cli/write/frontier_points.h"
#include "cli/write/print.h"
#include "cli/write/table.h"
#include "cli/write/wording.h"

#include <stdio.h>
#include <unistd.h>

__extension__ typedef __int128 wide;

enum { LONGEST_ON_TERMINAL = 1000, SUMMARY_ROWS = 20 };

static bool is_set(const answer *a, uint64_t flag) { return a->in->rules.flags & flag; }

/* Makes a decimal of 128-bit digits, and drops those that do not fit 64 bits. */
static pannier_decimal narrowed(wide digits, int32_t exponent) {
    for (; digits > INT64_MAX || digits < INT64_MIN; digits /= 10)
        exponent++;
    return (pannier_decimal){.digits = (int64_t)digits, .exponent = exponent};
}

static void put_product(table *t, pannier_decimal number, int64_t copies) {
    number = narrowed((wide)number.digits * copies, number.exponent);
    put_number(t, number.digits, number.exponent);
}

static bool shows_values(const instance *in) { return !in->valueless && !in->filling; }

static size_t weight_columns(const instance *in) { return in->weightless ? 0 : 1 + in->more_count; }

static void selection_rows(table *t, const answer *a) {
    const pannier_result *r = a->result;
    const instance *in = a->in;
    put_words(t, in->names.length ? in->titles[ROLE_NAME] : "item");
    if (in->groups)
        put_words(t, in->group_title);
    if (r->counts)
        put_title(t, "copies");
    if (shows_values(in))
        put_title(t, in->titles[ROLE_VALUE]);
    for (size_t rank = 0; rank < weight_columns(in); rank++)
        put_title(t, instance_weight_title(in, rank));
    end_row(t);
    pannier_change taken;
    item_label room;
    size_t left =
        r->item_count > LONGEST_ON_TERMINAL && isatty(STDOUT_FILENO) ? SUMMARY_ROWS : SIZE_MAX;
    for (selection_cursor c = answer_selection(a, 0);
         left > 0 && selection_next(&c, &taken) && !ferror_unlocked(stdout); end_row(t), left--) {
        put_words(t, answer_item_name(a, taken.item, &room));
        if (in->groups)
            put_words(t, groups_label_of_item(in->groups, taken.item));
        if (r->counts)
            put_number(t, taken.count, 0);
        if (shows_values(in))
            put_product(t, instance_value(in, taken.item), taken.count);
        for (size_t rank = 0; rank < weight_columns(in); rank++)
            put_product(t, instance_weight_in(in, rank, taken.item), taken.count);
    }
    if (left == 0 && t->printing)
        printf("  ... and %zu more; to list all, use --output or send this to a file\n",
               r->item_count - SUMMARY_ROWS);
    total_text total;
    put_words(t, "total");
    for (int blanks = !!in->groups + !!r->counts; blanks > 0; blanks--)
        put_title(t, "");
    if (shows_values(in))
        put_title(t, answer_value(a, 0, &total));
    for (size_t rank = 0; rank < weight_columns(in); rank++)
        put_title(t, answer_use(a, rank, &total));
    end_row(t);
}

static void runner_up_rows(table *t, const answer *a) {
    const pannier_result *r = a->result;
    put_title(t, "rank");
    put_title(t, a->in->titles[ROLE_VALUE]);
    bool weighed = !a->in->weightless && !a->in->filling;
    if (weighed)
        put_title(t, a->in->titles[ROLE_WEIGHT]);
    put_words(t, "how it differs from the best");
    end_row(t);
    for (size_t rank = 1; rank < r->selection_count && !ferror(stdout); rank++, end_row(t)) {
        const pannier_other *other = r->others[rank - 1];
        g_autofree char *changes = describe_runner_up(a, other);
        put_number(t, (int64_t)rank + 1, 0);
        total_text total;
        put_title(t, answer_value(a, rank, &total));
        if (weighed)
            put_title(t, answer_weight(a, rank, &total));
        put_words(t, changes);
    }
}

static void use_rows(table *t, const answer *a) {
    const instance *in = a->in;
    put_words(t, "");
    put_title(t, "capacity");
    put_title(t, "used");
    put_title(t, "unused");
    end_row(t);
    for (size_t rank = !in->has_capacity; rank < a->result->use_count; rank++, end_row(t)) {
        pannier_decimal capacity = instance_capacity(in, rank);
        total_text total;
        put_words(t, instance_weight_title(in, rank));
        put_number(t, capacity.digits, capacity.exponent);
        put_title(t, answer_use(a, rank, &total));
        put_title(t, answer_unused(a, rank, &total));
        if (a->result->uses[rank].binding)
            put_words(t, "binds");
    }
}

static void print_limits(const answer *a) {
    const instance *in = a->in;
    char limit[NUMERAL_BYTES];
    total_text rest;
    numeral_write(limit, in->capacity.digits, in->capacity.exponent);
    if (in->more_count > 0) {
        print_table(a, use_rows);
        putchar('\n');
    }
    print_rules_table(a);
    if (is_set(a, PANNIER_EXACT))
        printf("The total is exactly %s.\n", limit);
    else if (in->has_capacity && in->more_count == 0)
        printf("Capacity %s, unused %s.\n", limit, answer_unused(a, 0, &rest));
    if (is_set(a, PANNIER_MIN_WEIGHT))
        printf("Least weight %s, exceeded by %s.\n",
               numeral_write(limit, in->rules.min_weight.digits, in->rules.min_weight.exponent),
               answer_above_floor(a, &rest));
}

static void print_rounding(const answer *a) {
    char text[NUMERAL_BYTES];
    for (int weights = 0; weights < 2; weights++) {
        pannier_unit unit = weights ? a->result->weight_unit : a->result->value_unit;
        bool harmless = !weights && a->result->status == PANNIER_OPTIMAL && answer_attains_bound(a);
        if (unit.rounded && !harmless && !a->result->fine_points)
            printf("The %s span too many digits to be exact, so the search rounded each by at most "
                   "%s.\n",
                   weights ? "weights" : "values", numeral_write(text, 1, unit.exponent));
    }
}

static void print_verdict(const answer *a) {
    const pannier_result *r = a->result;
    g_autofree char *verdict = describe_verdict(a);
    puts(verdict);
    if (r->status == PANNIER_OPTIMAL && r->selection_count < (size_t)a->in->rules.best)
        printf("No other selection obeys the rules%s.\n",
               a->in->rules.differ_by > 0 ? " and differs enough" : "");
    else if (a->tie == TIE_NONE)
        printf("No other match is as good.\n");
    if (a->tie == TIE_FOUND)
        printf("Another match is as good%s.\n",
               r->selection_count > 1 ? "" : "; --best lists them");
    else if (a->tie == TIE_UNKNOWN)
        printf("Whether another match is as good is not known; --best 2 tells.\n");
}

static void print_reading(const answer *a) {
    g_autofree char *safe = printable(a->in->reading);
    g_autofree char *unused = a->in->unused ? printable(a->in->unused) : NULL;
    printf("Read as %s.\n", safe);
    if (unused)
        printf("Not used: %s.\n", unused);
    putchar('\n');
}

void print_selection_table(const answer *a) {
    const pannier_result *r = a->result;
    g_autofree char *name = printable(a->name);
    if (r->status == PANNIER_INFEASIBLE) {
        g_autofree char *cause = answer_cause(a);
        g_autofree char *safe = printable(cause);
        printf("%s: no selection obeys the rules\n", name);
        print_reading(a);
        printf("Proven infeasible: %s.\n", safe);
        print_clash(a);
        return;
    }
    if (r->selection_count == 0) {
        printf("%s: no selection was found\n", name);
        print_reading(a);
    } else {
        printf("%s: %zu of %zu items chosen\n", name, r->item_count, instance_size(a->in));
        print_reading(a);
        print_table(a, selection_rows);
        putchar('\n');
        if (r->selection_count > 1) {
            print_table(a, runner_up_rows);
            putchar('\n');
        }
        print_limits(a);
    }
    print_rounding(a);
    print_verdict(a);
    print_explanation(a);
}

static void put_step(table *t, const answer *a, size_t point) {
    if (point == 0) {
        for (int blanks = 3; blanks > 0; blanks--)
            put_title(t, "");
        return;
    }
    frontier_step step = frontier_step_to(a, point);
    put_number(t, step.weight.digits, step.weight.exponent);
    put_number(t, step.value.digits, step.value.exponent);
    put_title(t, step.rate);
}

static void point_rows(table *t, const answer *a) {
    const pannier_result *r = a->result;
    const char *const *titles = a->in->titles;
    g_autofree char *more_weight = g_strconcat("extra ", titles[ROLE_WEIGHT], NULL);
    g_autofree char *more_value = g_strconcat("extra ", titles[ROLE_VALUE], NULL);
    const char *const header[] = {titles[ROLE_WEIGHT], titles[ROLE_VALUE], more_weight, more_value,
                                  "per unit"};
    for (size_t i = 0; i < G_N_ELEMENTS(header); i++)
        put_title(t, header[i]);
    if (r->point_selections)
        put_words(t, "selection");
    end_row(t);
    size_t named = isatty(STDOUT_FILENO) ? SUMMARY_ROWS : SIZE_MAX;
    for (size_t i = 0; i < r->point_count && !ferror(stdout); i++, end_row(t)) {
        frontier_point point = answer_point(a, i);
        put_number(t, point.weight.digits, point.weight.exponent);
        put_number(t, point.value.digits, point.value.exponent);
        put_step(t, a, i);
        if (r->point_selections && t->printing) {
            g_autofree char *names = selection_beyond(a, &r->point_selections[i], NULL, named);
            put_words(t, *names ? names : "(nothing)");
        }
    }
}

void print_frontier_table(const answer *a) {
    g_autofree char *name = printable(a->name);
    printf("%s: the %s value at each budget\n", name,
           is_set(a, PANNIER_MINIMIZE) ? "least" : "best");
    print_reading(a);
    print_table(a, point_rows);
    print_rounding(a);
    if (a->result->status == PANNIER_GAP_LIMIT)
        printf("Within the rounding, not proven optimal: the numbers span too many digits.\n");
    else if (a->result->fine_points)
        printf(
            "The numbers span too many digits to be exact; each point is right to 12 of them.\n");
}
