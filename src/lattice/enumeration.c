/* Reshapes a region, and searches its slices. */
#include "lattice/enumeration.h"

#include "lattice/basis_reduction.h"
#include "lattice/range_tableau.h"
#include "runtime/tuning.h"
#include "runtime/workspace.h"

#include <math.h>

enum {
    FRESH_PIVOTS = 512,        /* after which a tableau is started again */
    COARSE_NARROWING = 1 << 20 /* beyond which the tableau's tolerances matter */
};

/* The search of one reshaped region. A slice is the same region with its last coordinates fixed: a
 * smaller dimension, and another origin. Slices of one dimension differ only in that origin, so
 * they share a tableau for each end of their last coordinate's range. */
typedef struct slicing {
    pn_point_search *search;
    pn_region *region;
    size_t dimension;           /* of the whole region */
    int64_t reshaped_value;     /* the floor on the value when it was reshaped */
    double reshaping_work;      /* that the reshaping took */
    pn_range_tableau *tableaux; /* two for each dimension; one with no cells has not been used */
} slicing;

/* Moves the low side of the last row up to the search's floor. False if it passes the high one. */
static bool follow_floor(pn_region *region, const pn_point_search *search) {
    size_t last = region->rows - 1;
    if (search->least_value > region->high[last])
        return false;
    region->low[last] = pn_max(region->low[last], search->least_value);
    return true;
}

/* The tableau has just been started. */
static bool find_radii(pn_region *region, const pn_range_tableau *tableau, pn_effort *effort) {
    pn_row_factors factors;
    for (size_t k = 0; k < region->dimension; k++) {
        pn_coordinate_factors(tableau, region, k, &factors);
        region->radii[k] = pn_propose_radius(region, &factors);
    }
    bool proved = pn_radii_fit(region);
    for (size_t k = 0; k < region->dimension && proved; k++) {
        pn_coordinate_factors(tableau, region, k, &factors);
        proved = pn_proves_radius(region, k, &factors);
    }
    pn_count_operations(effort, region->rows * region->rows * (region->dimension + 8));
    return proved;
}

/* Moves one side of a row in to the relaxation's extreme, rounded. False if the region is empty. */
static bool tighten_side(pn_region *region, size_t row, int sign, pn_range_tableau *tableau,
                         pn_effort *effort) {
    int64_t function[PN_MOST_DIMENSION];
    for (size_t j = 0; j < region->dimension; j++)
        function[j] = sign * pn_basis_vector(region, j)[row];
    int64_t greatest = 0;
    pn_aim_at_row(tableau, region, row, sign);
    if (!pn_find_greatest(tableau, region, function, &greatest, effort))
        return false;
    pn_wide side = region->origin[row] + (pn_wide)sign * greatest;
    if (sign > 0 ? side < region->low[row] : side > region->high[row])
        return false;
    *(sign > 0 ? &region->high[row] : &region->low[row]) =
        pn_clamp(side, region->low[row], region->high[row]);
    return true;
}

/* The same for all, but those sides that an earlier optimum has touched. */
static bool tighten_box(pn_region *region, pn_range_tableau *tableau, pn_effort *effort) {
    bool touched[PN_MOST_REGION_ROWS][2] = {{false}};
    for (size_t i = region->rows; i-- > 0;) {
        for (int end = 0; end < 2 && region->low[i] < region->high[i]; end++) {
            if (touched[i][end])
                continue;
            if (!tighten_side(region, i, end ? 1 : -1, tableau, effort))
                return false;
            for (size_t k = 0; k < tableau->width; k++)
                touched[tableau->nonbasic[k]][tableau->at_high[k]] = true;
        }
    }
    return true;
}

/* The most that a row has narrowed by, since the basis was reduced. */
static double narrowing_of(const pn_region *region) {
    double most = 1;
    for (size_t i = 0; i < region->rows; i++)
        most = fmax(most, pn_wanted_scale(region, i) / region->scales[i]);
    return most;
}

