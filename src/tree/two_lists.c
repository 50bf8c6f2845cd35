/* Divides the variables between the lists, chooses their keys, and joins them.
 *
 * The join goes through its segments in order, since each offer narrows the window for the rest.
 * Most segments offer nothing, so tasks scout those ahead on copies of the join. One that a scout
 * has got through is passed over, and charged the scout's work. The result and the work are
 * therefore those of one thread. */
#include "tree/two_lists.h"

#include "runtime/parallel_for.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"
#include "tree/set_list.h"

#include <math.h>

enum {
    UNSAMPLED_SETS = 4,    /* at the bottom of a window, which are all tried */
    SCOUTS_PER_THREAD = 8, /* at most */
    SCOUT_CHUNKS = 16,     /* a scout gives up after the work of this many chunks */
    SET_BYTES = 128        /* at the peak, for a set of each list */
};

typedef struct join {
    pn_core_solve *solve;
    const pn_core *core;
    pn_run *run;
    pn_binaries binaries;
    pn_set_list lists[2];
    size_t planned;      /* the lists have the variables before this one */
    size_t m;            /* constraints; the value is one more column */
    uint32_t *variables; /* for the two plans */
    pn_wide *amounts;    /* [column][planned variable] */
    int64_t *keys;       /* of each of those */
    pn_assignment *flips;
    pn_wide key_offset; /* sum f[i] t[i], less the base's value */
    int32_t gap;
    double next_poll;
    bool sampling;
    bool scouting; /* it is a copy, which gives up where it would offer */
    size_t offers;
    pn_wide least_key, greatest_key; /* the window */
} join;

static pn_wide *column_of(const join *both, size_t column) {
    return both->amounts + column * both->planned;
}

static void follow_cutoff(join *both) {
    const pn_core_solve *solve = both->solve;
    pn_wide bound = pn_floor_div(both->core->bound, both->core->lagrangian->scale);
    both->gap = pn_core_solve_gap(solve, solve->pool->cutoff);
    both->least_key = pn_max_wide(solve->pool->cutoff, solve->trial_cutoff) + both->key_offset;
    both->greatest_key = pn_min_wide(solve->bound, bound) + both->key_offset;
}

/* Each group goes to the list that is shorter so far. False if they cannot take all. */
static bool plan_lists(join *both, int32_t most_cost, double most_sets) {
    pn_set_list *lists = both->lists;
    for (size_t i = 0; i < 2; i++)
        pn_begin_set_list(&lists[i], &both->binaries, most_cost,
                          both->variables + i * both->binaries.count);
    size_t own = 0;
    for (both->planned = 0; both->planned < both->binaries.count; both->planned++) {
        if (both->planned == both->binaries.list[both->planned].group_from)
            own = lists[1].expected < lists[0].expected;
        if (!pn_plan_variable(&lists[own], (uint32_t)both->planned, most_sets))
            break;
    }
    both->solve->work += pn_tuning.step_work * (double)both->planned;
    return both->planned == both->binaries.count;
}

static bool list_amounts(join *both) {
    const pn_model *model = both->core->model;
    if (!PN_NEW(both->run, both->amounts, (both->m + 1) * both->planned) ||
        !PN_NEW(both->run, both->keys, both->planned) ||
        !PN_NEW(both->run, both->flips, both->planned))
        return false;
    for (size_t i = 0; i <= both->m; i++)
        for (size_t k = 0; k < both->planned; k++)
            column_of(both, i)[k] = pn_binary_amount(
                both->core, i < both->m ? model->constraints[i].amounts : model->values,
                &both->binaries.list[k]);
    return true;
}

/* sum |amount|, over the planned variables. */
static pn_wide size_of(const join *both, size_t column) {
    pn_wide size = 0;
    for (size_t k = 0; k < both->planned; k++)
        size += pn_abs(column_of(both, column)[k]);
    return size;
}

/* A total has no choice if its limits are equal, or if one unit of slack costs |y[i]| > gap. Each
 * such constraint gets a factor above the size of the key so far, or the greatest with which
 *
 *     size(v) + sum f[i] size(a[i]) <= INT64_MAX.
 *
 * With no factor, a key is what some flips add to the value, which model.h limits to as much. */
static void choose_keys(join *both) {
    const pn_core *core = both->core;
    pn_wide key_size = size_of(both, both->m);
    for (size_t k = 0; k < both->planned; k++)
        both->keys[k] = (int64_t)column_of(both, both->m)[k];
    both->key_offset = -(pn_wide)core->lagrangian->value;
    for (size_t i = 0; i < both->m; i++) {
        pn_wide y = core->lagrangian->multipliers[i];
        if (core->low[i] != core->high[i] && pn_abs(y) >> core->cost_shift <= both->gap)
            continue;
        pn_wide total = y < 0 ? core->low[i] : core->high[i];
        pn_wide size = pn_max_wide(size_of(both, i), pn_abs(total)) + 1;
        pn_wide factor = pn_clamp_wide((INT64_MAX - key_size) / size, 0, key_size + 1);
        for (size_t k = 0; k < both->planned; k++)
            both->keys[k] += (int64_t)(factor * column_of(both, i)[k]);
        both->key_offset += factor * total;
        key_size += factor * size;
    }
    follow_cutoff(both);
}

