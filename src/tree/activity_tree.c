/* A node is a set of branches, and its children each add one that comes before all of those. */
#include "runtime/workspace.h"
#include "tree/activity.h"
#include "tree/tree.h"

#include <string.h>

typedef struct frame {
    int64_t value;
    int32_t cost;
    uint32_t branch;    /* the one that it has added */
    uint32_t next, end; /* the children that are left */
} frame;

typedef struct stack {
    int32_t *lacks; /* a vector of lanes for each frame */
    size_t depth;   /* frames in use */
    frame frames[];
} stack;

typedef struct terrain {
    pn_order order;
    pn_reach reach;
    size_t room; /* frames of a stack */
} terrain;

static const pn_binary *branch_at(const terrain *t, const stack *s, size_t depth) {
    return t->order.list[s->frames[depth].branch].branch;
}

static bool is_allowed(const terrain *t, const stack *s, const pn_binary *own) {
    for (size_t depth = s->depth; own->to - own->from > 1 && --depth > 0;)
        if (branch_at(t, s, depth)->from == own->from)
            return own->times > 0 && branch_at(t, s, depth)->flip == own->flip;
    return own->times == 0 || own->head == PN_NOTHING;
}

static bool is_feasible(const terrain *t, const stack *s) {
    const pn_core *core = t->order.core;
    for (size_t r = 0; r < core->model->constraint_count; r++) {
        pn_wide total = 0;
        for (size_t depth = 1; depth < s->depth; depth++)
            total +=
                pn_binary_amount(core, core->model->constraints[r].amounts, branch_at(t, s, depth));
        if (total < core->low[r] || total > core->high[r])
            return false;
    }
    return true;
}

/* For a frame whose lanes are set. */
static inline void push(const pn_tree *tree, pn_worker *w, const pn_kernel *kernel, frame own) {
    const terrain *t = tree->own;
    stack *s = w->own;
    const int32_t *lack = s->lacks + s->depth * t->reach.table.surrogates;
    s->frames[s->depth++] = own;
    w->work += 2;
    if (own.value >= tree->wanted && own.value <= tree->most &&
        kernel->slack_suffices(&t->reach.table, lack, tree->margin - own.cost)) {
        w->found = is_feasible(t, s);
        w->value = own.value;
        w->work += s->depth;
    }
}

static void walk(const pn_tree *tree, pn_worker *w) {
    const terrain *t = tree->own;
    const pn_activity_table *table = &t->reach.table;
    const pn_kernel *kernel = pn_kernel_chosen();
    stack *s = w->own;
    while (s->depth > 0 && !w->found && w->work < pn_tuning.round_work) {
        frame *top = &s->frames[s->depth - 1];
        int32_t *lack = s->lacks + (s->depth - 1) * table->surrogates;
        uint32_t i = (uint32_t)kernel->next_binary(table, lack, tree->margin - top->cost, top->next,
                                                   top->end);
        w->work += (i - top->next) / 4 + 1;
        top->next = i + 1;
        if (i >= top->end)
            s->depth--;
        else if (is_allowed(t, s, t->order.list[i].branch))
            push(
                tree, w, kernel,
                (frame){top->value + t->order.list[i].value, top->cost + table->costs[i], i, 0, i});
    }
    w->busy = s->depth > 0;
}

static size_t list_assignments(const pn_tree *tree, const pn_worker *w,
                               pn_assignment *assignments) {
    const stack *s = w->own;
    size_t count = 0;
    for (size_t depth = 1; depth < s->depth; depth++) {
        const pn_binary *own = branch_at(tree->own, s, depth);
        size_t i = 0;
        while (i < count && assignments[i].group != own->flip->assignment.group)
            i++;
        pn_add_to_assignment(&assignments[i], own, i == count);
        count += i == count;
    }
    return count;
}

static size_t stack_bytes(const terrain *t) { return sizeof(stack) + t->room * sizeof(frame); }

static bool equip(const pn_tree *tree, pn_worker *w) {
    const terrain *t = tree->own;
    stack *s = w->own = pn_alloc(tree->run, 1, stack_bytes(t));
    return s && PN_NEW(tree->run, s->lacks, t->room * t->reach.table.surrogates);
}

/* Hands over the later half of the children of the lowest frame that has some to spare. */
static bool send(const pn_tree *tree, pn_worker *to, pn_worker *from) {
    const terrain *t = tree->own;
    size_t lanes = t->reach.table.surrogates;
    stack *giver = from ? from->own : NULL;
    size_t depth = 0;
    while (giver && depth + 1 < giver->depth &&
           giver->frames[depth].next >= giver->frames[depth].end)
        depth++;
    if (giver && depth + 1 >= giver->depth)
        return true;
    if (!to->own && !equip(tree, to))
        return false;
    stack *s = to->own;
    to->busy = true;
    s->depth = giver ? depth + 1 : 0;
    memcpy(s->lacks, giver ? giver->lacks : t->reach.start, (depth + 1) * lanes * sizeof *s->lacks);
    if (!giver) {
        push(tree, to, pn_kernel_chosen(), (frame){.end = (uint32_t)t->order.count});
        return true;
    }
    memcpy(s->frames, giver->frames, s->depth * sizeof *s->frames);
    frame *own = &giver->frames[depth];
    s->frames[depth].next = own->end = own->next + (own->end - own->next) / 2;
    return true;
}

/* The rows are as fine as the work that is expected pays for. */
static size_t budgets_for(const pn_tree *t) {
    size_t budgets = pn_tuning.least_cost_levels;
    double cells = (double)t->branches.count + 1;
    while (budgets < pn_tuning.most_cost_levels &&
           cells * (double)budgets * 8 < t->core_solve->expected_work &&
           cells * (double)budgets < pn_tuning.activity_cells)
        budgets *= 2;
    return budgets;
}

static bool begin(pn_tree *tree, const pn_basis *basis) {
    terrain *t = NULL;
    if (!(tree->own = PN_NEW(tree->run, t, 1)))
        return false;
    *t = (terrain){.reach.run = tree->run};
    if (!pn_order_binaries(&tree->branches, tree->margin, &t->order))
        return false;
    t->room = t->order.deepest + 2;
    return pn_find_reach(&t->order, basis, tree->margin, budgets_for(tree), &t->reach);
}

static void end(pn_tree *tree) {
    terrain *t = tree->own;
    if (!t)
        return;
    for (pn_worker *w = tree->workers; w < tree->workers + PN_WORKERS && w->own; w++) {
        stack *s = w->own;
        PN_DELETE(tree->run, s->lacks, t->room * t->reach.table.surrogates);
        pn_free(tree->run, s, 1, stack_bytes(t));
    }
    pn_reach_end(&t->reach);
    pn_order_end(&t->order);
    PN_DELETE(tree->run, t, 1);
}

const pn_tree_form pn_activity_tree = {begin, end, NULL, send, walk, list_assignments};
