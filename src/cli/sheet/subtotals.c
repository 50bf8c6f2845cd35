/* Finds the totals that show only in their numbers, under any label or none.
 *
 * A reading of the rows is a chain of blocks, each followed by its sum; a total may also be the sum
 * of the last few blocks. Small numbers add up by chance, so each total counts as evidence: the
 * bits that would have had to agree by chance, and more for a label that sets it apart. A dynamic
 * program over the places where a block can start finds the chain with the most evidence. It runs
 * down the rows, and then up them for totals that stand above their blocks.
 *
 * For example, in the rows (30, 12), (22, 9), (52, 21), (14, 7), (9, 4), (23, 11), the third is
 * worth log2 52 + log2 21 = 10 bits and the last 8. That chain covers every row, and is believed.
 */
#include "cli/sheet/subtotals.h"

#include "cli/text/failure.h"
#include "cli/text/numeral.h"

#include <math.h>

/* The bits of evidence that a chain needs to be believed: if it covers every row; if its values and
 * weights both add up over three rows or more; and in any case. */
static const double WHOLE_CHAIN = 10, PAIRED_CHAIN = 15, PART_CHAIN = 20;

/* The bits that are added for a label that suggests a total, and for a row that sums every item
 * above it. */
static const double LABEL = 20, GRAND_TOTAL = 10;
static const double MOST_FOR_A_NUMBER = 30, MOST_FOR_LENGTH = 3, COST_OF_ROUNDING = 3;

/* The trailing zeros that all the numbers share are no evidence in theory. But large round numbers
 * are seldom made-up examples, so they count for this share of their bits. */
static const double SHARE_OF_ROUNDNESS = 0.25;

enum {
    SUMMED = ROLE_WEIGHT + 1, /* the number of columns that are added up */
    OPEN_STARTS = 8,          /* The first start and the latest few are tried for each row. */
    NESTED_BLOCKS = 64,
    SAMPLED_ROWS = 1000,
    ROUNDED_UNITS = 1000 /* A total of fewer units must be exact. */
};

/* Where a block can start: at the first row, or after a total. */
typedef struct start {
    size_t step;            /* its position in the scan, which may run up the rows */
    double running[SUMMED]; /* the sums of all the rows before it, totals too */
    double items[SUMMED];   /* the sums of the rows that its chain takes for items */
    double evidence;
    size_t totals;
    size_t previous; /* the chain's previous start; 0 for the first start itself */
} start;

typedef struct scan {
    const totals *t;
    double unit[SUMMED], divisor[SUMMED]; /* each column's last decimal place, and its GCD */
    bool negative;                        /* Some sampled number is negative. */
    size_t from, to;                      /* the stretch of rows between two declared totals */
    bool upward;
    double before[SUMMED]; /* the sums of the items above that stretch */
    GArray *starts;
} scan;

static size_t row_at(const scan *s, size_t step) {
    return s->upward ? s->to - 1 - step : s->from + step;
}

static const start *start_at(const scan *s, size_t i) {
    return &g_array_index(s->starts, start, i);
}

static const number_column *numbers_of(const totals *t, int role) {
    return role == ROLE_VALUE ? &t->in->values : &t->in->weights;
}

/* Finds a column's unit and greatest common divisor from its first rows. Multiples of a large
 * divisor agree by chance more often than their size suggests. */
static void find_grain(scan *s, int role) {
    const number_column *numbers = numbers_of(s->t, role);
    int32_t finest = 0;
    for (size_t i = 0; i < MIN(column_length(numbers), SAMPLED_ROWS); i++) {
        finest = MIN(finest, MAX(column_at(numbers, i).exponent, -DBL_DIG));
        s->negative |= column_at(numbers, i).digits < 0;
    }
    s->unit[role] = pow(10, finest);
    double divisor = 0;
    for (size_t i = 0; i < MIN(column_length(numbers), SAMPLED_ROWS); i++) {
        double rest =
            fmin(round(fabs(numeral_to_double(column_at(numbers, i))) / s->unit[role]), 0x1p53);
        while (rest > 0) {
            double next = fmod(divisor, rest);
            divisor = rest;
            rest = next;
        }
    }
    s->divisor[role] = fmax(divisor, 1) * s->unit[role];
}

/* A row, as a possible total. */
typedef struct suspect {
    size_t step;
    double numbers[SUMMED];
    bool compared[SUMMED];
    double noise[SUMMED]; /* the rounding error of the sums up to here */
} suspect;

/* Returns the evidence that a row is the total of `rows` rows with these sums, or -1 if it is not.
 * Each column gives log2(|number| / divisor) bits, and two equal columns count once. */