/* Offers the union of two sets if it is feasible and sought. */
static bool try_pair(join *both, pn_set first, pn_set second) {
    const pn_core *core = both->core;
    pn_core_solve *solve = both->solve;
    solve->work += pn_tuning.set_work;
    if (first.cost + second.cost > both->gap)
        return false;
    pn_wide total = 0;
    for (size_t i = 0; i <= both->m; i++) {
        solve->work += pn_tuning.total_work;
        total = pn_total_listed_set(&both->lists[0], first, column_of(both, i)) +
                pn_total_listed_set(&both->lists[1], second, column_of(both, i));
        if (i < both->m && (total < core->low[i] || total > core->high[i]))
            return false;
    }
    pn_wide value = core->lagrangian->value + total;
    if (value < solve->pool->admission || value > solve->bound)
        return false;
    both->offers++;
    if (both->scouting) {
        solve->work_limit = both->next_poll = 0;
        return true;
    }
    size_t count = pn_read_listed_set(&both->lists[0], first, both->flips);
    count += pn_read_listed_set(&both->lists[1], second, both->flips + count);
    pn_offer_flips(solve->pool, both->flips, count, (int64_t)value);
    solve->work += pn_tuning.offering_work;
    follow_cutoff(both);
    return true;
}

/* The sets of one class. */
typedef struct range {
    const pn_set *first, *end;
} range;

static range range_of(const pn_set_list *list, size_t which) {
    return (range){.first = list->sets + list->class_starts[which],
                   .end = list->sets + list->class_starts[which + 1]};
}

/* Moves to the first set of a range whose key is at least this. */
static inline const pn_set *seek(range sets, const pn_set *at, pn_wide wanted) {
    if (wanted > INT64_MAX)
        return sets.end;
    int64_t key = (int64_t)pn_max_wide(wanted, INT64_MIN);
    while (at > sets.first && at[-1].key >= key)
        at--;
    while (at < sets.end && at->key < key)
        at++;
    return at;
}

/* The same from nowhere, by bisection. */
static const pn_set *find(range sets, pn_wide wanted) {
    for (size_t span = (size_t)(sets.end - sets.first); span > 0; span /= 2)
        sets.first += sets.first[span / 2].key < wanted ? span - span / 2 : 0;
    return sets.first;
}

/* PN_NONE if the join may go on. Polls come at fixed amounts of work, whatever is passed over. */
static inline pn_outcome check_limits(join *both) {
    const pn_core_solve *solve = both->solve;
    if (solve->work < both->next_poll)
        return PN_NONE;
    both->next_poll += pn_tuning.poll_states *
                       (floor((solve->work - both->next_poll) / pn_tuning.poll_states) + 1);
    return pn_stopped(both->run) ? PN_STOPPED : solve->work > solve->work_limit ? PN_OPEN : PN_NONE;
}

/* Tries a window from the top down. A sample of it goes half of the way to the bottom in each step,
 * and ends at the first selection, so that the cutoff rises quickly. */
static pn_outcome try_window(join *both, pn_set set, int side, const pn_set *window,
                             size_t length) {
    bool sampling = both->sampling;
    pn_outcome outcome = PN_NONE;
    for (size_t left = length; left > 0 && outcome == PN_NONE;
         left = sampling && left > UNSAMPLED_SETS ? left / 2 : left - 1) {
        if (try_pair(both, side == 0 ? set : window[left - 1],
                     side == 0 ? window[left - 1] : set) &&
            sampling)
            break;
        outcome = check_limits(both);
    }
    return outcome;
}

/* Some sets of one class, and a class of the other list that is at least as long. */
typedef struct segment {
    range own, other;
    int side;           /* of its own */
    int64_t least_cost; /* of any pair */
    double work;        /* for its share of the other class */
    bool is_barren;     /* its scout got through with nothing to offer, */
    double scouted;     /* in this much work */
} segment;

