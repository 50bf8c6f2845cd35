/* The list of open nodes: best-first selection, pruning by the cutoff, and the global bound. */
#include "search/open_nodes.h"

#include "runtime/workspace.h"

#include <string.h>

enum { LEAST_NODES = 8 }; /* that any model has room for */

static void close_node(pn_search *search, size_t place) {
    pn_node **at = &search->open[place];
    pn_forget_base(search->pool); /* it may be this node's */
    pn_release_node(*at);
    memmove(at, at + 1, (--search->open_count - place) * sizeof(void *));
}

bool pn_open_root(pn_search *search) {
    if (!(search->root = pn_root_node(search->model, &search->living)))
        return false;
    search->open = &search->root;
    search->open_count = 1;
    search->columns.model = search->model;
    if (pn_is_empty(search->model))
        pn_limit_node(search->root, -PN_INFINITY);
    return true;
}

/* A node has a key, a base and a least cost for each group, and may have a bound on each item. */
static size_t most_nodes(const pn_search *search) {
    const pn_model *model = search->model;
    size_t group_bytes = 2 * sizeof(uint32_t) + sizeof(pn_assignment) + 1;
    size_t bytes = sizeof(pn_node) + model->groups * group_bytes + model->n * sizeof(int64_t);
    size_t fitting = pn_row_allowance(model->run) / pn_tuning.node_allowance / bytes;
    return pn_min_size(pn_max_size(fitting, LEAST_NODES), pn_tuning.most_nodes);
}

pn_node *pn_select_node(pn_search *search) {
    pn_pool *pool = search->pool;
    pn_node *best = NULL;
    for (size_t i = search->open_count; i-- > 0;) {
        pn_node *node = search->open[i];
        pn_limit_node(node, pn_min_wide(node->relaxation_owner->bound, pool->bound));
        if (node->fallback)
            pn_limit_node(node, node->fallback->bound);
        if (node->bound < pool->cutoff) {
            search->closed_bound = pn_max_wide(search->closed_bound, node->bound);
            close_node(search, i);
        } else if (!best || node->bound > best->bound) {
            best = node;
        }
    }
    pn_limit_pool(pool,
                  best ? pn_max_wide(best->bound, search->closed_bound) : search->closed_bound);
    return best && 2 * search->living > most_nodes(search) ? search->open[search->open_count - 1]
                                                           : best;
}

bool pn_may_branch(const pn_search *search) { return search->living + 2 <= most_nodes(search); }

/* The child of the greater bound goes last, or else the second. */
bool pn_replace_node(pn_search *search, pn_node *node, pn_node *const children[2],
                     bool speculation) {
    pn_node **open = search->open;
    if (open == &search->root &&
        !(open = pn_alloc(search->model->run, most_nodes(search), sizeof(void *)))) {
        pn_release_node(children[0]);
        pn_release_node(children[1]);
        return false;
    }
    open[0] = search->open[0];
    search->open = open;
    if (speculation && !node->fallback)
        node->fallback = children[0]->fallback = children[1]->fallback = node;
    size_t place = 0;
    while (open[place] != node)
        place++;
    close_node(search, place);
    bool swapped = children[0]->bound > children[1]->bound;
    open[search->open_count++] = children[swapped];
    open[search->open_count++] = children[!swapped];
    assert(search->open_count <= search->living && search->living <= most_nodes(search));
    return true;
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
    if (search->open != &search->root)
        pn_free(model->run, search->open, most_nodes(search), sizeof(void *));
    pn_branching_columns_end(&search->columns);
}
