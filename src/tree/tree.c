#include "tree/tree.h"

#include "runtime/stats.h"
#include "runtime/team.h"
#include "runtime/workspace.h"

static void walk(void *context, size_t index) {
    pn_tree *t = context;
    if (!pn_stopped(t->run))
        t->form->walk(t, &t->walkers[t->busy[index]]);
}

static void update(pn_tree *t) {
    const pn_quest *q = t->quest;
    int64_t base = q->menu->pricing->value;
    t->margin = pn_quest_margin(q, q->ranking->sought);
    t->sought = pn_max_wide(q->ranking->sought, q->aim) - base;
    t->wanted = pn_quest_target(q) - base;
    t->most = q->bound - base;
    if (t->form && t->form->seek && !t->form->seek(t))
        t->margin = -1;
}

static void rank_find(pn_tree *t, pn_walker *w, pn_pick *picks) {
    w->found = false;
    if (w->value < t->wanted)
        return;
    pn_rank(t->quest->ranking, picks, t->form->picks(t, w, picks),
            (int64_t)(t->quest->menu->pricing->value + w->value));
    update(t);
}

/* Only a walker that has used its whole round has work to spare. Returns how many are busy. */
static size_t end_round(pn_tree *t, pn_pick *picks) {
    size_t idle = 0;
    size_t busy = 0;
    for (pn_walker *w = t->walkers; w < t->walkers + t->count; w++)
        if (w->found)
            rank_find(t, w, picks);
    for (pn_walker *w = t->walkers; w < t->walkers + t->count; w++) {
        for (int tries = 0; tries < 2 && w->busy && w->work >= pn_tuning.round_work; tries++) {
            while (idle < t->count && t->walkers[idle].busy)
                idle++;
            if (idle < t->count && !t->form->send(t, &t->walkers[idle], w))
                t->count = idle; /* none after it has ever been sent */
        }
        t->quest->work += (double)w->work;
        pn_count_cells(t->run, w->work);
        w->work = 0;
    }
    for (size_t i = 0; i < t->count; i++)
        if (t->walkers[i].busy)
            t->busy[busy++] = (uint8_t)i;
    return busy;
}

static pn_outcome play_rounds(pn_tree *t, pn_pick *picks) {
    pn_quest *q = t->quest;
    update(t);
    if (t->margin >= 0 && !t->form->send(t, t->walkers, NULL))
        return PN_NO_MEMORY;
    for (size_t busy = 0; (busy = end_round(t, picks)) > 0;) {
        pn_quest_worked(q, q->work);
        update(t);
        if (t->margin < 0)
            break;
        if (t->run->halted)
            return PN_STOPPED;
        if (q->work > q->work_limit)
            return PN_OPEN;
        pn_parallel_for(t->run, busy, (double)(busy * pn_tuning.round_work), walk, t);
    }
    return PN_NONE;
}

/* Rows over the cost bound the pieces of a run poorly. A certificate sees values to about 25 bits,
 * which must be enough to see the margin. */
static const pn_tree_form *choose_form(const pn_tree *t) {
    const pn_menu *menu = t->quest->menu;
    pn_wide size = 0;
    if (!pn_many_bind(menu->c, menu->pricing) && t->branches.count < 2 * menu->count)
        return &pn_reach_tree;
    for (size_t i = 0; i < t->branches.count; i++)
        size += pn_abs(pn_branch_amount(menu, menu->c->values, &t->branches.list[i]));
    pn_wide margin = menu->bound / menu->pricing->scale - menu->pricing->value - t->sought;
    return size >> pn_tuning.linear_bits <= margin ? &pn_linear_tree : &pn_reach_tree;
}

pn_outcome pn_walk_menu(pn_quest *quest, const pn_basis *basis) {
    pn_run *run = quest->menu->c->run;
    pn_tree t = {.count = PN_WALKERS, .quest = quest, run};
    update(&t);
    if (t.margin < 0)
        return PN_NONE;
    pn_pick *picks = NULL;
    pn_outcome outcome = PN_NO_MEMORY;
    if (pn_list_branches(quest->menu, t.margin, &t.branches) &&
        PN_NEW(run, picks, t.branches.count)) {
        t.form = choose_form(&t);
        pn_technique outer = pn_enter(run, t.form == &pn_linear_tree ? PN_LINEAR_TREE : PN_TREE);
        quest->work = (double)t.branches.count * pn_tuning.step_work;
        outcome = t.form->begin(&t, basis) ? play_rounds(&t, picks) : PN_NO_MEMORY;
        t.form->end(&t);
        pn_leave(run, outer);
    }
    PN_DELETE(run, picks, t.branches.count);
    pn_branches_end(&t.branches);
    return quest->ranking->failed || run->halted ? pn_failure(run) : outcome;
}