static double agreement(const scan *s, const suspect *sum, const double sums[SUMMED], size_t rows) {
    double bits[SUMMED] = {0};
    double cost = 0;
    for (int role = 0; role < SUMMED; role++) {
        double size = fabs(sum->numbers[role]);
        double off = fabs(sum->numbers[role] - sums[role]) - sum->noise[role];
        bool rounded = rows > 1 && size >= ROUNDED_UNITS * s->unit[role];
        if (sum->compared[role] &&
            !(off <= (rounded ? s->unit[role] * (double)MIN(rows, 6) / 2 : 0)))
            return -1;
        cost += sum->compared[role] && off > 0 ? COST_OF_ROUNDING : 0;
    }
    double grains[SUMMED];
    for (int role = 0; role < SUMMED; role++) {
        grains[role] = sum->compared[role] ? fabs(sum->numbers[role]) / s->divisor[role] : 0;
        if (grains[role] > 0)
            bits[role] = fmin(log2(fmax(grains[role], 1)) +
                                  SHARE_OF_ROUNDNESS * log2(fmax(s->divisor[role], 1)),
                              MOST_FOR_A_NUMBER);
    }
    if (grains[0] == 0 && grains[1] == 0)
        return -1;
    bool alike = fabs(grains[0] - grains[1]) < 0.5;
    /* A sum of more rows is more evidence, unless negative numbers let it match by chance. */
    double length = s->negative ? -log2((double)rows) : fmin((double)rows - 2, MOST_FOR_LENGTH);
    double evidence = (alike ? fmax(bits[0], bits[1]) : bits[0] + bits[1]) + length - cost;
    return rows > 1 ? fmax(evidence, 0) : 0;
}

static bool is_named(const scan *s, size_t step) {
    return *instance_item_name(s->t->in, row_at(s, step));
}

/* Returns the evidence from a row's name: a word for a total, or no name after rows that have
 * one. */
static double label_evidence(const scan *s, size_t step, size_t rows) {
    if (has_word_for_total(instance_item_name(s->t->in, row_at(s, step))))
        return rows > 1 ? LABEL : LABEL / 2;
    if (step == 0 || is_named(s, step) || !is_named(s, step - 1))
        return 0;
    return rows == 1 ? LABEL / 2 : step > 1 && is_named(s, step - 2) ? LABEL : 0;
}

/* Returns the evidence that a row right after a total sums the last few blocks, or all items so
 * far. */
static double agreement_with_blocks(const scan *s, const suspect *sum, const start *last) {
    double sums[SUMMED];
    const start *first = last;
    for (size_t blocks = 1; first->totals > 0; blocks++) {
        first = start_at(s, blocks < NESTED_BLOCKS ? first->previous : 0);
        for (int role = 0; role < SUMMED; role++)
            sums[role] = last->items[role] - first->items[role];
        double evidence = agreement(s, sum, sums, MIN(blocks, 2));
        if (evidence >= 0)
            return evidence;
    }
    for (int role = 0; role < SUMMED; role++)
        sums[role] = s->before[role] + last->items[role];
    double evidence = s->upward ? -1 : agreement(s, sum, sums, 2);
    return evidence < 0 ? evidence : evidence + GRAND_TOTAL;
}

/* Adds the best chain that ends with this row for a total, if there is one. */
static void try_as_total(scan *s, const suspect *sum, const double running[SUMMED]) {
    start best = {.evidence = 0};
    size_t count = s->starts->len;
    size_t latest =
        count - MIN(count, OPEN_STARTS - 1); /* The loop skips from the first start to here. */
    for (size_t i = 0; i < count; i = MAX(i + 1, latest)) {
        const start *own = start_at(s, i);
        size_t length = sum->step - own->step;
        double sums[SUMMED] = {running[0] - own->running[0], running[1] - own->running[1]};
        double evidence =
            length > 0 ? agreement(s, sum, sums, length) : agreement_with_blocks(s, sum, own);
        if (evidence < 0)
            continue;
        evidence += own->evidence + label_evidence(s, sum->step, MAX(length, 1));
        if (evidence > best.evidence)
            best = (start){.step = sum->step + 1,
                           .running = {running[0] + sum->numbers[0], running[1] + sum->numbers[1]},
                           .items = {own->items[0] + sums[0], own->items[1] + sums[1]},
                           .evidence = evidence,
                           .totals = own->totals + 1,
                           .previous = i};
    }
    if (best.totals > 0)
        g_array_append_val(s->starts, best);
}

/* Whether no later row can be a total. With no negative numbers, the sums of the open blocks only
 * grow, and the latest block's is the least. A total differs from its sum by at most three units of
 * rounding and a little noise, so none is left once sum > 2 * largest + 3 * unit in each column. */
static bool has_outgrown_rows(const scan *s, const double running[SUMMED]) {
    const start *latest = start_at(s, s->starts->len - 1);
    for (int role = 0; role < SUMMED; role++)
        if (totals_add_up(s->t, role) &&
            !(running[role] - latest->running[role] > 2 * s->t->largest[role] + 3 * s->unit[role]))
            return false;
    return true;
}

