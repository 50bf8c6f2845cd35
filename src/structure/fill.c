/* Lists the tied and the cheap items, and runs the rounds of fill.h on samples of them. */
#include "structure/fill.h"

#include "runtime/workspace.h"
#include "structure/local_search.h"
#include "structure/repair.h"

#include <math.h>

enum { MAGNITUDES = 64, MOST_CHEAP = 256, CHEAP_FOR_A_MOVE = 12 };

/* In place of a flag, until the first draft sets it. */
enum { TIED = 2 };

typedef struct filler {
    pn_attempt *attempt;
    const pn_subproblem *sub;
    pn_multipliers multipliers;
    pn_item *tied, *sample; /* with their copies for values; the first in descending magnitude */
    size_t n, n_cheap;      /* the tied ones are followed by those that cost little */
    pn_wide gap;            /* from the relaxed optimum down to the bound, scaled */
    pn_wide tolerance;      /* an item that costs at most this counts as tied */
    uint8_t *chosen;
    pn_wide room;      /* left by the other items, as the relaxation has them */
    int64_t held;      /* their number */
    int64_t shortfall; /* gap / y: what a selection at the bound may leave unused */
} filler;

static size_t magnitude(const pn_item *item) {
    return (size_t)__builtin_clzll((uint64_t)item->weight);
}

static pn_wide find_tolerance(const filler *f) {
    const pn_subproblem *sub = f->sub;
    double gap = (double)f->gap;
    size_t n = 0;
    for (uint32_t i = 0; i < sub->n && !pn_stopped_at(sub->run, i); i++) {
        pn_wide cost = pn_abs(pn_reduced_cost(&f->multipliers, &sub->items[i]));
        if (cost < f->gap)
            f->sample[n++] = (pn_item){.weight = pn_cost_as_weight((double)cost, gap), .id = i};
    }
    f->attempt->work += pn_tuning.sort_work * (double)sub->n;
    return (pn_wide)fmin(pn_tie_tolerance(sub->run, f->sample, n, gap), 0x1p126);
}

/* A counting sort by magnitude. False if there is nothing to fill, or the run halts. */
static bool list_tied(filler *f) {
    const pn_subproblem *sub = f->sub;
    size_t starts[MAGNITUDES + 1] = {0};
    f->room = sub->capacity;
    f->held = 0;
    f->n_cheap = 0;
    for (size_t i = 0; i < sub->n && !pn_stopped_at(sub->run, i); i++) {
        pn_wide cost = pn_reduced_cost(&f->multipliers, &sub->items[i]);
        cost = pn_abs(cost) <= f->tolerance ? 0 : cost;
        f->chosen[i] = cost > 0 ? 1 : cost == 0 ? TIED : 0;
        f->room -= cost > 0 ? sub->items[i].weight : 0;
        f->held += cost > 0;
        starts[magnitude(&sub->items[i]) + 1] += cost == 0;
    }
    for (size_t i = 0; i < MAGNITUDES; i++)
        starts[i + 1] += starts[i];
    f->n = starts[MAGNITUDES];
    for (uint32_t i = 0; i < sub->n && !sub->run->halted && !pn_stopped_at(sub->run, i); i++)
        if (f->chosen[i] != TIED && f->gap > 0 &&
            pn_abs(pn_reduced_cost(&f->multipliers, &sub->items[i])) <= f->gap / 2)
            f->tied[f->n + f->n_cheap++] =
                (pn_item){.weight = sub->items[i].weight, .value = sub->items[i].value, .id = i};
        else if (f->chosen[i] == TIED)
            f->tied[starts[magnitude(&sub->items[i])]++] =
                (pn_item){.weight = sub->items[i].weight,
                          .value = pn_copies_in(sub, &sub->items[i]),
                          .id = i};
    return !sub->run->halted && f->room >= 0 && f->n > 0;
}

/* About `most` taken items of each magnitude and as many others, sorted. */
static size_t take_sample(const filler *f, size_t most, uint64_t seed) {
    size_t counts[MAGNITUDES][2] = {0};
    uint64_t chances[MAGNITUDES][2];
    size_t n = 0;
    for (size_t i = 0; i < f->n && !f->sub->run->halted && !pn_stopped_at(f->sub->run, i); i++)
        counts[magnitude(&f->tied[i])][f->chosen[f->tied[i].id]]++;
    for (size_t i = 0; i < (size_t)2 * MAGNITUDES; i++)
        chances[i / 2][i % 2] = ((uint64_t)most << 32) / pn_max_size(counts[i / 2][i % 2], 1);
    for (size_t i = 0; i < f->n && !f->sub->run->halted && !pn_stopped_at(f->sub->run, i); i++) {
        const pn_item *item = &f->tied[i];
        f->sample[n] = *item;
        n += pn_mix(seed + item->id) >> 32 < chances[magnitude(item)][f->chosen[item->id]];
    }
    f->attempt->work += (double)n * log2((double)n + 1);
    return pn_sort_by_weight(f->sub->run, f->sample, n) ? n : 0;
}

/* The rounds take turns with the remainders: the short way round the divisor, not at all, and the
 * long way. */
static void draft_roughly(const filler *f, pn_draft *draft, unsigned round, uint64_t seed) {
    pn_diffuse(draft, seed);
    pn_side_totals totals = {.counting = f->multipliers.per_item != 0,
                             .more_items = f->multipliers.count - f->held,
                             .divisor = round % 4 == 1 ? 0 : f->attempt->structure.near_divisor,
                             .long_way = round % 4 == 2};
    for (size_t i = 0; i < f->n && totals.counting && !f->sub->run->halted; i++)
        totals.more_items -= f->chosen[f->tied[i].id];
    if (totals.counting || totals.divisor)
        f->attempt->work += 3 * (double)pn_local_search(draft, totals, seed);
}

