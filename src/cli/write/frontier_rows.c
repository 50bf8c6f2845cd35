/* Lays a frontier out in two ways: by point, to read down the curve, and by item, to see which are
 * chosen at every budget. */
#include "cli/write/frontier_rows.h"

#include "cli/text/failure.h"
#include "cli/write/frontier_points.h"
#include "cli/write/row_builder.h"

enum { MOST_POINT_COLUMNS = 16000, MOST_ITEM_CELLS = 2000000 };

static void add_title(row_builder *b, const char *before, const char *title) {
    g_autofree char *text = g_strconcat(before, title, NULL);
    row_add_text(b, text, USE_TITLE);
}

static void add_point_titles(row_builder *b, const instance *in, bool brief) {
    static const char *const titles[] = {"per unit", "items chosen", "added", "dropped",
                                         "selection"};
    for (int extra = 0; extra < 2; extra++) {
        add_title(b, extra ? "extra " : "", in->titles[ROLE_WEIGHT]);
        add_title(b, extra ? "extra " : "", in->titles[ROLE_VALUE]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(titles) - brief; i++)
        add_title(b, "", titles[i]);
}

static void add_step(row_builder *b, const answer *a, size_t point) {
    if (point == 0) {
        for (int blanks = 3; blanks > 0; blanks--)
            row_add_text(b, "", USE_AMOUNT);
        return;
    }
    frontier_step step = frontier_step_to(a, point);
    row_add_number(b, step.weight, USE_AMOUNT);
    row_add_number(b, step.value, USE_AMOUNT);
    row_add_figure(b, (figure){.text = step.rate, .is_number = true});
}

static void add_names(row_builder *b, const answer *a, const pannier_selection *taken,
                      const pannier_selection *other, bool brief) {
    g_autofree char *names =
        taken ? selection_beyond(a, taken, other, brief ? CHANGES_IN_A_CELL : SIZE_MAX) : NULL;
    row_add_text(b, names ? names : "", USE_LABEL);
}

static void add_point(row_builder *b, const answer *a, size_t point, bool brief) {
    const pannier_selection *own = &a->result->point_selections[point];
    const pannier_selection *before = point > 0 ? own - 1 : NULL;
    b->mark = MARK_LISTED;
    row_add_number(b, answer_point(a, point).weight, USE_AMOUNT);
    row_add_number(b, answer_point(a, point).value, USE_AMOUNT);
    add_step(b, a, point);
    row_add_number(b, (pannier_decimal){.digits = (int64_t)own->item_count}, USE_AMOUNT);
    add_names(b, a, own, before, brief);
    add_names(b, a, before, own, brief);
    if (!brief)
        add_names(b, a, own, NULL, false);
}

static bool visit_points(const answer *a, bool brief, row_visitor *visit, void *context,
                         GError **error) {
    g_auto(row_builder) b = row_builder_new(visit, context, error);
    add_point_titles(&b, a->in, brief);
    for (size_t point = 0; row_end(&b) && point < a->result->point_count; point++)
        add_point(&b, a, point, brief);
    return !*error;
}

bool frontier_rows(const answer *a, const source *from, row_visitor *visit, void *context,
                   GError **error) {
    (void)from;
    return visit_points(a, false, visit, context, error);
}

bool frontier_brief_rows(const answer *a, const source *from, row_visitor *visit, void *context,
                         GError **error) {
    (void)from;
    return visit_points(a, true, visit, context, error);
}

static void add_item_titles(row_builder *b, const answer *a) {
    const instance *in = a->in;
    add_title(b, "", in->names.length ? in->titles[ROLE_NAME] : "item");
    add_title(b, "", in->titles[ROLE_VALUE]);
    add_title(b, "", in->titles[ROLE_WEIGHT]);
    add_title(b, "", "times chosen");
    for (size_t point = 0; point < a->result->point_count; point++) {
        char text[NUMERAL_BYTES];
        pannier_decimal weight = answer_point(a, point).weight;
        add_title(b, "at ", numeral_write(text, weight.digits, weight.exponent));
    }
}

/* `passed` counts the items of each point's selection that earlier rows have shown. */
static void add_item(row_builder *b, const answer *a, size_t item, size_t times, size_t *passed) {
    item_label room;
    b->mark = MARK_LISTED;
    row_add_text(b, answer_item_name(a, item, &room), USE_NAME);
    row_add_number(b, instance_value(a->in, item), USE_AMOUNT);
    row_add_number(b, instance_weight(a->in, item), USE_AMOUNT);
    row_add_number(b, (pannier_decimal){.digits = (int64_t)times}, USE_AMOUNT);
    for (size_t point = 0; point < a->result->point_count; point++) {
        const pannier_selection *own = &a->result->point_selections[point];
        bool taken = passed[point] < own->item_count && own->items[passed[point]] == item;
        row_add_number(
            b, (pannier_decimal){.digits = taken ? selection_copies(own, passed[point]++) : 0},
            USE_AMOUNT);
        if (taken)
            row_mark_last_cell(b);
    }
}

static bool check_size(size_t points, size_t items, GError **error) {
    return (points <= MOST_POINT_COLUMNS && items * points <= MOST_ITEM_CELLS) ||
           fail(error,
                "%zu points of %zu items are past a workbook's limits of %d points and %d cells; "
                "ask for fewer with --points, or write CSV instead",
                points, items, MOST_POINT_COLUMNS, MOST_ITEM_CELLS);
}

static void add_items(row_builder *b, const answer *a, const size_t *times) {
    size_t *passed = g_new0(size_t, a->result->point_count + 1);
    add_item_titles(b, a);
    row_end(b);
    for (size_t item = 0; item < instance_size(a->in) && !b->stopped; item++) {
        if (times[item] == 0)
            continue;
        add_item(b, a, item, times[item], passed);
        row_end(b);
    }
    g_free(passed);
}

bool frontier_item_rows(const answer *a, const source *from, row_visitor *visit, void *context,
                        GError **error) {
    const pannier_result *r = a->result;
    g_auto(row_builder) b = row_builder_new(visit, context, error);
    size_t *times = g_new0(size_t, instance_size(a->in) + 1);
    size_t items = 0;
    (void)from;
    for (size_t point = 0; point < r->point_count; point++)
        for (size_t k = 0; k < r->point_selections[point].item_count; k++)
            items += times[r->point_selections[point].items[k]]++ == 0;
    if (check_size(r->point_count, items, error))
        add_items(&b, a, times);
    g_free(times);
    return !*error;
}
