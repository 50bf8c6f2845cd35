/* Hashes the items into kinds, sorts those into families, and writes their pieces; and maps a
 * selection of pieces back to the items. */
#include "presolve/merge.h"

#include "model/pieces.h"
#include "presolve/fix.h"
#include "runtime/stats.h"
#include "runtime/workspace.h"

#include <assert.h>
#include <math.h>

enum { MOST_TRIES = 32 };

/* A set of identical items. A family is a run of kinds that are multiples of its first. */
typedef struct kind {
    int64_t weight, value;
    uint32_t number;       /* in the order in which they were met */
    uint32_t first, count; /* its members' range in `ids` */
    uint32_t taken;        /* how many of them a selection has */
} kind;

typedef struct pn_merged {
    kind *kinds;
    size_t kind_count, n;
    uint32_t *ids;
    int64_t capacity;
    int64_t *copies; /* if the subproblem had none of its own */
    size_t id_count;
} pn_merged;

/* By falling efficiency and then rising weight, so that multiples follow their unit. */
static inline bool precedes(const kind *a, const kind *b) {
    bool lighter = a->weight - (a->number < b->number) < b->weight;
    return (pn_wide)a->value * b->weight + lighter > (pn_wide)b->value * a->weight;
}

#define SORT_NAME(verb) verb##_kinds
#define SORT_TYPE kind
#define SORT_BEFORE precedes
#include "runtime/sort_template.h"

/* Crafted collisions only split a kind in two, because the search for a slot is cut short. */
static uint32_t kind_of(pn_merged *m, uint32_t *table, size_t slots, const pn_item *item) {
    uint64_t hash = pn_mix((uint64_t)item->weight * 0x100000001b3 + (uint64_t)item->value);
    uint32_t *slot = NULL;
    for (size_t tries = 0;
         tries < MOST_TRIES && *(slot = &table[(hash + tries) & (slots - 1)]) != 0; tries++)
        if (m->kinds[*slot - 1].weight == item->weight && m->kinds[*slot - 1].value == item->value)
            return *slot - 1;
    m->kinds[m->kind_count] =
        (kind){.weight = item->weight, .value = item->value, .number = (uint32_t)m->kind_count};
    *slot = (uint32_t)++m->kind_count;
    return *slot - 1;
}

/* Sets each item's kind in `numbers`. False as soon as there are more than `most` kinds. */
static bool count_kinds(const pn_subproblem *sub, pn_merged *m, size_t most, uint32_t *numbers) {
    size_t slots = (size_t)2 << pn_piece_count((int64_t)most);
    uint32_t *table = NULL;
    size_t i = 0;
    if (PN_NEW(sub->run, table, slots) && pn_clear(sub->run, table, slots * sizeof *table))
        for (; i < sub->n && m->kind_count <= most && !pn_stopped_at(sub->run, i); i++)
            m->kinds[numbers[i] = kind_of(m, table, slots, &sub->items[i])].count++;
    PN_DELETE(sub->run, table, slots);
    return i == sub->n && m->kind_count <= most;
}

typedef struct family {
    kind *first, *end;
    int64_t units;
} family;

/* The kinds from `first` on that are multiples of it and leave no multiple out of reach. S is cut
 * to what fits the whole capacity, and not the subproblem's, so that the incumbent can still be
 * written in pieces. */
static family family_from(const pn_merged *m, kind *first) {
    family f = {.first = first, .end = first + 1, .units = first->count};
    for (; f.end < m->kinds + m->kind_count; f.end++) {
        const kind *next = f.end;
        if ((pn_wide)next->value * first->weight != (pn_wide)first->value * next->weight ||
            next->weight % first->weight != 0 || next->weight / first->weight - 1 > f.units)
            break;
        f.units += next->weight / first->weight * next->count; /* at most the total value */
    }
    if (f.units > 1)
        f.units = pn_min(f.units, m->capacity / first->weight);
    return f;
}

/* PN_HALTED, which is too many, if the run halts. */
static size_t count_pieces(pn_run *run, const pn_merged *m) {
    size_t pieces = 0;
    size_t turn = 0;
    for (family f = {.end = m->kinds}; f.end < m->kinds + m->kind_count; turn++) {
        if (pn_stopped_at(run, turn))
            return PN_HALTED;
        f = family_from(m, f.end);
        pieces += pn_piece_count(f.units);
    }
    return pieces;
}

/* Lists the members by kind, and moves the flags of `selection`, if any, to the kinds' counts. */
static bool list_members(const pn_subproblem *sub, pn_merged *m, const uint32_t *numbers,
                         uint8_t *selection) {
    uint32_t *places = NULL; /* of the kinds, by number */
    if (!PN_NEW(sub->run, places, m->kind_count))
        return false;
    size_t done = 0;
    for (uint32_t end = 0; done < m->kind_count && !pn_stopped_at(sub->run, done); done++) {
        places[m->kinds[done].number] = (uint32_t)done;
        m->kinds[done].first = end += m->kinds[done].count;
    }
    for (done = sub->run->halted ? sub->n : 0; done < sub->n && !pn_stopped_at(sub->run, done);
         done++) {
        kind *own = &m->kinds[places[numbers[done]]];
        uint32_t id = m->ids[--own->first] = sub->items[done].id;
        if (selection) {
            own->taken += selection[id];
            selection[id] = 0;
        }
    }
    PN_DELETE(sub->run, places, m->kind_count);
    return !sub->run->halted;
}