/* Its own sets rise, so their windows among the others fall. */
static pn_outcome join_segment(join *both, const segment *part) {
    pn_core_solve *solve = both->solve;
    range other = part->other;
    if (part->least_cost > both->gap)
        return PN_NONE;
    const pn_set *from = find(other, both->least_key - part->own.first->key);
    const pn_set *to = from;
    solve->work += part->work;
    pn_outcome outcome = PN_NONE;
    for (const pn_set *set = part->own.first;
         set < part->own.end && part->least_cost <= both->gap && outcome == PN_NONE; set++) {
        from = seek(other, from, both->least_key - set->key);
        if (from < other.end && from->key <= both->greatest_key - set->key) {
            to = seek(other, to, both->greatest_key + 1 - set->key);
            outcome = try_window(both, *set, part->side, from, (size_t)(to - from));
        }
        solve->work++;
        outcome = outcome == PN_NONE ? check_limits(both) : outcome;
    }
    return outcome;
}

/* Cuts a pair of classes into segments, and returns how many. */
static size_t cut_classes(const join *both, size_t first, size_t second, segment *segments) {
    const range ranges[2] = {range_of(&both->lists[0], first), range_of(&both->lists[1], second)};
    int side = ranges[1].end - ranges[1].first < ranges[0].end - ranges[0].first;
    size_t length = (size_t)(ranges[side].end - ranges[side].first);
    size_t others = (size_t)(ranges[!side].end - ranges[!side].first);
    size_t count = pn_min_size((length + others) / pn_tuning.chunk_states + 1, length);
    for (size_t i = 0; i < count; i++)
        segments[i] =
            (segment){.own = {.first = ranges[side].first + length * i / count,
                              .end = ranges[side].first + length * (i + 1) / count},
                      .other = ranges[!side],
                      .side = side,
                      .least_cost = (int64_t)(first + second) * pn_class_width(both->lists),
                      .work = i == 0 ? pn_tuning.set_work * (double)others : 0};
    return count;
}

typedef struct scouts {
    const join *both;
    segment *segments;
} scouts;

static void scout_segment(void *context, size_t index) {
    const scouts *job = context;
    segment *part = &job->segments[index];
    pn_core_solve solve = *job->both->solve;
    join copy = *job->both;
    solve.work = 0;
    solve.work_limit = part->work + (double)(SCOUT_CHUNKS * pn_tuning.chunk_states);
    copy.solve = &solve;
    copy.next_poll = 0;
    copy.scouting = true;
    part->is_barren = join_segment(&copy, part) == PN_NONE && copy.offers == job->both->offers;
    part->scouted = solve.work;
}

/* Scouts go twice as far each time, and start again after an offer, which outdates their findings.
 */
static pn_outcome join_segments(join *both, segment *segments, size_t count) {
    pn_core_solve *solve = both->solve;
    bool is_long = both->lists[0].length + both->lists[1].length >= 2 * pn_tuning.chunk_states;
    size_t threads = is_long ? pn_threads_planned(both->run) : 1;
    size_t ahead = 1;
    pn_outcome outcome = PN_NONE;
    for (size_t next = 0; next < count && outcome == PN_NONE;) {
        size_t end = pn_min_size(next + ahead, count);
        size_t offers = both->offers;
        bool scouted = end - next > 1;
        if (scouted)
            pn_parallel_for(both->run, end - next, (double)((end - next) * pn_tuning.chunk_states),
                            scout_segment, &(scouts){.both = both, .segments = segments + next});
        for (; next < end && outcome == PN_NONE && both->offers == offers; next++) {
            const segment *part = &segments[next];
            if (scouted && part->is_barren && solve->work + part->scouted <= solve->work_limit)
                solve->work += part->scouted;
            else
                outcome = join_segment(both, part);
            outcome = outcome == PN_NONE ? check_limits(both) : outcome;
        }
        ahead = both->offers > offers || threads == 1
                    ? 1
                    : pn_min_size(2 * ahead, SCOUTS_PER_THREAD * threads);
    }
    return outcome;
}

/* Most sets cost nearly the whole gap, and so meet only the few cheap ones of the other list. The
 * pairs of classes go in order of their total cost. */
static pn_outcome join_lists(join *both) {
    const pn_set_list *lists = both->lists;
    size_t room =
        PN_COST_CLASSES *
        (PN_COST_CLASSES + (lists[0].length + lists[1].length) / pn_tuning.chunk_states + 1);
    segment *segments = NULL;
    if (!PN_NEW(both->run, segments, room))
        return PN_NO_MEMORY;
    size_t count = 0;
    for (size_t total = 0;
         (int64_t)total * pn_class_width(lists) <= both->gap && total < 2 * PN_COST_CLASSES - 1;
         total++)
        for (size_t first = 0; first <= total; first++)
            if (first < PN_COST_CLASSES && total - first < PN_COST_CLASSES)
                count += cut_classes(both, first, total - first, segments + count);
    assert(count <= room);
    both->next_poll = both->solve->work;
    pn_outcome outcome = join_segments(both, segments, count);
    PN_DELETE(both->run, segments, room);
    return outcome == PN_NONE && (lists[0].cut_short || lists[1].cut_short) ? PN_OPEN : outcome;
}

