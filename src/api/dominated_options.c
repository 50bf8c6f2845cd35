/* Thins a few groups on trial. Then it sets a bit for each option that stays, and lists those. */
#include "api/dominated_options.h"

#include "runtime/stats.h"
#include "runtime/workspace.h"

enum {
    TRIAL_GROUPS = 8, /* at most, spread over the model, */
    TRIAL_ITEMS = 20, /* until it has seen this many options */
    PAYING_SHARE = 3, /* removing fewer than the items over this costs more than it saves */
    WINDOW = 16,      /* options, all pairs of which are compared */
    CROWDED = 12      /* a window that keeps more is closed, and the next one starts empty */
};

/* The caller's numbers. */
typedef struct columns {
    const int64_t *values, *weights;
    const uint32_t *positions; /* as in the map */
    int64_t reversal;          /* every bit if values are minimised, since ~v falls with v */
} columns;

static inline pn_state option_at(const columns *c, size_t item) {
    size_t position = c->positions ? c->positions[item] : item;
    return (pn_state){.weight = c->weights[position], .value = c->values[position] ^ c->reversal};
}

/* Vectors that every processor has. A window is two of them. */
enum { LANES = WINDOW / 2, LANE_BITS = 15 };
typedef int16_t lanes __attribute__((vector_size(LANES * sizeof(int16_t))));

typedef union leading_bits {
    int16_t each[WINDOW];
    lanes halves[2];
} leading_bits;

/* The bits of x, or of ~x if it is negative, in any of the options. */
static inline pn_state magnitudes_of(const pn_state *options, size_t n) {
    pn_state bits = {.weight = 0, .value = 0};
    for (size_t i = 0; i < n; i++) {
        bits.weight |= options[i].weight ^ (options[i].weight >> 63);
        bits.value |= options[i].value ^ (options[i].value >> 63);
    }
    return bits;
}

static inline int shift_to_fit_lanes(int64_t magnitudes) {
    return 64 - LANE_BITS - __builtin_clzll((uint64_t)magnitudes | 1 << (LANE_BITS - 1));
}

/* A bit for each option of a window unless another is clearly lighter and worth more. It compares
 * only the numbers' leading bits, which is sound, since  a >> s > b >> s  implies  a > b. */
static uint32_t undominated(const pn_state *options, size_t n) {
    pn_state magnitudes = magnitudes_of(options, n);
    int value_shift = shift_to_fit_lanes(magnitudes.value);
    int weight_shift = shift_to_fit_lanes(magnitudes.weight);
    leading_bits values = {.each = {0}};
    leading_bits weights = {.each = {0}};
    for (size_t i = 0; i < n; i++) {
        values.each[i] = (int16_t)(options[i].value >> value_shift);
        weights.each[i] = (int16_t)(options[i].weight >> weight_shift);
    }
    lanes dominated[2] = {{0}, {0}};
    for (size_t k = 0; k < n; k++)
        for (int half = 0; half < 2; half++)
            dominated[half] |=
                (values.each[k] > values.halves[half]) & (weights.each[k] < weights.halves[half]);
    const lanes bits = {1, 2, 4, 8, 16, 32, 64, 128};
    const lanes high_bits = {1 << 8,  1 << 9,  1 << 10, 1 << 11,
                             1 << 12, 1 << 13, 1 << 14, INT16_MIN};
    lanes both = (dominated[0] & bits) | (dominated[1] & high_bits);
    uint32_t mask = 0;
    for (int lane = 0; lane < LANES; lane++)
        mask |= (uint16_t)both[lane];
    return ~mask & ((UINT32_C(1) << n) - 1);
}

/* The same for n adjacent items. */
static inline uint32_t undominated_from(const columns *c, size_t first, size_t n) {
    pn_state options[WINDOW];
    for (size_t i = 0; i < n; i++)
        options[i] = option_at(c, first + i);
    return undominated(options, n);
}

static bool pays(size_t items, size_t kept) { return items - kept > items / PAYING_SHARE; }

static bool passes_trial(const columns *c, const pn_model *model) {
    if (!pays(model->n, model->groups))
        return false;
    size_t tried = 0;
    size_t kept = 0;
    for (size_t group = 0; group < model->groups && tried < TRIAL_ITEMS;
         group += model->groups / TRIAL_GROUPS + 1) {
        size_t n = pn_min_size(model->starts[group + 1] - model->starts[group], WINDOW);
        kept += (size_t)__builtin_popcount(undominated_from(c, model->starts[group], n));
        tried += n;
    }
    return pays(tried, kept);
}

/* Sets bits in ascending order. It writes a word at a time, since two blocks may share one. */
typedef struct marker {
    _Atomic uint32_t *words;
    size_t word;
    uint64_t bits; /* of that word and the next */
} marker;

static inline void move_marker(marker *m, size_t word) {
    for (; m->word < word && m->bits != 0; m->bits >>= 32)
        atomic_fetch_or_explicit(&m->words[m->word++], (uint32_t)m->bits, memory_order_relaxed);
    m->word = word;
}

/* For each bit i of the mask, marks item first + i. */
static inline void mark(marker *m, size_t first, uint32_t mask) {
    move_marker(m, first / 32);
    m->bits |= (uint64_t)mask << first % 32;
}

/* The option that is farthest towards the corner of light and valuable ones, on the scales of the
 * first few. Its score may wrap round, since any option will do. */
