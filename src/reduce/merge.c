#include "reduce/merge.h"

#include "runtime/workspace.h"

#include <string.h>

enum { NONE = UINT32_MAX, FEW_KINDS = 256, MOST_TRIES = 32, POLL_ITEMS = 1 << 15 };

/* A kind is a set of identical items: its id is the place of one, its note their number, and each
 * item's note is the place of the next. A family is a run of kinds. */
typedef struct census {
    pn_item *kinds;
    size_t count;
} census;

#define SORT_NAME(verb) verb##_kinds
#define SORT_TYPE pn_item
#define SORT_BEFORE(a, b)                                                                          \
    ((pn_wide)(a)->value * (b)->weight + pn_lighter(a, b) > (pn_wide)(b)->value * (a)->weight)
#include "runtime/sort_template.h"

/* Crafted collisions only split a kind in two, because the search for a slot is cut short. */
static bool take_census(pn_run *run, pn_open *open, census *c) {
    size_t slots = (size_t)2 << pn_piece_count((int64_t)open->n);
    uint32_t *table = NULL;
    if (!PN_NEW(run, table, slots))
        return false;
    memset(table, 0, slots * sizeof *table);
    uint32_t i = 0;
    for (; i < open->n && (i % POLL_ITEMS != POLL_ITEMS - 1 || !pn_stopped(run)); i++) {
        pn_item *item = &open->items[i];
        uint64_t hash = pn_mix((uint64_t)item->weight * 0x100000001b3 + (uint64_t)item->value);
        uint32_t *slot = NULL;
        pn_item *kind = NULL;
        for (size_t tries = 0; tries < MOST_TRIES && !kind; tries++) {
            slot = &table[(hash + tries) & (slots - 1)];
            if (*slot == 0)
                break;
            kind = &c->kinds[*slot - 1];
            if (kind->weight != item->weight || kind->value != item->value)
                kind = NULL;
        }
        if (!kind) {
            kind = &c->kinds[c->count++];
            *kind = (pn_item){item->weight, item->value, NONE, 0};
            *slot = (uint32_t)c->count;
        }
        item->note = kind->id;
        kind->id = i;
        kind->note++;
    }
    PN_DELETE(run, table, slots);
    return i == open->n;
}

typedef struct family {
    size_t kinds, members;
    int64_t units;
} family;

/* The kinds from `first` on that are multiples of it and leave no multiple out of reach. */
static family gather(const pn_item *first, const pn_item *end, int64_t capacity) {
    family found = {1, first->note, first->note};
    for (const pn_item *kind = first + 1; kind < end; kind++, found.kinds++) {
        if ((pn_wide)kind->value * first->weight != (pn_wide)first->value * kind->weight ||
            kind->weight % first->weight != 0 || kind->weight / first->weight - 1 > found.units)
            break;
        found.members += kind->note;
        found.units += kind->weight / first->weight * kind->note; /* at most the total value */
    }
    if (found.members > 1)
        found.units = pn_min(found.units, capacity / first->weight);
    return found;
}

static size_t count_pieces(const census *c, int64_t capacity) {
    size_t pieces = 0;
    family f;
    for (const pn_item *kind = c->kinds; kind < c->kinds + c->count; kind += f.kinds) {
        f = gather(kind, c->kinds + c->count, capacity);
        pieces += pn_piece_count(f.units);
    }
    return pieces;
}

/* Lists a family's members, and moves the units that `best` takes of them to the pieces. */
static void enlist(const pn_open *open, const pn_item *first, family f, pn_member *members,
                   uint8_t *best) {
    int64_t taken = 0;
    pn_member *member = members;
    for (const pn_item *kind = first; kind < first + f.kinds; kind++) {
        int64_t multiple = kind->weight / first->weight;
        for (uint32_t place = kind->id; place != NONE; place = open->items[place].note) {
            uint32_t id = open->items[place].id;
            *member++ = (pn_member){multiple, 0, id};
            taken += best[id] * multiple;
            best[id] = 0;
        }
    }
    members[0].units = f.units;
    for (size_t i = 0; i < pn_piece_count(f.units); i++) {
        best[members[i].id] = taken >= pn_piece(f.units, i);
        taken -= best[members[i].id] * pn_piece(f.units, i);
    }
}

static void rewrite(pn_open *open, const census *c, int64_t capacity, uint8_t *best,
                    pn_merged *merged) {
    const pn_item *end = c->kinds + c->count;
    family f;
    for (const pn_item *kind = c->kinds; kind < end; kind += f.kinds) {
        f = gather(kind, end, capacity);
        enlist(open, kind, f, merged->members + merged->count, best);
        merged->count += f.members;
    }
    const pn_member *members = merged->members;
    open->n = 0;
    for (const pn_item *kind = c->kinds; kind < end; kind += f.kinds, members += f.members) {
        f = gather(kind, end, capacity);
        for (size_t i = 0; i < pn_piece_count(f.units); i++) {
            int64_t piece = pn_piece(f.units, i);
            open->items[open->n++] =
                (pn_item){kind->weight * piece, kind->value * piece, members[i].id, 0};
        }
    }
}

bool pn_merge(pn_run *run, pn_open *open, int64_t whole_capacity, size_t most, uint8_t *best,
              pn_merged *merged) {
    size_t n = open->n;
    int64_t capacity = whole_capacity / open->weight_unit;
    census c = {NULL, 0};
    /* Multiples are found by sorting, which pays only where items repeat or are few. */
    bool merging = PN_NEW(run, c.kinds, n) && take_census(run, open, &c) &&
                   (c.count <= FEW_KINDS || c.count <= n - n / 4) &&
                   sort_kinds(run, c.kinds, c.count) && count_pieces(&c, capacity) <= most &&
                   PN_NEW(run, merged->members, n);
    if (merging) {
        merged->room = n;
        rewrite(open, &c, capacity, best, merged);
    }
    PN_DELETE(run, c.kinds, n);
    return merging;
}

/* Taking the largest multiples first always works, since each is within reach of those before. */
void pn_unmerge(pn_run *run, pn_merged *merged, uint8_t *best) {
    const pn_member *members = merged->members;
    for (size_t first = merged->count, end = first; first-- > 0;) {
        int64_t units = members[first].units;
        if (units == 0)
            continue;
        int64_t taken = 0;
        for (size_t i = 0; i < pn_piece_count(units); i++)
            taken += best[members[first + i].id] * pn_piece(units, i);
        for (; end > first; end--) {
            best[members[end - 1].id] = members[end - 1].multiple <= taken;
            taken -= best[members[end - 1].id] * members[end - 1].multiple;
        }
    }
    PN_DELETE(run, merged->members, merged->room);
    *merged = (pn_merged){0};
}
