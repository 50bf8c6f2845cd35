/* Draws the sample, and scores the candidates for a modulus and for a near divisor. */
#include "structure/detection.h"

#include <math.h>

enum {
    SAMPLE = 48,
    LOOKS = 512,       /* items among which tied ones are sought */
    LEAST_SAMPLE = 10, /* different weights; fewer show a divisor by chance */
    SCATTER = 7919,    /* a prime above LOOKS, to visit them out of order */
    TRIPLES = 48,
    MOST_QUOTIENT = 200, /* of an item that a near divisor is sought from */
};

/* A weight's squared distance from the nearest multiple, in divisors. Beyond FAR the weight is a
 * stray, and counts as NEAR. A near divisor has a mean below NEAR, and strays for at most a quarter
 * of the weights. */
static const double NEAR = 0.06 * 0.06, FAR = 0.15 * 0.15;

/* A modulus must give this share of all pairs the same remainder, and score clearly above 1. */
static const double LEAST_AGREEMENT = 0.25, LEAST_SCORE = 1.1;

#define SORT_NAME(verb) verb##_numbers
#define SORT_TYPE int64_t
#define SORT_BEFORE(a, b) (*(a) < *(b))
#include "runtime/sort_template.h"

typedef struct sample {
    int64_t weights[SAMPLE]; /* ascending */
    size_t n;
} sample;

static void add_weight(sample *s, int64_t weight) {
    if (s->n < SAMPLE)
        s->weights[s->n++] = weight;
}

static void drop_repeats(sample *s) {
    size_t n = s->n;
    s->n = 0;
    for (size_t i = 0; i < n; i++)
        if (i == 0 || s->weights[i] != s->weights[i - 1])
            s->weights[s->n++] = s->weights[i];
}

/* Whether a quarter of the weights are close to the next lighter one. */
static bool is_clustered(const sample *s) {
    size_t close = 0;
    for (size_t i = 1; i < s->n; i++) {
        int64_t distance = s->weights[i] - s->weights[i - 1];
        close += distance <= s->weights[i] / pn_tuning.cluster_closeness;
    }
    return close >= s->n / 4;
}

/* A common divisor of the differences among three weights. */
static int64_t divisor_of_triple(const sample *s, size_t turn) {
    int64_t w[3];
    for (size_t i = 0; i < 3; i++)
        w[i] = s->weights[pn_mix(3 * turn + i + 1) % s->n];
    return w[0] == w[1] || w[0] == w[2] || w[1] == w[2]
               ? 1
               : pn_gcd((int64_t)pn_abs(w[0] - w[1]), (int64_t)pn_abs(w[0] - w[2]));
}

/* p^2 m, where p is the share of pairs of weights that agree modulo m. By chance alone p halves
 * when m doubles, so a needless factor lowers the score. A modulus of 1 scores 1. */
static double score_modulus(const sample *s, int64_t modulus) {
    int64_t rests[SAMPLE];
    size_t agreeing = 0;
    for (size_t i = 0; i < s->n; i++) {
        rests[i] = s->weights[i] % modulus;
        for (size_t j = 0; j < i; j++)
            agreeing += rests[j] == rests[i];
    }
    double chance = 2 * (double)agreeing / (double)(s->n * (s->n - 1));
    return chance < LEAST_AGREEMENT ? 0 : chance * chance * (double)modulus;
}

typedef struct nearest {
    int64_t divisor;
    double distance;
} nearest;

/* If the quotients have a common factor, the divisor times that is tried instead. */
static void try_near_divisor(const sample *s, int64_t divisor, nearest *best) {
    if (divisor < 2 || divisor / 2 >= s->weights[s->n * 3 / 4])
        return;
    double distance = 0;
    size_t strays = 0;
    int64_t common = 0; /* of the quotients */
    for (size_t i = 0; i < s->n; i++) {
        double share = (double)(s->weights[i] % divisor) / (double)divisor;
        share = fmin(share, 1 - share);
        distance += share * share > FAR ? 0 : share * share / (double)s->n;
        if ((strays += share * share > FAR) > s->n / 4)
            return;
        if (share * share <= FAR && common != 1)
            common = pn_gcd(pn_quotient(s->weights[i], divisor), common);
    }
    if (common > 1 && common <= INT64_MAX / divisor) {
        try_near_divisor(s, divisor * common, best);
        return;
    }
    distance += NEAR * (double)strays / (double)s->n;
    distance =
        distance < NEAR ? distance / log2((double)divisor) : NEAR; /* a small one is often chance */
    if (distance < best->distance || (distance == 0 && divisor > best->divisor))
        *best = (nearest){.divisor = divisor, .distance = distance};
}

/* Each weight that is near a multiple makes the divisor more precise for the next. */
static int64_t refine(const sample *s, size_t from, double divisor) {
    size_t strays = 0;
    for (size_t i = from; i < s->n && strays <= s->n / 8; i++) {
        double quotient = (double)s->weights[i] / divisor;
        double whole = (double)(int64_t)(fmin(quotient, 0x1p62) + 0.5);
        if ((quotient - whole) * (quotient - whole) > FAR)
            strays++;
        else
            divisor = (double)s->weights[i] / whole;
    }
    return strays <= s->n / 8 ? (int64_t)fmin(divisor + 0.5, 0x1p62) : 0;
}

