/* A node decides one branch either way. Its relaxation starts from its parent's, and proposes the
 * certificate that prunes it. */
#include "runtime/workspace.h"
#include "tree/tableau.h"
#include "tree/tree.h"

#include <string.h>

enum {
    PIVOTS_PER_ROW = 8, /* at a node, which then branches as it is */
    PIVOT_WORK = 6,
    NODE_WORK = 12,
    CELLS_PER_WORK = 128
};

typedef struct node {
    pn_tableau tableau;
    pn_decisions decisions;
} node;

typedef struct terrain {
    pn_rows rows;
    node root;
    size_t columns, words, bytes; /* of a node's arrays */
    size_t kept;                  /* nodes that a worker has room for; at least 2 */
} terrain;

typedef struct turn {
    uint32_t branch;
    bool taken, pending; /* the other way is still to be gone */
} turn;

typedef struct hiker {
    const terrain *t;
    turn *path;
    size_t depth, pending;
    size_t now, saved; /* the current node's place, and how many before it are kept */
    size_t pivots;     /* at this node */
    int64_t *scratch;
    uint64_t *set; /* the last that it has tried */
    node nodes[];  /* a ring: those of the last pending turns, then the current one */
} hiker;

/* Their arrays are one block. */
static bool equip_nodes(pn_run *run, const terrain *t, node *nodes, size_t count) {
    char *block = pn_alloc(run, count, t->bytes);
    for (node *own = nodes; own < nodes + count && block; own++, block += t->bytes) {
        own->tableau.cells = (double *)block;
        own->decisions.open = (uint64_t *)(own->tableau.cells + t->columns * t->rows.height);
        own->decisions.taken = own->decisions.open + t->words;
        own->tableau.columns = (uint32_t *)(own->decisions.taken + t->words);
    }
    return block;
}

static void copy_node(const terrain *t, node *to, const node *from) {
    pn_copy_tableau(&to->tableau, &from->tableau);
    memcpy(to->decisions.open, from->decisions.open, 2 * t->words * sizeof(uint64_t));
    memcpy(to->decisions.totals, from->decisions.totals, t->rows.height * sizeof(int64_t));
    to->decisions.cost = from->decisions.cost;
}

/* Goes along the path from this depth, at which the current node is. False if nothing is left. */
static bool follow_path(hiker *h, size_t depth) {
    node *now = &h->nodes[h->now];
    for (const turn *own = h->path + depth; own < h->path + h->depth; own++)
        if (!pn_decide(&h->t->rows, &now->decisions, own->branch, own->taken))
            return false;
    pn_follow_decisions(&now->tableau, &now->decisions);
    h->pivots = 0;
    return true;
}

static bool return_from_root(pn_worker *w) {
    hiker *h = w->own;
    copy_node(h->t, &h->nodes[h->now], &h->t->root);
    w->work += h->depth;
    return follow_path(h, 0);
}

static void backtrack(pn_worker *w) {
    hiker *h = w->own;
    while (h->pending > 0) {
        while (!h->path[h->depth - 1].pending)
            h->depth--;
        turn *last = &h->path[h->depth - 1];
        *last = (turn){last->branch, !last->taken};
        h->pending--;
        bool saved = h->saved > 0;
        h->saved -= saved;
        h->now = (h->now > 0 ? h->now : h->t->kept) - 1;
        if (saved ? follow_path(h, h->depth - 1) : return_from_root(w))
            return;
    }
    w->busy = false;
}

static bool branch(hiker *h, size_t variable, bool taken) {
    node *parent = &h->nodes[h->now];
    h->now = h->now + 1 < h->t->kept ? h->now + 1 : 0;
    h->saved = pn_min_size(h->saved + 1, h->t->kept - 1);
    copy_node(h->t, &h->nodes[h->now], parent);
    h->path[h->depth++] = (turn){(uint32_t)variable, taken, true};
    h->pending++;
    return follow_path(h, h->depth - 1);
}

/* Where the relaxation has no fraction, its selection is tried. Others may still be sought. */
static bool branch_on_whole(const pn_tree *tree, pn_worker *w) {
    const pn_binaries *all = &tree->branches;
    hiker *h = w->own;
    const node *now = &h->nodes[h->now];
    uint64_t *set = (uint64_t *)h->scratch;
    pn_round_tableau(&now->tableau, &now->decisions, set);
    size_t next = pn_clash_in_set(all, set, now->decisions.open);
    if (next != PN_NOTHING)
        return branch(h, next, true);
    if (memcmp(set, h->set, h->t->words * sizeof *set) != 0) {
        memcpy(h->set, set, h->t->words * sizeof *set);
        w->value = pn_value_of_set(all, set);
        w->found = w->value >= tree->wanted && w->value <= tree->most;
        w->work += all->count / 4;
        if (w->found)
            return true;
    }
    next = pn_next_in(all, now->decisions.open, 0);
    return next < all->count && branch(h, next, pn_has(set, next));
}