static inline pn_state find_corner(const columns *c, size_t from, size_t to) {
    pn_state first = option_at(c, from);
    pn_state spreads[WINDOW / 2];
    for (size_t i = 0; i < WINDOW / 2; i++) {
        pn_state other = option_at(c, to - 1 - i);
        spreads[i] = (pn_state){.weight = other.weight / 2 - first.weight / 2,
                                .value = other.value / 2 - first.value / 2};
    }
    pn_state spread = magnitudes_of(spreads, WINDOW / 2);
    int longer = pn_bit_length(spread.value) - pn_bit_length(spread.weight);
    uint64_t value_factor = UINT64_C(1) << pn_max(-longer, 0);
    uint64_t weight_factor = UINT64_C(1) << pn_max(longer, 0);
    size_t corner = from;
    int64_t best = INT64_MIN;
    for (size_t j = from; j < to; j++) {
        pn_state option = option_at(c, j);
        int64_t score = (int64_t)((uint64_t)option.value * value_factor -
                                  (uint64_t)option.weight * weight_factor);
        corner = score > best ? j : corner;
        best = pn_max(best, score);
    }
    return option_at(c, corner);
}

/* Moves the undominated items of a window to its front, and returns how many they are. */
static size_t thin_window(const columns *c, uint32_t *items, size_t n) {
    pn_state options[WINDOW];
    for (size_t i = 0; i < n; i++)
        options[i] = option_at(c, items[i]);
    uint32_t mask = undominated(options, n);
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) {
        items[kept] = items[i];
        kept += mask >> i & 1;
    }
    return kept;
}

/* Each of these marks the options that stay, and returns how many. */
static inline size_t thin_large_group(const columns *c, size_t from, size_t to, marker *m) {
    pn_state corner = find_corner(c, from, to);
    uint32_t items[WINDOW] = {0};
    size_t kept = 0;
    for (size_t j = from, n = 0; j < to;) {
        for (; j < to && n < WINDOW; j++) {
            pn_state option = option_at(c, items[n] = (uint32_t)j);
            n += (option.value >= corner.value) | (option.weight < corner.weight);
        }
        n = thin_window(c, items, n);
        if (n <= CROWDED && j < to)
            continue;
        for (size_t i = 0; i < n; i++)
            mark(m, items[i], 1);
        kept += n;
        n = 0;
    }
    return kept;
}

static inline size_t thin_group(const columns *c, size_t from, size_t to, marker *m) {
    if (to - from > WINDOW)
        return thin_large_group(c, from, to, m);
    uint32_t mask = to - from > 1 ? undominated_from(c, from, to - from) : 1;
    mark(m, from, mask);
    return (size_t)__builtin_popcount(mask);
}

typedef struct thinning {
    const uint32_t *starts;
    columns columns;
    _Atomic uint32_t *words; /* a bit for each item */
    uint32_t *sizes;         /* of each group, afterwards */
} thinning;

static void thin_block(void *context, pn_block block) {
    const thinning t = *(const thinning *)context;
    marker m = {.words = t.words, .word = 0, .bits = 0};
    for (size_t group = block.from; group < block.to; group++)
        t.sizes[group] = (uint32_t)thin_group(&t.columns, t.starts[group], t.starts[group + 1], &m);
    move_marker(&m, SIZE_MAX);
}

/* Unless the trial was misleading. False if memory runs out or the run halts. */
static bool keep_marked(pn_index_map *map, const thinning *t, size_t words) {
    pn_run *run = map->model.run;
    size_t kept = 0;
    for (size_t group = 0; group < map->model.groups; group++)
        kept += t->sizes[group];
    if (!pays(map->model.n, kept))
        return true;
    for (size_t group = 0; group < map->model.groups; group++)
        map->starts[group + 1] = map->starts[group] + t->sizes[group];
    pn_tally(run, PN_FIXED, map->model.n - kept);
    map->model.n = kept;
    if (!pn_make_positions(map))
        return false;
    const uint32_t *before = t->columns.positions;
    uint32_t *next = map->positions;
    for (size_t word = 0; word < words && !pn_stopped_at(run, word / 2); word += 2) {
        uint64_t bits = t->words[word] | (uint64_t)t->words[word + 1] << 32;
        for (; bits != 0; bits &= bits - 1) {
            size_t item = 32 * word + (size_t)__builtin_ctzll(bits);
            *next++ = before ? before[item] : (uint32_t)item;
        }
    }
    return !run->halted;
}

static bool thin_all(pn_index_map *map, const columns *c) {
    pn_run *run = map->model.run;
    size_t words = 2 * (map->model.n / 64 + 1);
    thinning t = {.starts = map->starts, .columns = *c};
    bool done = PN_NEW(run, t.words, words) && PN_NEW(run, t.sizes, map->model.groups) &&
                pn_clear(run, (void *)t.words, words * sizeof *t.words) &&
                pn_pass_groups(&map->model, thin_block, &t) && keep_marked(map, &t, words);
    pn_free(run, (void *)t.words, words, sizeof *t.words);
    PN_DELETE(run, t.sizes, map->model.groups);
    return done;
}

/* A floor may need the heavier option, a runner-up the worse one, and several copies or a
 * linear rule either. */
static bool allows_dominance(const pn_input *input) {
    return input->capacities == 1 && input->weights->has[PN_HIGH] && !input->weights->has[PN_LOW] &&
           input->rules.best == 1 && !input->counts && input->entries == 0;
}

bool pn_remove_dominated_options(pn_index_map *map) {
    const pn_input *input = map->input;
    columns c = {.values = input->value.column.whole,
                 .weights = input->weights->column.whole,
                 .positions = map->positions,
                 .reversal = input->value.sign < 0 ? -1 : 0};
    if (!pn_uses(PN_DOMINANCE) || !c.values || !c.weights || !allows_dominance(input) ||
        !passes_trial(&c, &map->model))
        return true;
    pn_technique outer = pn_enter(input->run, PN_DOMINANCE);
    bool done = thin_all(map, &c);
    pn_leave(input->run, outer);
    return done;
}
