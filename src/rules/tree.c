/* Walkers search parts of the tree in rounds of a fixed length. Between rounds their finds are
 * ranked in order, and idle ones take work from the rest, so nothing depends on the threads. */
#include "rules/quest.h"
#include "rules/reach.h"
#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

#include <string.h>

enum { WALKERS = 64 };

/* A set of branches. Its children each add one below all of those. */
typedef struct frame {
    int64_t value;
    int32_t cost;
    uint32_t branch;    /* the one that it has added */
    uint32_t next, end; /* the children that are left */
} frame;

typedef struct walker {
    _Alignas(64) frame *frames;
    int32_t *lacks; /* a vector of lanes for each frame */
    size_t depth;   /* frames in use */
    size_t work;    /* in this round */
    bool found;     /* the top frame is a selection to be ranked */
} walker;

typedef struct tree {
    walker walkers[WALKERS];
    pn_quest *quest;
    pn_run *run;
    pn_branches branches;
    pn_reach reach;
    size_t room; /* frames of a walker */
    pn_pick *picks;
    int32_t margin;
    pn_wide wanted, bound; /* of the changes' value */
    size_t round;          /* work of a walker */
    uint8_t busy[WALKERS];
} tree;

static const pn_branching *branch_at(const tree *t, const walker *w, size_t depth) {
    return &t->branches.list[w->frames[depth].branch];
}

static bool is_allowed(const tree *t, const walker *w, const pn_branching *own) {
    for (size_t depth = w->depth; --depth > 0;)
        if (branch_at(t, w, depth)->change->pick.choice == own->change->pick.choice)
            return own->later && branch_at(t, w, depth)->change == own->change;
    return own->first;
}

static bool is_feasible(const tree *t, const walker *w) {
    const pn_menu *menu = t->branches.menu;
    for (size_t r = 0; r < menu->c->constraint_count; r++) {
        pn_wide total = 0;
        for (size_t depth = 1; depth < w->depth; depth++)
            total +=
                pn_branch_amount(menu, menu->c->constraints[r].amounts, branch_at(t, w, depth));
        if (total < menu->low[r] || total > menu->high[r])
            return false;
    }
    return true;
}

/* For a frame whose lanes are set. */
static void push(const tree *t, walker *w, const pn_kernel *kernel, frame own) {
    const pn_lane_table *table = &t->reach.table;
    const int32_t *lack = w->lacks + w->depth * table->lanes;
    w->frames[w->depth++] = own;
    w->work += 2;
    if (own.value >= t->wanted && own.value <= t->bound &&
        kernel->may_end(table, lack, t->margin - own.cost)) {
        w->found = is_feasible(t, w);
        w->work += w->depth;
    }
}

static void walk(void *context, size_t index) {
    tree *t = context;
    walker *w = &t->walkers[t->busy[index]];
    const pn_lane_table *table = &t->reach.table;
    const pn_kernel *kernel = pn_kernel_chosen();
    if (pn_stopped(t->run))
        return;
    while (w->depth > 0 && !w->found && w->work < t->round) {
        frame *top = &w->frames[w->depth - 1];
        int32_t *lack = w->lacks + (w->depth - 1) * table->lanes;
        uint32_t i =
            (uint32_t)kernel->next_branch(table, lack, t->margin - top->cost, top->next, top->end);
        w->work += (i - top->next) / 4 + 1;
        top->next = i + 1;
        if (i >= top->end)
            w->depth--;
        else if (is_allowed(t, w, &t->branches.list[i]))
            push(t, w, kernel,
                 (frame){top->value + t->branches.list[i].value, top->cost + table->costs[i], i, 0,
                         i});
    }
}

static void update(tree *t) {
    const pn_quest *q = t->quest;
    t->margin = pn_quest_margin(q, q->ranking->sought);
    t->wanted = pn_quest_target(q) - q->menu->pricing->value;
    t->bound = q->bound - q->menu->pricing->value;
}

static void rank_find(tree *t, walker *w) {
    size_t count = 0;
    int64_t value = w->frames[w->depth - 1].value;
    w->found = false;
    if (value < t->wanted)
        return;
    for (size_t depth = 1; depth < w->depth; depth++) {
        const pn_branching *own = branch_at(t, w, depth);
        size_t i = 0;
        while (i < count && t->picks[i].choice != own->change->pick.choice)
            i++;
        if (i == count)
            t->picks[count++] = pn_pick_along(own->change, own->times);
        else
            t->picks[i].copies += own->change->direction * (own->times + own->first);
    }
    pn_rank(t->quest->ranking, t->picks, count, t->quest->menu->pricing->value + value);
    update(t);
}