/* PN_FOUND, with a new tableau and radii that hold; or what pn_enumerate_region is to return. */
static pn_outcome reduce(pn_region *region, size_t depth, pn_range_tableau *tableau,
                         pn_effort *effort) {
    pn_outcome outcome = pn_reduce_basis(region, depth, effort);
    if (outcome != PN_FOUND)
        return outcome;
    pn_start_range_tableau(tableau, region, 1, effort);
    return find_radii(region, tableau, effort) ? PN_FOUND : PN_OPEN;
}

/* Returns as `reduce` does. A row that narrows greatly was measured too coarsely, so the box is
 * then tightened again. */
static pn_outcome reshape_region(pn_region *region, pn_effort *effort) {
    pn_range_tableau tableau;
    if (!PN_NEW(effort->run, tableau.cells, region->rows * region->dimension))
        return PN_NO_MEMORY;
    pn_outcome outcome = PN_FOUND;
    for (double narrowing = INFINITY; outcome == PN_FOUND && narrowing > COARSE_NARROWING;) {
        outcome = reduce(region, 1, &tableau, effort);
        if (outcome == PN_FOUND && !tighten_box(region, &tableau, effort))
            outcome = PN_NONE;
        narrowing = narrowing_of(region);
    }
    if (outcome == PN_FOUND)
        outcome = reduce(region, pn_tuning.insertion_depth, &tableau, effort);
    PN_DELETE(effort->run, tableau.cells, region->rows * region->dimension);
    return outcome;
}

/* With one coordinate left, each row gives an interval for it by division. */
static void intersect_line(const pn_region *line, int64_t range[2]) {
    for (size_t i = 0; i < line->rows && range[0] <= range[1]; i++) {
        int64_t step = line->basis[i];
        int64_t ends[2] = {line->low[i] - line->origin[i], line->high[i] - line->origin[i]};
        int64_t least = step < 0 ? -ends[1] : ends[0];
        int64_t most = step < 0 ? -ends[0] : ends[1];
        if (step != 0) {
            range[0] = pn_max(range[0], (int64_t)-pn_floor_div(-least, pn_abs(step)));
            range[1] = pn_min(range[1], (int64_t)pn_floor_div(most, pn_abs(step)));
        } else if (least > 0 || most < 0) {
            range[0] = range[1] + 1;
        }
    }
}

/* Narrows the range of the slice's last coordinate: range[0] <= t <= range[1]. PN_FOUND, PN_NONE if
 * it has no value, or PN_NO_MEMORY. */
static pn_outcome narrow_range(const slicing *own, int64_t range[2]) {
    pn_region *slice = own->region;
    pn_effort *effort = own->search->effort;
    size_t last = slice->dimension - 1;
    int64_t coordinate[PN_MOST_DIMENSION] = {0};
    if (!follow_floor(slice, own->search))
        return PN_NONE;
    if (last == 0) {
        pn_count_operations(effort, 16 * slice->rows);
        intersect_line(slice, range);
        return range[0] > range[1] ? PN_NONE : PN_FOUND;
    }
    for (int end = 0; end < 2; end++) {
        pn_range_tableau *tableau = &own->tableaux[2 * last + (size_t)end];
        int sign = end ? 1 : -1;
        bool unused = !tableau->cells;
        if (unused && !PN_NEW(effort->run, tableau->cells, slice->rows * slice->dimension))
            return PN_NO_MEMORY;
        if (unused || tableau->pivots > FRESH_PIVOTS)
            pn_start_range_tableau(tableau, slice, sign, effort);
        int64_t greatest = 0;
        coordinate[last] = sign;
        if (!pn_find_greatest(tableau, slice, coordinate, &greatest, effort))
            return PN_NONE;
        range[end] = sign * pn_min(sign * range[end], greatest);
        if (range[0] > range[1])
            return PN_NONE;
    }
    return PN_FOUND;
}

static pn_outcome visit_origin(const pn_region *region, pn_point_search *search) {
    bool inside = region->origin[region->rows - 1] >= search->least_value;
    for (size_t i = 0; i < region->rows; i++)
        inside &= region->low[i] <= region->origin[i] && region->origin[i] <= region->high[i];
    return !inside || search->visit(search, region->origin) ? PN_NONE : PN_OPEN;
}

