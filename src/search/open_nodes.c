/* The list of open nodes: best-first selection, pruning by the cutoff, and the global bound. */
#include "search/open_nodes.h"

#include "runtime/workspace.h"

#include <string.h>

static void close_node(pn_search *search, size_t place) {
    pn_node **at = &search->open[place];
    search->pool->ranks.base = NULL; /* it may be this node's */
    pn_release_node(*at);
    memmove(at, at + 1, (--search->open_count - place) * sizeof(void *));
}

bool pn_open_root(pn_search *search) {
    if (!(search->root = pn_root_node(search->model)))
        return false;
    search->open[search->open_count++] = search->root;
    if (pn_is_empty(search->model))
        pn_limit_node(search->root, -PN_INFINITY);
    return true;
}

pn_node *pn_select_node(pn_search *search) {
    pn_pool *pool = search->pool;
    pn_node *best = NULL;
    for (size_t i = search->open_count; i-- > 0;) {
        pn_node *node = search->open[i];
        pn_limit_node(node, pn_min_wide(node->same_items->bound, pool->bound));
        if (node->bound < pool->cutoff) {
            search->closed_bound = pn_max_wide(search->closed_bound, node->bound);
            close_node(search, i);
        } else if (!best || node->bound > best->bound) {
            best = node;
        }
    }
    pn_limit_pool(pool,
                  best ? pn_max_wide(best->bound, search->closed_bound) : search->closed_bound);
    return best;
}

bool pn_may_branch(const pn_search *search) {
    size_t count = search->open_count;
    return count == 1 ||
           (count < PN_MOST_OPEN_NODES && count * search->model->groups < pn_tuning.node_groups);
}

void pn_replace_node(pn_search *search, pn_node *node, pn_node *const children[2]) {
    size_t place = 0;
    while (search->open[place] != node)
        place++;
    close_node(search, place);
    assert(search->open_count + 2 <= PN_MOST_OPEN_NODES);
    search->open[search->open_count++] = children[0];
    search->open[search->open_count++] = children[1];
}

bool pn_reserve_selection(pn_search *search) {
    return search->selection ||
           PN_NEW(search->model->run, search->selection, search->model->groups);
}

void pn_search_end(pn_search *search) {
    const pn_model *model = search->model;
    while (search->open_count > 0)
        close_node(search, search->open_count - 1);
    PN_DELETE(model->run, search->selection, model->groups);
    PN_DELETE(model->run, search->ranks, model->n);
    PN_DELETE(model->run, search->unit_columns, 2 * model->n + 1);
}