/* Items that cost so little that half of them together would use up the gap. Taken at random,
 * with the lighter of two each time. Returns how many. */
static size_t pick_cheap(filler *f, pn_item *cheap, size_t most, size_t moves, uint64_t seed) {
    size_t n = 0;
    for (size_t i = 0; i < f->n_cheap && n < most; i++) {
        pn_item *rest = f->tied + f->n + i;
        pn_item *a = rest + pn_mix(seed + 2 * i) % (f->n_cheap - i);
        pn_item *b = rest + pn_mix(seed + 2 * i + 1) % (f->n_cheap - i);
        pn_swap_by_weight(rest, a->weight < b->weight ? a : b);
        if (pn_abs(pn_reduced_cost(&f->multipliers, rest)) <= f->gap / (pn_wide)(moves / 4 + 1))
            cheap[n++] = *rest;
    }
    return n;
}

/* One round, with moves of single items or with exchanges. False if memory runs out. */
static bool try_once(filler *f, unsigned round, bool singly) {
    uint64_t seed = pn_mix(2 * (round + ((uint64_t)f->attempt->turn << 32)) + singly + 1);
    size_t growth = round + 2 * f->attempt->turn;
    size_t moves = pn_tuning.first_moves + 2 * growth;
    pn_item cheap[MOST_CHEAP];
    size_t cheap_moves = singly ? moves / 2 : moves / 3 * (round % 2);
    pn_segment few = {
        .items = cheap,
        .n = pick_cheap(f, cheap,
                        pn_min_size(cheap_moves * (singly ? 1 : CHEAP_FOR_A_MOVE), MOST_CHEAP),
                        cheap_moves, seed)};
    pn_sort_by_weight(f->sub->run, cheap, few.n);
    cheap_moves = pn_min_size(cheap_moves, singly ? few.n : few.n / 3);
    for (const pn_item *item = f->tied + f->n; item < f->tied + f->n + f->n_cheap; item++)
        f->chosen[item->id] = pn_reduced_cost(&f->multipliers, item) > 0;
    pn_draft draft = {.run = f->sub->run,
                      .items = f->tied,
                      .n = f->n,
                      .chosen = f->chosen,
                      .room = f->room - f->shortfall};
    draft_roughly(f, &draft, round, seed);
    pn_segment all = {.items = f->sample,
                      .n =
                          take_sample(f, pn_tuning.sampled_moves << pn_min_size(growth, 20), seed)};
    moves = pn_min_size(pn_max_size(moves - cheap_moves, 1), f->n);
    return pn_repair(f->attempt, &(pn_repair_problem){.segments = &all,
                                                      .count = 1,
                                                      .chosen = f->chosen,
                                                      .room = draft.room + f->shortfall,
                                                      .moves = moves,
                                                      .singly = singly,
                                                      .seed = seed / 4 * 4 + round % 4,
                                                      .cheap = &few,
                                                      .cheap_moves = cheap_moves});
}

/* The value that is sought. Without ties, few items may be cheap enough for the bound itself. */
static int64_t aim_of(const pn_attempt *attempt) {
    int64_t bound = pn_free_bound(attempt->reducer);
    int64_t gap = bound - pn_needed(attempt->reducer->sub);
    return attempt->structure.tied ? bound : bound - gap / pn_tuning.aim_share;
}

/* True if a better selection has raised the aim, and there is work left. */
static bool fill_at(filler *f, const pn_relaxation *relaxed, int64_t aim) {
    pn_attempt *attempt = f->attempt;
    const pn_pool *pool = attempt->reducer->pool;
    f->gap = pn_gap(relaxed, aim);
    f->tolerance = attempt->structure.tied ? 0 : find_tolerance(f);
    if (!list_tied(f))
        return false;
    f->shortfall = pn_clamp(f->gap / f->multipliers.per_weight, 0, (int64_t)f->room);
    for (unsigned round = 0;
         pn_tuning.first_moves + 2 * (round + (size_t)2 * attempt->turn) + pn_tuning.spare_items <=
         pn_min_size(f->n + f->n_cheap, pn_tuning.most_moves);
         round++) {
        for (int singly = 0; singly < 2; singly++)
            if (!try_once(f, round, singly) || pn_is_proved(pool) ||
                !pn_spend(attempt, 3 * (double)f->n))
                return false;
        if (aim_of(attempt) > aim)
            return true;
    }
    return false;
}

static void fill(filler *f) {
    pn_relaxation relaxed;
    if (f->multipliers.per_weight == 0 || !pn_relax(f->sub, &f->multipliers, &relaxed))
        return;
    while (fill_at(f, &relaxed, aim_of(f->attempt))) {
    }
}

void pn_fill_exactly(pn_attempt *attempt) {
    const pn_subproblem *sub = attempt->reducer->sub;
    pn_run *run = sub->run;
    filler f = {
        .attempt = attempt, .sub = sub, .multipliers = pn_tightest_multipliers(attempt->reducer)};
    if (PN_NEW(run, f.tied, sub->n) && PN_NEW(run, f.sample, sub->n + 1) &&
        PN_NEW(run, f.chosen, sub->n))
        fill(&f);
    PN_DELETE(run, f.tied, sub->n);
    PN_DELETE(run, f.sample, sub->n + 1);
    PN_DELETE(run, f.chosen, sub->n);
}
