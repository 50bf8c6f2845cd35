/* Random sheets with stated rules, needs, conflicts and two columns of groups, against enumeration
 * that follows the manual's words and knows nothing of constraints. */
#include "cli/read/read.h"
#include "support/cases.h"
#include "support/shell.h"

#include <criterion/criterion.h>
#include <unistd.h>

TestSuite(sheet_rules, .init = shell_enter, .fini = shell_leave);

enum { ROWS = 6, LABELS = 3 /* The first is an empty cell. */, MOST_RULES = 2, NONE = -1 };

typedef struct drawn_row {
    int value, cost, count;
    int tenths;    /* the column that rules add up */
    int labels[2]; /* under "w", for where, and under "p", for per */
    int needs, conflicts;
    bool excluded;
} drawn_row;

typedef struct drawn_rule {
    measure_kind measure;
    int where; /* a label, or NONE */
    bool per, share;
    uint64_t flags;
    int min, max; /* in tenths */
} drawn_rule;

typedef struct drawn_sheet {
    drawn_row rows[ROWS];
    drawn_rule rules[MOST_RULES];
    int rule_count;
    bool grouped, one_per_group;
} drawn_sheet;

enum { CAPACITY = 14 };

static int pick(uint64_t *seed, int least, int most) { return (int)draw(seed, least, most); }

static int draw_other(uint64_t *seed, int own) {
    return pick(seed, 0, 7) ? NONE : (own + pick(seed, 1, ROWS - 1)) % ROWS;
}

static drawn_rule draw_rule(uint64_t *seed, const drawn_sheet *d) {
    drawn_rule r = {.measure = (measure_kind)pick(seed, 0, MEASURES - 1)};
    r.where = pick(seed, 0, 1) ? d->rows[pick(seed, 0, ROWS - 1)].labels[0] : NONE;
    r.per = pick(seed, 0, 1);
    r.share = r.measure != MEASURE_AVERAGE && (r.per || r.where != NONE) && pick(seed, 0, 1);
    r.flags = (uint64_t)pick(seed, 1, 3);
    r.min = r.share ? 125 * pick(seed, 0, 4) : pick(seed, -5, 15);
    r.max = r.min + (r.share ? 125 * pick(seed, 0, 4) : pick(seed, 0, 25));
    return r;
}

static drawn_sheet draw_sheet(uint64_t *seed) {
    drawn_sheet d = {.rule_count = pick(seed, 0, MOST_RULES)};
    d.grouped = pick(seed, 0, 2) == 0;
    d.one_per_group = d.grouped && pick(seed, 0, 1);
    for (int j = 0; j < ROWS; j++) {
        drawn_row *own = &d.rows[j];
        own->value = pick(seed, -2, 20);
        own->cost = pick(seed, 1, 5);
        own->count = pick(seed, 0, 3) ? 1 : pick(seed, 2, 3);
        own->tenths = pick(seed, -5, 30);
        own->labels[0] = pick(seed, 0, LABELS - 1);
        own->labels[1] = pick(seed, 0, LABELS - 1);
        own->needs = draw_other(seed, j);
        own->conflicts = draw_other(seed, j);
        own->excluded = pick(seed, 0, 15) == 0;
    }
    for (int k = 0; k < d.rule_count; k++)
        d.rules[k] = draw_rule(seed, &d);
    return d;
}

static const char *const LABEL_TEXTS[LABELS] = {"", "Red", "Sky Blue"};

static void write_sheet(const drawn_sheet *d) {
    static const char *const names[] = {"", "a", "b", "c", "d", "e", "f"};
    g_autoptr(GString) text = g_string_new("name,value,cost,count,x,w,p,after,not,out\n");
    for (int j = 0; j < ROWS; j++) {
        const drawn_row *r = &d->rows[j];
        g_string_append_printf(text, "%s,%d,%d,%d,%.1f,%s,%s,%s,%s,%d\n", names[j + 1], r->value,
                               r->cost, r->count, r->tenths / 10.0, LABEL_TEXTS[r->labels[0]],
                               LABEL_TEXTS[r->labels[1]], names[r->needs + 1],
                               names[r->conflicts + 1], r->excluded);
    }
    unlink("f"); /* Replacing a file would wait for the disk. */
    write_file("f", text->str);
}

static statement *state(const drawn_rule *r) {
    g_autoptr(GString) text = g_string_new(MEASURE_WORDS[r->measure]);
    const char *unit = r->share ? "%" : "";
    g_string_append(text, r->measure == MEASURE_COUNT ? "" : " x");
    if (r->where != NONE)
        g_string_append_printf(text, " where w is \"%s\"", LABEL_TEXTS[r->where]);
    g_string_append(text, r->per ? " per p" : "");
    if (r->flags == PANNIER_MAX)
        g_string_append_printf(text, " <= %.1f%s", r->max / 10.0, unit);
    else
        g_string_append_printf(text, " %s %.1f%s", r->flags == PANNIER_MIN ? ">=" : "between",
                               r->min / 10.0, unit);
    if (r->flags == (PANNIER_MIN | PANNIER_MAX))
        g_string_append_printf(text, " and %.1f%s", r->max / 10.0, unit);
    return statement_parse(text->str, NULL, 0);
}