static pn_outcome search_slice(const slicing *own);

/* Searches the slice in which the last coordinate is t. By the radii, nothing overflows. */
static pn_outcome search_child(const slicing *own, int64_t t) {
    pn_region *slice = own->region;
    const int64_t *vector = pn_basis_vector(slice, --slice->dimension);
    for (size_t i = 0; i < slice->rows; i++)
        slice->origin[i] += t * vector[i];
    pn_outcome outcome =
        slice->dimension > 0 ? search_slice(own) : visit_origin(slice, own->search);
    for (size_t i = 0; i < slice->rows; i++)
        slice->origin[i] -= t * vector[i];
    slice->dimension++;
    return outcome;
}

/* Whether a slice's search should start again from a new shape: it has cost as much as
 * reshaping would, most of it is still to come, and the slice has changed since the last time. */
static bool needs_reshaping(const slicing *own, double work, int64_t tried, int64_t left) {
    const pn_region *slice = own->region;
    bool changed =
        slice->dimension < own->dimension || slice->low[slice->rows - 1] > own->reshaped_value;
    return changed && slice->dimension > 1 && work > own->reshaping_work &&
           left / pn_tuning.untried_factor >= tried;
}

static pn_outcome search_slice(const slicing *own) {
    pn_region *slice = own->region;
    pn_point_search *search = own->search;
    double work_before = search->effort->work;
    int64_t radius = slice->radii[slice->dimension - 1];
    int64_t range[2] = {-radius, radius};
    pn_outcome outcome = narrow_range(own, range);
    if (outcome != PN_FOUND)
        return outcome;
    /* The values strictly between these two have been tried. */
    int64_t down = range[0] + (range[1] - range[0]) / 2;
    int64_t up = down + 1;
    for (int64_t tried = 0;; tried++) {
        int64_t below = pn_max(down - range[0] + 1, 0);
        int64_t above = pn_max(range[1] - up + 1, 0);
        if (below + above == 0)
            return PN_NONE;
        if (!pn_may_go_on(search->effort))
            return PN_OPEN;
        if (tried > 0 &&
            needs_reshaping(own, search->effort->work - work_before, tried, below + above))
            return pn_enumerate_region(slice, search);
        int64_t least_value = search->least_value;
        if ((outcome = search_child(own, below >= above ? down-- : up++)) != PN_NONE)
            return outcome;
        if (search->least_value > least_value && (outcome = narrow_range(own, range)) != PN_FOUND)
            return outcome;
        down = pn_min(down, range[1]);
        up = pn_max(up, range[0]);
    }
}

static pn_outcome search_slices(pn_region *region, pn_point_search *search, double reshaping_work) {
    pn_run *run = search->effort->run;
    slicing own = {.search = search,
                   .region = region,
                   .dimension = region->dimension,
                   .reshaped_value = region->low[region->rows - 1],
                   .reshaping_work = reshaping_work};
    if (!PN_NEW(run, own.tableaux, 2 * own.dimension))
        return PN_NO_MEMORY;
    for (size_t i = 0; i < 2 * own.dimension; i++)
        own.tableaux[i].cells = NULL;
    pn_outcome outcome = search_slice(&own);
    for (size_t i = 0; i < 2 * own.dimension; i++)
        PN_DELETE(run, own.tableaux[i].cells, region->rows * (i / 2 + 1));
    PN_DELETE(run, own.tableaux, 2 * own.dimension);
    return outcome;
}

pn_outcome pn_enumerate_region(const pn_region *region, pn_point_search *search) {
    pn_effort *effort = search->effort;
    if (region->dimension == 0)
        return visit_origin(region, search);
    pn_region *reshaped = pn_copy_region(effort->run, region);
    if (!reshaped)
        return PN_NO_MEMORY;
    double work_before = effort->work;
    pn_outcome outcome =
        follow_floor(reshaped, search) ? reshape_region(reshaped, effort) : PN_NONE;
    if (outcome == PN_FOUND)
        outcome = search_slices(reshaped, search, effort->work - work_before);
    pn_free_region(effort->run, reshaped);
    return outcome;
}