static bool equip(const tree *t, walker *w) {
    return (w->frames || PN_NEW(t->run, w->frames, t->room)) &&
           (w->lacks || PN_NEW(t->run, w->lacks, t->room * t->reach.table.lanes));
}

/* Hands over the later half of the children of the lowest frame that has some to spare. */
static bool share(const tree *t, walker *from, walker *to) {
    size_t depth = 0;
    while (depth + 1 < from->depth && from->frames[depth].next >= from->frames[depth].end)
        depth++;
    if (depth + 1 >= from->depth || !equip(t, to))
        return false;
    to->depth = depth + 1;
    memcpy(to->frames, from->frames, to->depth * sizeof *to->frames);
    memcpy(to->lacks, from->lacks, to->depth * t->reach.table.lanes * sizeof *to->lacks);
    frame *own = &from->frames[depth];
    to->frames[depth].next = own->end = own->next + (own->end - own->next) / 2;
    return true;
}

/* Only a walker that has used its whole round has work to spare. Returns how many are busy. */
static size_t end_round(tree *t) {
    size_t idle = 0;
    size_t busy = 0;
    for (walker *w = t->walkers; w < t->walkers + WALKERS; w++) {
        if (w->found)
            rank_find(t, w);
        for (int tries = 0; tries < 2 && w->work >= t->round; tries++) {
            while (idle < WALKERS && t->walkers[idle].depth > 0)
                idle++;
            if (idle == WALKERS || !share(t, w, &t->walkers[idle]))
                break;
        }
        t->quest->work += (double)w->work;
        pn_count_cells(t->run, w->work);
        w->work = 0;
    }
    for (size_t i = 0; i < WALKERS; i++)
        if (t->walkers[i].depth > 0)
            t->busy[busy++] = (uint8_t)i;
    return busy;
}

static pn_outcome play_rounds(tree *t) {
    pn_quest *q = t->quest;
    walker *first = t->walkers;
    memcpy(first->lacks, t->reach.start, t->reach.table.lanes * sizeof *first->lacks);
    push(t, first, pn_kernel_chosen(), (frame){.end = (uint32_t)t->branches.count});
    t->round = pn_tuning.round_work;
    for (size_t busy = 0; (busy = end_round(t)) > 0 && t->margin >= 0;) {
        if (t->run->halted)
            return PN_STOPPED;
        if (q->work > q->allowance)
            return PN_OPEN;
        pn_quest_worked(q, q->work);
        update(t);
        pn_parallel_for(t->run, busy, (double)(busy * t->round), walk, t);
    }
    return PN_NONE;
}

/* The rows are as fine as the work that is expected pays for. */
static size_t budgets_for(const tree *t) {
    size_t budgets = pn_tuning.least_budgets;
    double cells = (double)t->branches.count + 1;
    while (budgets < pn_tuning.most_budgets && cells * (double)budgets * 8 < t->quest->expected &&
           cells * (double)budgets < pn_tuning.reach_cells)
        budgets *= 2;
    return budgets;
}

pn_outcome pn_walk_menu(pn_quest *quest, const pn_basis *basis) {
    pn_run *run = quest->menu->c->run;
    tree t = {.quest = quest, run, .reach.run = run};
    update(&t);
    if (t.margin < 0)
        return PN_NONE;
    pn_technique outer = pn_enter(run, PN_TREE);
    bool ready = pn_list_branches(quest->menu, t.margin, &t.branches) &&
                 pn_find_reach(&t.branches, basis, t.margin, budgets_for(&t), &t.reach);
    t.room = t.branches.deepest + 2;
    ready = ready && PN_NEW(run, t.picks, t.room) && equip(&t, t.walkers);
    quest->work = (double)t.branches.count * pn_tuning.step_work;
    pn_outcome outcome = ready ? play_rounds(&t) : PN_NO_MEMORY;
    for (walker *w = t.walkers; w < t.walkers + WALKERS; w++) {
        PN_DELETE(run, w->frames, t.room);
        PN_DELETE(run, w->lacks, t.room * t.reach.table.lanes);
    }
    PN_DELETE(run, t.picks, t.room);
    pn_reach_end(&t.reach);
    pn_branches_end(&t.branches);
    pn_leave(run, outer);
    return quest->ranking->failed || run->halted ? pn_failure(run) : outcome;
}
