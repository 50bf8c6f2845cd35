/* Chooses the sizes at which a column saturates, and accounts for what that cuts off. */
#include "api/saturation.h"

#include "runtime/pass.h"
#include "runtime/workspace.h"

#include <math.h>

enum {
    MAGNITUDE_WORDS = (20 - 2 * PN_LOWEST_PLACE) / 64 + 1,
    OUTLIER_BITS = 20, /* an outlier is 2 to this power times the total of all smaller numbers */
    FEW_ITEMS = 32,    /* among more, outliers are also a minority */
    LEAST_GAIN = 4,    /* the factor by which a new saturation must narrow the range of profits */
    GUESSED_COPIES = 1 << 20 /* stand for unlimited ones, in a proposal */
};

/* Saturation comes before the input is checked, so it must pass over what will be refused. */
static bool is_valid(const pn_column *column, size_t i) {
    return column->real      ? isfinite(column->real[i])
           : column->decimal ? pn_abs(column->decimal[i].exponent) <= PN_MOST_EXPONENT
                             : column->whole != NULL;
}

/* The condition of a loop over the items, which polls. */
static bool has_next(const pn_request *request, size_t i) {
    return i < request->problem.n && !pn_stopped_at(request->run, i);
}

/* Just above the capacity, where that limits each item's copies by itself; else infinite. */
static long double capacity_above(const pn_request *request) {
    const pannier_problem *problem = &request->problem;
    if (request->rules.flags & (PANNIER_NO_CAPACITY | PANNIER_ALLOW_NEGATIVE))
        return INFINITY;
    return ((long double)problem->capacity + problem->real_capacity +
            pn_number_size(problem->decimal_capacity, 10)) *
           (1 + 0x1p-40L);
}

int64_t *pn_list_most_copies(const pn_request *request) {
    const pannier_problem *problem = &request->problem;
    const pannier_rules *rules = &request->rules;
    long double room = capacity_above(request);
    int64_t *most = NULL;
    if ((!rules->excluded && rules->excluded_count > 0) || !PN_NEW(request->run, most, problem->n))
        return NULL;
    bool valid = true;
    for (size_t i = 0; valid && has_next(request, i); i++) {
        if (!(valid = is_valid(&request->values, i) && is_valid(&request->weights, i)))
            break;
        long double weight = pn_size_at(&request->weights, i);
        most[i] = problem->counts ? problem->counts[i] : 1;
        if (rules->flags & PANNIER_MAX_ITEMS)
            most[i] = pn_min(most[i], rules->max_items);
        if (weight > 0 && room >= 0 && room / weight < (long double)most[i])
            most[i] = (int64_t)(room / weight);
    }
    valid &= !request->run->halted;
    for (size_t k = 0; k < rules->excluded_count && valid; k++)
        if ((valid = rules->excluded[k] < problem->n))
            most[rules->excluded[k]] = 0;
    if (!valid)
        PN_DELETE(request->run, most, problem->n);
    return valid ? most : NULL;
}

pn_profit_range pn_find_profit_range(const pn_request *request, const int64_t *most) {
    pn_profit_range range = {0};
    for (size_t i = 0; has_next(request, i); i++) {
        long double profit = pn_sense(request) * pn_size_at(&request->values, i);
        if (profit != 0 && most[i] > 0)
            *(profit < 0 ? &range.least : &range.greatest) +=
                profit * (most[i] == PANNIER_UNLIMITED ? INFINITY : (long double)most[i]);
    }
    return range;
}

static long double power_of(const pn_column *column, int32_t exponent) {
    return pn_number_size((pn_number){.digits = 1, .exponent = exponent}, pn_radix_of(column));
}

/* Saturates the numbers of one sign at the first power of the radix above a positive size. */
static void saturate_at(pn_column *column, int sign, long double size) {
    long double exponent = floorl(log2l(size) / log2l(pn_radix_of(column))) + 1;
    int32_t *own = &column->saturation[sign < 0];
    if (!column->saturated)
        column->saturation[0] = column->saturation[1] = INT32_MAX;
    column->saturated = true;
    if (fabsl(exponent) < PN_MOST_EXPONENT)
        *own = (int32_t)pn_min(*own, (int64_t)exponent);
}

/* A cutoff is a limit on the caller's own values, which lowered profits might fail to reach. */
static bool may_lower_profits(const pn_request *request) {
    return !(request->rules.flags & PANNIER_CUTOFF);
}

/* Of a column's numbers, apart from 0. */
typedef struct magnitudes {
    pn_run *run;
    const pn_column *column;
    int32_t finest; /* exponent */
    int32_t least, greatest;
    uint64_t present[MAGNITUDE_WORDS]; /* a bit for each, from PN_LOWEST_PLACE */
} magnitudes;