/* The values of sets are nearly normal, so the window has about width / (2.5 deviation) of the
 * pairs. A variable is in about exp(-b cost) / (1 + exp(-b cost)) of the sets, with b as in
 * bound/entropy.h; log(pairs) / (2 gap) stands for that. */
static double expected_work(const join *both) {
    double lengths[2] = {both->lists[0].expected, both->lists[1].expected};
    double b = log(lengths[0] * lengths[1]) / (2 * (both->gap + 1.0));
    double variance = 1;
    for (size_t k = 0; k < both->planned; k++) {
        double value = (double)column_of(both, both->m)[k];
        double share = 1 / (1 + exp(b * (double)pn_binary_cost(&both->binaries.list[k])));
        variance += value * value * share * (1 - share);
    }
    double width = (double)(both->greatest_key - both->least_key + 1);
    double pairs = 0;
    for (size_t i = 0; i < PN_COST_LEVELS; i++)
        for (size_t j = 0; j < PN_COST_LEVELS && i + j < PN_COST_LEVELS; j++)
            pairs += both->lists[0].by_cost[i] * both->lists[1].by_cost[j];
    pairs *= fmin(width / (2.5 * sqrt(variance)), 1);
    return pn_tuning.list_work * (lengths[0] + lengths[1]) + pn_tuning.total_work * pairs;
}

typedef struct building {
    join *both;
    double work[2];
    bool built[2];
} building;

static void build_list(void *context, size_t side) {
    building *job = context;
    job->built[side] =
        pn_build_set_list(&job->both->lists[side], job->both->keys, &job->work[side]);
}

static bool build_lists(join *both) {
    building job = {.both = both};
    double sets = both->lists[0].expected + both->lists[1].expected;
    pn_parallel_for(both->run, 2, sets, build_list, &job);
    both->solve->work += job.work[0] + job.work[1];
    return job.built[0] && job.built[1];
}

static pn_outcome plan_and_join(join *both, double most_sets) {
    pn_core_solve *solve = both->solve;
    if (!plan_lists(both, both->gap, most_sets)) {
        if (!both->sampling)
            return PN_OPEN;
        plan_lists(both, (int32_t)(both->gap * pn_tuning.sampled_gap_share), most_sets);
    }
    if (!list_amounts(both))
        return PN_NO_MEMORY;
    choose_keys(both);
    if (!both->sampling && expected_work(both) > solve->work_limit)
        return PN_OPEN;
    if (!build_lists(both))
        return PN_NO_MEMORY;
    pn_count_cells(both->run, both->lists[0].length + both->lists[1].length);
    return join_lists(both);
}

static pn_outcome solve_by_lists(pn_core_solve *solve, double most_sets, bool sampling) {
    const pn_model *model = solve->core->model;
    pn_run *run = model->run;
    join both = {.solve = solve,
                 .core = solve->core,
                 .run = run,
                 .m = model->constraint_count,
                 .sampling = sampling};
    most_sets = fmin(most_sets, (double)pn_row_allowance(run) / SET_BYTES);
    follow_cutoff(&both);
    pn_outcome outcome = both.gap < 0 ? PN_NONE : PN_NO_MEMORY;
    if (both.gap >= 0 && pn_list_binaries(solve->core, both.gap, &both.binaries) &&
        PN_NEW(run, both.variables, 2 * both.binaries.count)) {
        outcome = plan_and_join(&both, most_sets);
        pn_set_list_end(&both.lists[0]);
        pn_set_list_end(&both.lists[1]);
    }
    PN_DELETE(run, both.flips, both.planned);
    PN_DELETE(run, both.keys, both.planned);
    PN_DELETE(run, both.amounts, (both.m + 1) * both.planned);
    PN_DELETE(run, both.variables, 2 * both.binaries.count);
    PN_DELETE(run, both.binaries.list, both.binaries.room);
    return solve->pool->failed || run->halted ? pn_failure(run) : outcome;
}

pn_outcome pn_join_two_lists(pn_core_solve *solve) {
    pn_run *run = solve->core->model->run;
    pn_technique outer = pn_enter(run, PN_TWO_LISTS);
    double most_sets =
        fmin(solve->work_limit / (2 * pn_tuning.list_work), pn_tuning.most_list_sets);
    pn_outcome outcome = solve_by_lists(solve, most_sets, false);
    pn_leave(run, outer);
    return outcome == PN_NO_MEMORY && !solve->pool->failed ? PN_OPEN : outcome;
}

bool pn_sample_two_lists(pn_core_solve *solve, double most_sets) {
    pn_outcome outcome = solve_by_lists(solve, most_sets, true);
    return outcome == PN_NONE || outcome == PN_OPEN;
}