static bool write_pieces(pn_subproblem *sub, const pn_merged *m, uint8_t *selection) {
    size_t turn = 0;
    sub->n = 0;
    if (m->copies)
        sub->copies = m->copies;
    for (family f = {.end = m->kinds}; f.end < m->kinds + m->kind_count; turn++) {
        if (pn_stopped_at(sub->run, turn))
            return false;
        f = family_from(m, f.end);
        int64_t taken = 0;
        for (const kind *own = f.first; own < f.end; own++)
            taken += own->taken * (own->weight / f.first->weight);
        assert(taken <= f.units);
        pn_item unit = {
            .weight = f.first->weight, .value = f.first->value, .id = m->ids[f.first->first]};
        int64_t copies = m->copies ? 1 : pn_copies_in(sub, &unit);
        for (size_t i = 0; i < pn_piece_count(f.units); i++) {
            int64_t piece = pn_piece(f.units, i);
            uint32_t id = m->ids[f.first->first + i];
            sub->items[sub->n++] = (pn_item){
                .weight = f.first->weight * piece, .value = f.first->value * piece, .id = id};
            if (sub->copies)
                sub->copies[id] = copies * piece;
            if (selection && taken >= piece) {
                selection[id] = 1;
                taken -= piece;
            }
        }
    }
    return true;
}

static void release(pn_run *run, pn_merged *m) {
    PN_DELETE(run, m->kinds, m->n + 1);
    PN_DELETE(run, m->ids, m->n);
    PN_DELETE(run, m->copies, m->id_count);
    PN_DELETE(run, m, 1);
}

pn_outcome pn_merge(pn_subproblem *sub, int64_t whole_capacity, size_t most, pn_pool *pool) {
    pn_run *run = sub->run;
    size_t n = sub->n;
    pn_merged *m = NULL;
    uint32_t *numbers = NULL;
    uint8_t *draft = pool ? pool->flags.draft : NULL;
    if ((most == 0 && n > 0) || !PN_NEW(run, m, 1))
        return PN_OPEN;
    *m = (pn_merged){.n = n, .capacity = whole_capacity / sub->weight_unit, .id_count = sub->ids};
    /* Multiples are found by sorting, which pays only where items repeat or are few. */
    size_t most_kinds = pn_min_size(
        pn_max_size(pn_tuning.few_kinds, (size_t)fmin((double)n * pn_tuning.kinds_share,
                                                      (double)most * pn_tuning.kinds_per_piece)),
        n);
    bool merged = PN_NEW(run, m->kinds, n + 1) && PN_NEW(run, numbers, n) &&
                  count_kinds(sub, m, most_kinds, numbers) &&
                  sort_kinds(run, m->kinds, m->kind_count) && count_pieces(run, m) <= most &&
                  PN_NEW(run, m->ids, n) &&
                  (!draft || sub->copies || PN_NEW(run, m->copies, sub->ids)) &&
                  (!draft || pn_copy(run, draft, pool->flags.best, sub->ids)) &&
                  list_members(sub, m, numbers, draft) && write_pieces(sub, m, draft);
    PN_DELETE(run, numbers, n);
    if (merged && pool) {
        pool->flags.draft = pool->flags.best;
        pool->flags.best = draft;
        sub->merged = m;
    } else {
        release(run, m);
    }
    if (!merged)
        return run->halted ? PN_STOPPED : PN_OPEN;
    pn_tally(run, PN_FIXED, n - sub->n);
    return pn_fix_heavy(sub);
}

typedef struct unmerging {
    const pn_merged *merged;
    uint8_t *selection;
} unmerging;

static void flag_members(void *context, pn_block block) {
    const unmerging u = *(const unmerging *)context;
    const kind *own = u.merged->kinds;
    const uint32_t *ids = u.merged->ids;
    for (size_t span = u.merged->kind_count; span > 1; span -= span / 2)
        own += own[span / 2].first <= block.from ? span / 2 : 0;
    for (size_t i = block.from; i < block.to; own++) {
        size_t left_out = own->first + own->taken;
        for (size_t end = pn_min_size(own->first + own->count, block.to); i < end; i++)
            u.selection[ids[i]] = i < left_out;
    }
}

/* Taking the largest multiples first always works, since each is within reach of those before. */
void pn_unmerge(pn_subproblem *sub, uint8_t *selection) {
    pn_merged *m = sub->merged;
    if (!m)
        return;
    for (family f = {.end = m->kinds}; f.end < m->kinds + m->kind_count;) {
        f = family_from(m, f.end);
        int64_t taken = 0;
        for (size_t i = 0; i < pn_piece_count(f.units); i++)
            taken += selection[m->ids[f.first->first + i]] * pn_piece(f.units, i);
        for (kind *own = f.end; own-- > f.first;) {
            int64_t multiple = own->weight / f.first->weight;
            own->taken = (uint32_t)pn_min(own->count, taken / multiple);
            taken -= own->taken * multiple;
        }
        assert(taken == 0);
    }
    pn_pass(sub->run, m->n, flag_members, &(unmerging){.merged = m, .selection = selection});
    release(sub->run, m);
    sub->merged = NULL;
}