static void run_scan(scan *s) {
    double running[SUMMED] = {0};
    double sizes[SUMMED] = {fabs(s->before[0]), fabs(s->before[1])};
    g_array_append_vals(g_array_set_size(s->starts, 0), &(start){0}, 1);
    for (size_t step = 0; step < s->to - s->from && !has_outgrown_rows(s, running); step++) {
        size_t i = row_at(s, step);
        suspect sum = {.step = step};
        for (int role = 0; role < SUMMED; role++) {
            sum.numbers[role] = numeral_to_double(column_at(numbers_of(s->t, role), i));
            sum.compared[role] =
                totals_add_up(s->t, role) &&
                !(s->t->traits->data[i] & (role == ROLE_VALUE ? ROW_NO_VALUE : ROW_NO_WEIGHT));
            sizes[role] += fabs(sum.numbers[role]);
            sum.noise[role] = 1e-14 * sizes[role];
        }
        try_as_total(s, &sum, running);
        for (int role = 0; role < SUMMED; role++)
            running[role] += sum.numbers[role];
    }
}

typedef enum belief { NO_CHAIN, DOUBTFUL, BELIEVED } belief;

/* Picks the best chain, and says how far to believe it. In a single column, one number that is the
 * sum of just two others needs more evidence. */
static belief weigh_chains(const scan *s, const start **chain) {
    const start *last = start_at(s, s->starts->len - 1);
    const start *best = start_at(s, 0);
    for (size_t i = 1; i < s->starts->len; i++)
        best = start_at(s, i)->evidence > best->evidence ? start_at(s, i) : best;
    bool whole = last->step == s->to - s->from && last->evidence >= best->evidence;
    *chain = whole ? last : best;
    double evidence = (*chain)->evidence;
    bool several = (*chain)->step - (*chain)->totals > 2; /* Its blocks have three items or more. */
    bool paired = totals_add_up(s->t, ROLE_VALUE) && totals_add_up(s->t, ROLE_WEIGHT);
    if (evidence >= PART_CHAIN || (evidence >= PAIRED_CHAIN && several && paired) ||
        (evidence >= WHOLE_CHAIN && whole && (several || paired)))
        return BELIEVED;
    bool likely = whole ? several || evidence >= WHOLE_CHAIN : several && evidence >= WHOLE_CHAIN;
    return likely && !s->t->declared ? DOUBTFUL : NO_CHAIN;
}

static int ascending(gconstpointer a, gconstpointer b) {
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

/* Appends the rows of the likeliest chain's totals to `found`. */
static belief scan_stretch(scan *s, GArray *found) {
    belief best = NO_CHAIN;
    unsigned before = found->len;
    for (int upward = 0; upward < 2 && best != BELIEVED; upward++) {
        const start *chain = NULL;
        s->upward = upward;
        run_scan(s);
        belief own = weigh_chains(s, &chain);
        if (own <= best)
            continue;
        best = own;
        for (g_array_set_size(found, before); chain->totals > 0;
             chain = start_at(s, chain->previous))
            g_array_append_vals(found, &(size_t){row_at(s, chain->step - 1)}, 1);
    }
    return best;
}

static belief scan_stretches(totals *t, GArray *found) {
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(start));
    scan s = {.t = t, .starts = starts};
    uint8_t *traits = t->traits->data;
    belief best = NO_CHAIN;
    find_grain(&s, ROLE_VALUE);
    find_grain(&s, ROLE_WEIGHT);
    for (size_t n = t->traits->len; s.from < n; s.from = s.to) {
        unsigned before = found->len;
        for (s.to = s.from + 1; s.to < n && !(traits[s.to - 1] & ROW_ENDS_BLOCK);)
            s.to++;
        belief own = traits[s.to - 1] & ROW_ENDS_SUM ? NO_CHAIN : scan_stretch(&s, found);
        best = MAX(best, own);
        for (unsigned k = before; k < found->len; k++)
            traits[g_array_index(found, size_t, k)] |=
                own == BELIEVED || t->rule == TOTALS_SKIP ? ROW_SUBTOTAL : 0;
        for (size_t i = s.from; i < s.to && s.to < n; i++)
            for (int role = 0; role < SUMMED && !(traits[i] & ROW_SUBTOTAL); role++)
                s.before[role] += numeral_to_double(column_at(numbers_of(t, role), i));
    }
    g_array_sort(found, ascending);
    return best;
}

/* With --totals skip the user has said that there are some, so a doubtful chain is believed too. */
bool subtotals_find(totals *t, GError **error) {
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    bool doubtful =
        t->rule != TOTALS_KEEP && scan_stretches(t, found) == DOUBTFUL && t->rule == TOTALS_ASK;
    for (unsigned k = 0; k < found->len; k++) {
        size_t i = g_array_index(found, size_t, k);
        if (t->traits->data[i] & ROW_EXCLUDED)
            continue;
        if (!doubtful && !totals_leave_out(t, instance_line(t->in, i), error))
            return false;
        if (doubtful && places->len <= LISTED_TOTALS)
            g_ptr_array_add(places, g_strdup(instance_place(t->in, instance_line(t->in, i)).text));
    }
    g_autofree char *list = list_in_words(places, LISTED_TOTALS);
    if (places->len > 0)
        instance_note(t->in,
                      "taken as items, though they equal the sums of others: %s; if they are "
                      "totals, say --totals skip",
                      list);
    return true;
}