static void note_block_magnitudes(void *context, pn_block block) {
    magnitudes *all = context;
    const pn_column column = *all->column;
    magnitudes own = {.finest = INT32_MAX, .least = INT32_MAX, .greatest = INT32_MIN};
    for (size_t i = block.from; i < block.to; i++) {
        pn_number number = pn_given_number(&column, i);
        if (number.digits == 0 || !is_valid(&column, i))
            continue;
        int32_t magnitude = pn_magnitude(number, pn_radix_of(&column));
        uint32_t bit = (uint32_t)(magnitude - PN_LOWEST_PLACE);
        own.finest = (int32_t)pn_min(own.finest, number.exponent);
        own.least = (int32_t)pn_min(own.least, magnitude);
        own.greatest = (int32_t)pn_max(own.greatest, magnitude);
        own.present[bit / 64] |= UINT64_C(1) << bit % 64;
    }
    pn_lock(all->run);
    all->finest = (int32_t)pn_min(all->finest, own.finest);
    all->least = (int32_t)pn_min(all->least, own.least);
    all->greatest = (int32_t)pn_max(all->greatest, own.greatest);
    for (size_t k = 0; k < MAGNITUDE_WORDS; k++)
        all->present[k] |= own.present[k];
    pn_unlock(all->run);
}

/* log2 of the radix, rounded up. */
static double bits_per_place(const pn_column *column) { return column->real ? 1 : 3.33; }

/* Lists the magnitudes. False unless the column may need more than 62 bits to be exact. */
static bool may_be_rounded(const pn_request *request, const pn_column *column, magnitudes *found) {
    size_t n = request->problem.n;
    if ((!column->real && !column->decimal) || n > INT32_MAX)
        return false;
    *found = (magnitudes){.run = request->run,
                          .column = column,
                          .finest = INT32_MAX,
                          .least = INT32_MAX,
                          .greatest = INT32_MIN};
    return pn_pass(request->run, n, note_block_magnitudes, found) &&
           found->least <= found->greatest &&
           (found->greatest - found->finest) * bits_per_place(column) + pn_bit_length(n) > 62;
}

/* Whether OUTLIER_BITS of magnitudes in a row are missing. Ordinary data have no such jump, which
 * saves them the search for outliers. */
static bool has_jump(const magnitudes *found) {
    for (int32_t magnitude = found->least, last = found->least; magnitude <= found->greatest;
         magnitude++) {
        uint32_t bit = (uint32_t)(magnitude - PN_LOWEST_PLACE);
        if ((magnitude - last) * bits_per_place(found->column) > OUTLIER_BITS)
            return true;
        last = found->present[bit / 64] >> bit % 64 & 1 ? magnitude : last;
    }
    return false;
}

/* The items whose values have one magnitude. */
typedef struct magnitude_class {
    size_t items;
    long double copies;
} magnitude_class;

static long double guessed_copies(int64_t most) {
    return (long double)(most == PANNIER_UNLIMITED ? GUESSED_COPIES : most);
}

/* Looks upward from the middling values for the first that dwarfs the total of the smaller ones.
 * Returns at least that total, or 0 if there is no such value. */
static long double total_below_outliers(const pn_request *request, const int64_t *most,
                                        const magnitudes *found) {
    size_t count = (size_t)(found->greatest - found->least) + 1;
    magnitude_class *classes = NULL;
    size_t items = 0;
    if (!PN_NEW(request->run, classes, count))
        return 0;
    memset(classes, 0, count * sizeof *classes);
    for (size_t i = 0; has_next(request, i); i++) {
        pn_number number = pn_given_number(&request->values, i);
        if (number.digits == 0 || most[i] <= 0)
            continue;
        magnitude_class *own =
            &classes[pn_magnitude(number, pn_radix_of(&request->values)) - found->least];
        *own = (magnitude_class){.items = own->items + 1,
                                 .copies = own->copies + guessed_copies(most[i])};
        items++;
    }
    long double total = 0;
    size_t below = 0;
    for (size_t k = 0; k < count; below += classes[k++].items) {
        int32_t magnitude = found->least + (int32_t)k;
        if (classes[k].items == 0)
            continue;
        if (below > 0 && (2 * below >= items || items <= FEW_ITEMS) &&
            power_of(&request->values, magnitude - 1) >= ldexpl(total, OUTLIER_BITS))
            break;
        total += classes[k].copies * power_of(&request->values, magnitude);
    }
    PN_DELETE(request->run, classes, count);
    return below < items ? total : 0;
}

/* A penalty still outweighs all the ordinary values and any cutoff, and a bonus all those values
 * and all the penalties. */