/* False if nothing is left of the node. */
static bool take_step(const pn_tree *tree, pn_worker *w) {
    hiker *h = w->own;
    const pn_rows *rows = &h->t->rows;
    node *now = &h->nodes[h->now];
    double factors[PN_MOST_ROWS];
    w->work += PIVOT_WORK + now->tableau.width * rows->height / CELLS_PER_WORK;
    pn_progress progress = pn_pivot(&now->tableau, factors);
    if (progress == PN_PIVOTED && ++h->pivots < PIVOTS_PER_ROW * rows->height)
        return true;
    w->work += NODE_WORK + h->t->columns * rows->height / CELLS_PER_WORK;
    if (progress == PN_HOPELESS && !pn_certify(rows, &now->decisions, factors, h->scratch))
        return false;
    pn_find_factors(&now->tableau, factors);
    if (!pn_certify(rows, &now->decisions, factors, h->scratch))
        return false;
    pn_follow_decisions(&now->tableau, &now->decisions);
    const pn_line *line = pn_choose_line(&now->tableau);
    return line ? branch(h, line->variable, line->level > 0.5) : branch_on_whole(tree, w);
}

static void walk(const pn_tree *tree, pn_worker *w) {
    while (w->busy && !w->found && w->work < pn_tuning.round_work)
        if (!take_step(tree, w))
            backtrack(w);
}

static size_t list_assignments(const pn_tree *tree, const pn_worker *w,
                               pn_assignment *assignments) {
    return pn_assignments_of_set(&tree->branches, ((const hiker *)w->own)->set, assignments);
}

static size_t hiker_bytes(const terrain *t) { return sizeof(hiker) + t->kept * sizeof(node); }

static bool equip(const pn_tree *tree, pn_worker *w) {
    const terrain *t = tree->own;
    pn_run *run = tree->run;
    hiker *h = w->own = pn_alloc(run, 1, hiker_bytes(t));
    if (!h)
        return false;
    *h = (hiker){t};
    h->nodes->tableau.cells = NULL;
    if (!equip_nodes(run, t, h->nodes, t->kept) || !PN_NEW(run, h->path, t->columns) ||
        !PN_NEW(run, h->scratch, t->columns + 1) || !PN_NEW(run, h->set, t->words))
        return false;
    memset(h->set, UINT8_MAX, t->words * sizeof *h->set); /* no set has the last bit */
    return true;
}

/* Hands over the first pending turn. */
static bool send(const pn_tree *tree, pn_worker *to, pn_worker *from) {
    hiker *giver = from ? from->own : NULL;
    if (giver && giver->pending == 0)
        return true;
    if (!to->own && !equip(tree, to))
        return false;
    hiker *h = to->own;
    h->depth = h->saved = 0;
    if (giver) {
        while (!giver->path[h->depth].pending)
            h->depth++;
        giver->path[h->depth++].pending = false;
        giver->saved = pn_min_size(giver->saved, --giver->pending);
        memcpy(h->path, giver->path, h->depth * sizeof *h->path);
        h->path[h->depth - 1].taken ^= true;
    }
    to->busy = return_from_root(to);
    return true;
}

static bool seek(pn_tree *tree) {
    return pn_seek(&((terrain *)tree->own)->rows, tree->sought, tree->margin);
}

static bool begin(pn_tree *tree, const pn_basis *basis) {
    (void)basis;
    terrain *t = NULL;
    if (!(tree->own = PN_NEW(tree->run, t, 1)))
        return false;
    *t = (terrain){.columns = pn_panels(tree->branches.count) * PN_PANEL,
                   .words = pn_set_words(&tree->branches)};
    if (!pn_scale_rows(&tree->branches, &t->rows))
        return false;
    size_t bytes = t->columns * (t->rows.height * sizeof(double) + sizeof(uint32_t)) +
                   2 * t->words * sizeof(uint64_t);
    t->bytes = (bytes + 63) / 64 * 64;
    t->kept = pn_max_size(pn_min_size(pn_tuning.worker_bytes / t->bytes, pn_tuning.kept_nodes), 2);
    tree->count =
        pn_max_size(pn_min_size(pn_tuning.tree_bytes / (t->kept * t->bytes), PN_WORKERS / 2), 2);
    if (!equip_nodes(tree->run, t, &t->root, 1))
        return false;
    memset(t->root.decisions.open, 0, 2 * t->words * sizeof(uint64_t));
    for (size_t i = 0; i < tree->branches.count; i++)
        pn_toggle(t->root.decisions.open, i);
    seek(tree);
    pn_start_tableau(&t->root.tableau, &t->rows);
    return true;
}

static void end(pn_tree *tree) {
    terrain *t = tree->own;
    pn_run *run = tree->run;
    if (!t)
        return;
    for (pn_worker *w = tree->workers; w < tree->workers + PN_WORKERS && w->own; w++) {
        hiker *h = w->own;
        pn_free(run, h->nodes->tableau.cells, t->kept, t->bytes);
        PN_DELETE(run, h->path, t->columns);
        PN_DELETE(run, h->scratch, t->columns + 1);
        PN_DELETE(run, h->set, t->words);
        pn_free(run, h, 1, hiker_bytes(t));
    }
    pn_free(run, t->root.tableau.cells, 1, t->bytes);
    pn_rows_end(&t->rows);
    PN_DELETE(run, t, 1);
}

const pn_tree_form pn_linear_tree = {begin, end, seek, send, walk, list_assignments};