/* Candidates are fractions of the modulus, the units that people count in, and fractions of a light
 * weight. */
static int64_t find_near_divisor(const sample *s, int64_t modulus) {
    nearest best = {.divisor = 0, .distance = NEAR};
    for (int64_t parts = 1; parts <= 10; parts++)
        if (modulus % parts == 0)
            try_near_divisor(s, modulus / parts, &best);
    for (int64_t base = 2; base <= 10; base += 8)
        for (int64_t unit = base; unit < s->weights[s->n - 1] / base; unit *= base)
            try_near_divisor(s, unit, &best);
    size_t light = s->n / 8;
    for (int64_t parts = 1; parts <= MOST_QUOTIENT && best.divisor == 0; parts++)
        try_near_divisor(s, refine(s, light, (double)s->weights[light] / (double)parts), &best);
    return best.divisor;
}

static int64_t find_modulus(const sample *s, size_t least_sample) {
    int64_t tried[TRIPLES];
    int64_t best = 0;
    double highest = LEAST_SCORE;
    for (size_t turn = 0; turn < TRIPLES && s->n >= least_sample; turn++) {
        int64_t modulus = tried[turn] = divisor_of_triple(s, turn);
        bool fresh = (double)modulus > highest;
        for (size_t i = 0; i < turn; i++)
            fresh &= tried[i] != modulus;
        double score = fresh ? score_modulus(s, modulus) : 0;
        best = score > highest ? modulus : best;
        highest = fmax(highest, score);
    }
    return best;
}

/* Subtracting the least weight keeps the differences, and leaves no weight negative. */
int64_t pn_find_modulus(const int64_t *weights, size_t n) {
    sample some = {.n = 0};
    for (size_t i = 0; i < pn_min_size(n, SAMPLE); i++)
        add_weight(&some, weights[(n > SAMPLE ? pn_mix(i) : i) % n]);
    insert_each_numbers(some.weights, some.n);
    drop_repeats(&some);
    for (size_t i = some.n; i-- > 0;)
        some.weights[i] -= some.weights[0];
    return find_modulus(&some, 3);
}

/* Weights that are far below a divisor are all near one of its multiples, which says nothing. */
int64_t pn_find_divisor(const int64_t *weights, size_t n) {
    sample some = {.n = 0};
    for (size_t i = 0; i < pn_min_size(n, SAMPLE); i++) {
        int64_t weight = pn_clamp(pn_abs(weights[(n > SAMPLE ? pn_mix(i) : i) % n]), 0, INT64_MAX);
        if (weight > 0)
            add_weight(&some, weight);
    }
    insert_each_numbers(some.weights, some.n);
    drop_repeats(&some);
    int64_t modulus = find_modulus(&some, 3);
    if (modulus > 0 || some.n < LEAST_SAMPLE)
        return modulus;
    int64_t divisor = find_near_divisor(&some, 0);
    return divisor / 2 < some.weights[some.n / 4] ? divisor : 0;
}

/* Items that cost nothing are the ones that fill a capacity, so their modulus matters most. */
pn_structure pn_find_structure(const pn_subproblem *sub, const pn_multipliers *multipliers,
                               int64_t break_weight) {
    sample all = {.n = 0};
    sample tied = {.n = 0};
    size_t pieces = 0;
    size_t looks = 0;
    int64_t heaviest = break_weight;
    for (size_t i = 0; i < pn_min_size(sub->n, LOOKS) && tied.n < SAMPLE; i++, looks++) {
        const pn_item *item = &sub->items[(sub->n > LOOKS ? pn_mix(i) : i * SCATTER) % sub->n];
        int64_t copies = pn_copies_in(sub, item);
        heaviest = pn_max(heaviest, item->weight);
        pieces += all.n < SAMPLE && copies > 1;
        add_weight(&all, item->weight / copies);
        if (pn_reduced_cost(multipliers, item) == 0)
            add_weight(&tied, item->weight / copies);
    }
    insert_each_numbers(all.weights, all.n);
    insert_each_numbers(tied.weights, tied.n);
    pn_structure found = {.clustered = is_clustered(&all),
                          .tied = tied.n > 1 && tied.n * sub->n >= pn_tuning.tied_items * looks,
                          .numerous = sub->n >= pn_tuning.numerous_items,
                          .in_pieces = pieces > 0};
    found.varied = heaviest / pn_tuning.varied_factor > all.weights[all.n / 4];
    size_t sampled = all.n;
    drop_repeats(&all);
    found.repeated = all.n <= sampled - sampled / 4;
    drop_repeats(&tied);
    int64_t modulus = find_modulus(&all, LEAST_SAMPLE);
    found.modulus = modulus == 0 && tied.n < all.n ? find_modulus(&tied, LEAST_SAMPLE) : modulus;
    found.near_divisor = all.n >= LEAST_SAMPLE ? find_near_divisor(&all, modulus) : 0;
    return found;
}
