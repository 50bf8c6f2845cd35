/* Draws the frontier in SVG, as a staircase. An exact total says nothing of the budgets between its
 * points, so it gets only dots. */
#include "cli/text/failure.h"
#include "cli/text/numeral.h"
#include "cli/write/save.h"
#include "cli/write/write.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 800, HEIGHT = 500, LEFT = 110, RIGHT = 755, TOP = 56, BOTTOM = 436, MOST_DOTS = 80 };

/* Ticks from first * step to last * step, where the step is 1, 2 or 5 times 10^exponent. */
typedef struct axis {
    int step, exponent, first, last;
    double start, end; /* in pixels */
} axis;

/* Makes an axis that covers both numbers, and 0. */
static axis axis_for(pannier_decimal a, pannier_decimal b, double start, double end) {
    long double least = fminl(fminl(numeral_to_long_double(a), numeral_to_long_double(b)), 0);
    long double greatest = fmaxl(fmaxl(numeral_to_long_double(a), numeral_to_long_double(b)), 0);
    greatest = greatest > least ? greatest : 1;
    int exponent = (int)floorl(log10l(greatest - least)) - 1;
    double low = (double)(least / powl(10, exponent));
    double high = (double)(greatest / powl(10, exponent));
    int step = high - low <= 14 ? 2 : high - low <= 35 ? 5 : high - low <= 70 ? 10 : 20;
    return (axis){.step = step,
                  .exponent = exponent,
                  .first = (int)floor(low / step + 1e-9),
                  .last = (int)ceil(high / step - 1e-9),
                  .start = start,
                  .end = end};
}

static double place(axis along, pannier_decimal number) {
    long double steps = numeral_to_long_double(number) /
                        numeral_to_long_double((pannier_decimal){
                            .digits = along.step, .exponent = along.exponent, .truncated = 0});
    return along.start +
           (along.end - along.start) * (double)(steps - along.first) / (along.last - along.first);
}

static bool is_below(pannier_decimal a, pannier_decimal b) {
    return numeral_to_long_double(a) < numeral_to_long_double(b);
}

static pannier_decimal last_budget(const answer *a) {
    pannier_decimal heaviest = answer_point(a, a->result->point_count - 1).weight;
    pannier_decimal total = {.digits = a->result->weight,
                             .exponent = a->result->weight_unit.exponent};
    return a->in->has_capacity ? a->in->capacity : is_below(total, heaviest) ? heaviest : total;
}

/* Under an exact total, the values need not rise. */
static axis value_axis(const answer *a) {
    pannier_decimal least = answer_point(a, 0).value;
    pannier_decimal greatest = least;
    for (size_t i = 1; i < a->result->point_count; i++) {
        pannier_decimal value = answer_point(a, i).value;
        least = is_below(value, least) ? value : least;
        greatest = is_below(greatest, value) ? value : greatest;
    }
    return axis_for(least, greatest, BOTTOM, TOP);
}

static void put_text(GString *svg, double x, double y, const char *attributes, const char *text) {
    g_autofree char *safe = printable(text);
    g_autofree char *escaped = g_markup_escape_text(safe, -1);
    g_string_append_printf(svg, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes,
                           escaped);
}

static void put_ticks(GString *svg, axis along, bool horizontal) {
    for (int i = along.first; i <= along.last; i++) {
        pannier_decimal tick = {
            .digits = (int64_t)i * along.step, .exponent = along.exponent, .truncated = 0};
        double at = place(along, tick);
        char label[NUMERAL_BYTES];
        numeral_write(label, tick.digits, tick.exponent);
        if (along.exponent > 7 || along.exponent < -7)
            (void)snprintf(label, sizeof label, "%.3Lg", numeral_to_long_double(tick));
        const char *colour = i == 0 ? "#555" : "#e4e4e4";
        if (horizontal) {
            g_string_append_printf(svg, "<path d=\"M%.1f %dV%d\" stroke=\"%s\"/>\n", at, TOP,
                                   BOTTOM, colour);
            put_text(svg, at, BOTTOM + 20, "text-anchor=\"middle\"", label);
        } else {
            g_string_append_printf(svg, "<path d=\"M%d %.1fH%d\" stroke=\"%s\"/>\n", LEFT, at,
                                   RIGHT, colour);
            put_text(svg, LEFT - 8, at + 4, "text-anchor=\"end\"", label);
        }
    }
}

/* Steps too small to see are left out, so that the file stays small. */
static void put_steps(GString *svg, const answer *a, axis across, axis up) {
    const pannier_result *r = a->result;
    g_autoptr(GString) dots = g_string_new(NULL);
    g_autoptr(GString) path = g_string_new(NULL);
    bool exact = a->in->rules.flags & PANNIER_EXACT;
    double last_x = 0;
    double last_y = 0;
    for (size_t i = 0; i < r->point_count; i++) {
        double x = place(across, answer_point(a, i).weight);
        double y = place(up, answer_point(a, i).value);
        if (x - last_x < 0.5 && fabs(y - last_y) < 0.5 && i + 1 < r->point_count)
            continue;
        g_string_append_printf(path, i == 0 ? "M%.1f %.1f" : "H%.1fV%.1f", x, y);
        if (exact || r->point_count <= MOST_DOTS)
            g_string_append_printf(
                dots, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"#1f6fb2\"/>\n", x, y);
        last_x = x;
        last_y = y;
    }
    if (!exact)
        g_string_append_printf(
            svg, "<path fill=\"none\" stroke=\"#1f6fb2\" stroke-width=\"2\" d=\"%sH%.1f\"/>\n",
            path->str, place(across, last_budget(a)));
    g_string_append(svg, dots->str);
}

bool write_plot(const answer *a, const char *path, GError **error) {
    axis across = axis_for(answer_point(a, 0).weight, last_budget(a), LEFT, RIGHT);
    axis up = value_axis(a);
    g_autofree char *file = g_path_get_basename(a->name);
    g_autofree char *title = g_strdup_printf("What each budget buys: %s", file);
    g_autofree char *budget = g_strdup_printf("Budget (%s)", a->in->titles[ROLE_WEIGHT]);
    g_autofree char *best = g_strdup_printf("Best total (%s)", a->in->titles[ROLE_VALUE]);
    g_autoptr(GString) svg = g_string_new(NULL);
    g_string_append_printf(svg,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                           "viewBox=\"0 0 %d %d\" "
                           "font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n"
                           "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n",
                           WIDTH, HEIGHT, WIDTH, HEIGHT);
    put_ticks(svg, across, true);
    put_ticks(svg, up, false);
    put_steps(svg, a, across, up);
    put_text(svg, LEFT, 32, "font-size=\"17\"", title);
    put_text(svg, (LEFT + RIGHT) / 2.0, HEIGHT - 16, "text-anchor=\"middle\" font-size=\"14\"",
             budget);
    put_text(svg, -(TOP + BOTTOM) / 2.0, 22,
             "text-anchor=\"middle\" font-size=\"14\" transform=\"rotate(-90)\"", best);
    g_string_append(svg, "</svg>\n");
    return save(path, (slice){.at = svg->str, .length = svg->len}, error);
}
