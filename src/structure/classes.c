/* Classes by remainder, and clusters by splitting the sorted weights at unusually wide spaces. */
#include "structure/classes.h"

#include <math.h>

enum {
    TIGHT = 4, /* a cluster's least weight is this many times its spread */
    FEW = 9,   /* no space among fewer is unusual, so they must be much closer */
};

static bool add_class(pn_classes *classes, pn_item *items, size_t n) {
    if (classes->count == PN_MOST_CLASSES)
        return false;
    classes->list[classes->count++] =
        (pn_class){.items = items, .n = n, .base = items[n / 2].weight};
    return true;
}

static void find_lattice(pn_classes *classes) {
    int64_t lattice = 0;
    for (const pn_class *c = classes->list; c < classes->list + classes->count; c++)
        for (size_t i = 0; i < c->n && lattice != 1; i++)
            lattice = pn_gcd((int64_t)pn_abs(c->items[i].weight - c->base), lattice);
    classes->lattice = lattice ? lattice : 1;
}

/* Moves the items with this remainder to the front, and sorts them. */
static size_t take_remainder(pn_run *run, pn_item *items, size_t n, int64_t modulus,
                             int64_t remainder) {
    size_t count = 0;
    for (size_t i = 0; i < n && !pn_stopped_at(run, i); i++)
        if (items[i].weight % modulus == remainder)
            pn_swap_by_weight(items + i, items + count++);
    pn_sort_by_weight(run, items, count);
    return count;
}

/* Whether there is a class for each, beside the first. */
static bool has_few_remainders(const pn_item *items, size_t n, int64_t modulus) {
    int64_t seen[2 * PN_MOST_CLASSES] = {0};
    const size_t slots = sizeof seen / sizeof *seen;
    size_t count = 0;
    for (size_t i = 0; i < n && count < PN_MOST_CLASSES - 1; i++) {
        int64_t mark = items[i].weight % modulus + 1;
        size_t slot = pn_mix((uint64_t)mark) % slots;
        while (seen[slot] != 0 && seen[slot] != mark)
            slot = (slot + 1) % slots;
        count += seen[slot] == 0;
        seen[slot] = mark;
    }
    return count < PN_MOST_CLASSES - 1;
}

bool pn_classify_by_remainder(pn_run *run, pn_item *items, size_t n, int64_t modulus,
                              pn_classes *classes) {
    if (!has_few_remainders(items, n, modulus))
        return false;
    size_t done = take_remainder(run, items, n, modulus, 0);
    classes->list[0] = (pn_class){.items = items, .n = done};
    classes->count = 1;
    classes->resolution = 0;
    while (done < n && !run->halted) {
        int64_t remainder =
            items[done + pn_mix(done) % (n - done)].weight % modulus; /* a common one */
        size_t count = take_remainder(run, items + done, n - done, modulus, remainder);
        add_class(classes, items + done, count); /* has_few_remainders leaves room */
        done += count;
    }
    find_lattice(classes);
    return !run->halted && classes->count > 1;
}

/* Splits at the widest space between neighbours, while that is far wider than chance would make it:
 * among n uniform weights it is about spread * ln(n) / n. Weights that are no cluster are not
 * counted if they are the lightest, and else each is a class of its own. */
static bool split(pn_classes *classes, pn_item *items, size_t n, size_t depth) {
    int64_t spread = items[n - 1].weight - items[0].weight;
    int64_t widest = 0;
    size_t cut = 0;
    for (size_t i = 1; i < n; i++) {
        if (items[i].weight - items[i - 1].weight > widest) {
            widest = items[i].weight - items[i - 1].weight;
            cut = i;
        }
    }
    bool tight = spread <= items[0].weight / (n < FEW ? pn_tuning.cluster_closeness : TIGHT);
    bool lightest = items == classes->list[0].items + classes->list[0].n && classes->count == 1;
    if (widest > 1 && ((double)widest * (double)n > 2 * (2 + log((double)n)) * (double)spread ||
                       (!tight && !lightest)))
        return depth < PN_MOST_CLASSES && split(classes, items, cut, depth + 1) &&
               split(classes, items + cut, n - cut, depth + 1);
    if (!tight && lightest) {
        classes->list[0].n += n;
        return true;
    }
    classes->resolution =
        pn_max(classes->resolution,
               pn_clamp((pn_wide)(spread + 1) * (n / pn_tuning.hull_resolution + 1), 1, INT64_MAX));
    return add_class(classes, items, n);
}

bool pn_classify_by_cluster(pn_run *run, pn_item *items, size_t n, pn_classes *classes) {
    classes->list[0] = (pn_class){.items = items};
    classes->count = 1;
    classes->resolution = 0;
    if (!pn_sort_by_weight(run, items, n) || !split(classes, items, n, 0))
        return false;
    find_lattice(classes);
    /* One cluster of everything is the cardinality bound's job, and classes that are mostly single
     * items gain nothing. */
    return classes->count > (classes->list[0].n == 0 && classes->lattice == 1 ? 2 : 1) &&
           classes->count - 1 <= (n - classes->list[0].n) * 3 / 4;
}