/* `label` is NONE without per. */
static bool rule_holds(const drawn_sheet *d, const drawn_rule *rule, int label, const int *copies) {
    int part = 0;
    int whole = 0;
    int members = 0;
    bool label_exists = false;
    for (int j = 0; j < ROWS; j++) {
        const drawn_row *r = &d->rows[j];
        bool labelled = label == NONE || r->labels[1] == label;
        bool member = labelled && (rule->where == NONE || r->labels[0] == rule->where);
        int tenths = copies[j] * (rule->measure == MEASURE_COUNT ? 10 : r->tenths);
        label_exists |= labelled;
        part += member ? tenths : 0;
        members += member ? copies[j] : 0;
        whole += tenths;
    }
    int total = rule->share ? 1000 * part : part;
    int factor = rule->share ? whole : rule->measure == MEASURE_AVERAGE ? members : 1;
    return !label_exists || ((!(rule->flags & PANNIER_MIN) || total >= rule->min * factor) &&
                             (!(rule->flags & PANNIER_MAX) || total <= rule->max * factor));
}

static bool group_holds(const drawn_sheet *d, int column, int label, const int *copies) {
    int members = 0;
    int taken = 0;
    for (int j = 0; j < ROWS; j++) {
        members += d->rows[j].labels[column] == label;
        taken += d->rows[j].labels[column] == label && copies[j] > 0;
    }
    return taken <= 1 && (taken == 1 || members == 0 || !d->one_per_group);
}

static bool is_selection(const drawn_sheet *d, const int *copies) {
    int cost = 0;
    bool ok = true;
    for (int j = 0; j < ROWS; j++) {
        const drawn_row *r = &d->rows[j];
        cost += copies[j] * r->cost;
        ok &= !copies[j] || (!r->excluded && (r->needs == NONE || copies[r->needs]) &&
                             (r->conflicts == NONE || !copies[r->conflicts]));
    }
    for (int label = 1; label < LABELS; label++) {
        ok &= !d->grouped || (group_holds(d, 0, label, copies) && group_holds(d, 1, label, copies));
        for (const drawn_rule *r = d->rules; r < d->rules + d->rule_count; r++)
            ok &= rule_holds(d, r, r->per ? label : NONE, copies);
    }
    return ok && cost <= CAPACITY;
}

/* Returns INT_MIN if there is no selection. */
static int enumerate(const drawn_sheet *d) {
    int copies[ROWS] = {0};
    int best = INT_MIN;
    for (int j = 0; j < ROWS;) {
        int value = 0;
        for (int i = 0; i < ROWS; i++)
            value += copies[i] * d->rows[i].value;
        best = value > best && is_selection(d, copies) ? value : best;
        for (j = 0; j < ROWS && ++copies[j] > d->rows[j].count; j++)
            copies[j] = 0;
    }
    return best;
}

static int solve(const drawn_sheet *d) {
    g_autoptr(GPtrArray) statements = g_ptr_array_new_with_free_func(statement_free);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(instance_free);
    g_autoptr(GError) error = NULL;
    g_autofree char *capacity = g_strdup_printf("%d", CAPACITY);
    for (int k = 0; k < d->rule_count; k++)
        g_ptr_array_add(statements, state(&d->rules[k]));
    settings s = {.capacity = capacity,
                  .totals = TOTALS_KEEP,
                  .rules.flags = d->one_per_group ? PANNIER_ONE_PER_GROUP : 0,
                  .rule_arguments = {[RULE_GROUPS] = d->grouped ? (char *[]){"w", "p", NULL} : NULL,
                                     [RULE_NEEDS] = (char *[]){"after", NULL},
                                     [RULE_CONFLICTS] = (char *[]){"not", NULL},
                                     [RULE_EXCLUDED] = (char *[]){"out", NULL}},
                  .statements = statements};
    source from;
    write_sheet(d);
    cr_assert(source_read(&from, "f", &s, found, &error), "%s", error->message);
    source_close(&from);
    library_problem p;
    instance_to_problem(found->pdata[0], true, &p);
    pannier_result *r = pannier_solve(&p.problem, NULL);
    cr_assert(r->status == PANNIER_OPTIMAL || r->status == PANNIER_INFEASIBLE, "%s", r->message);
    int value = r->selection_count > 0 ? (int)r->value : INT_MIN;
    pannier_result_free(r);
    return value;
}

Test(sheet_rules, agree_with_enumeration) {
    uint64_t seed = 22;
    int feasible = 0;
    for (int round = 0; round < 1000; round++) {
        drawn_sheet d = draw_sheet(&seed);
        int best = enumerate(&d);
        cr_assert_eq(solve(&d), best, "round %d", round);
        feasible += best > 0;
    }
    cr_expect_gt(feasible, 500);
}