static void saturate_values(pn_request *request, const int64_t *most, long double ordinary) {
    int sense = pn_sense(request);
    long double with_penalties = ordinary;
    const pannier_number *cutoff = &request->rules.cutoff;
    saturate_at(&request->values, -sense,
                2 * (ordinary + fabsl(cutoff->real + pn_number_size(cutoff->decimal, 10))));
    for (size_t i = 0; has_next(request, i); i++)
        if (sense * pn_size_at(&request->values, i) < -ordinary && most[i] > 0)
            with_penalties += fabsl(pn_size_at(&request->values, i)) * guessed_copies(most[i]);
    if (may_lower_profits(request))
        saturate_at(&request->values, sense, 2 * with_penalties);
}

/* A weight beyond the floor meets it alone, so this changes no selection's feasibility. */
static void saturate_weights(pn_request *request) {
    const uint64_t covering = PANNIER_NO_CAPACITY | PANNIER_MIN_WEIGHT;
    const pannier_number *given = &request->rules.min_weight;
    magnitudes found;
    if ((request->rules.flags & (covering | PANNIER_ALLOW_NEGATIVE)) != covering ||
        !may_be_rounded(request, &request->weights, &found))
        return;
    long double floor = given->real + pn_number_size(given->decimal, 10);
    if (floor > 0 && power_of(&request->weights, found.greatest) >= ldexpl(floor, OUTLIER_BITS))
        saturate_at(&request->weights, 1, 2 * floor);
}

void pn_saturate_outliers(pn_request *request) {
    magnitudes found;
    int64_t *most = may_be_rounded(request, &request->values, &found) && has_jump(&found)
                        ? pn_list_most_copies(request)
                        : NULL;
    long double ordinary = most ? total_below_outliers(request, most, &found) : 0;
    if (most && ordinary > 0)
        saturate_values(request, most, ordinary);
    PN_DELETE(request->run, most, request->problem.n);
    saturate_weights(request);
}

typedef struct size_range {
    long double least, greatest;
} size_range;

/* The sizes of the largest and the smallest nonzero value that some selection may take. */
static size_range find_sizes(const pn_request *request, const int64_t *most) {
    size_range sizes = {.least = INFINITY};
    for (size_t i = 0; has_next(request, i); i++) {
        long double size = most[i] > 0 ? fabsl(pn_size_at(&request->values, i)) : 0;
        sizes.least = size > 0 ? fminl(sizes.least, size) : sizes.least;
        sizes.greatest = fmaxl(sizes.greatest, size);
    }
    return sizes;
}

/* With profits that total between N and P, an item j is in no wanted selection if
 *     p[j] + P < wanted.least   or   p[j] + N > wanted.greatest.
 * Each is cut off at twice that distance, which keeps it so. */
bool pn_saturate_around(pn_request *request, const int64_t *most, pn_profit_range wanted) {
    size_range before = find_sizes(request, most);
    long double down = pn_find_profit_range(request, most).greatest - wanted.least;
    saturate_at(&request->values, -pn_sense(request), fmaxl(2 * down, before.least / 2));
    long double up = wanted.greatest - pn_find_profit_range(request, most).least;
    if (may_lower_profits(request))
        saturate_at(&request->values, pn_sense(request), fmaxl(2 * up, before.least / 2));
    return find_sizes(request, most).greatest * LEAST_GAIN < before.greatest &&
           !request->run->halted;
}

/* Whether a selection within the bound could take an item whose profit saturates at `high`:
 *     high + the sum of the negative saturated profits p'[j] copies[j] <= bound. */
static bool leaves_room(const pn_request *request, const int64_t *most, pn_number high,
                        const pn_exact_sum *bound) {
    pn_exact_sum room;
    pn_exact_begin(&room, bound->radix);
    pn_exact_merge(&room, bound, 1);
    pn_exact_add(&room, high, -1);
    for (size_t i = 0; i < request->problem.n; i++) {
        pn_number value = pn_column_number(&request->values, i);
        if (value.digits != 0 && (value.digits < 0) == (pn_sense(request) > 0))
            pn_exact_add(&room, value, -pn_sense(request) * most[i]);
    }
    return pn_exact_sign(&room) >= 0;
}

void pn_add_excess(const pn_request *request, const int64_t *most, pn_exact_sum *bound) {
    int sense = pn_sense(request);
    pn_number high = {.digits = 1, .exponent = request->values.saturation[sense < 0]};
    if (!request->values.saturated || high.exponent == INT32_MAX ||
        !leaves_room(request, most, high, bound))
        return;
    for (size_t i = 0; i < request->problem.n; i++) {
        pn_number value = pn_given_number(&request->values, i);
        if ((value.digits > 0) == (sense > 0) && pn_saturates(&request->values, value)) {
            pn_exact_add(bound, value, sense * most[i]);
            pn_exact_add(bound, high, -most[i]);
        }
    }
}
