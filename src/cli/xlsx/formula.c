/* Recognises SUM(C2:C9), SUBTOTAL(109,Table[Cost]) and C4+C9. Workbooks store every formula in
 * English, whatever language they show. */
#include "cli/xlsx/formula.h"

#include "cli/sheet/rows.h"
#include "cli/xlsx/cell_range.h"

enum { LONGEST_FORMULA = 8192 };

#define PLACE "\\$?[A-Z]{1,3}\\$?\\d++"
#define RANGE PLACE "(?::" PLACE ")?"
#define FUNCTION "(?:SUM\\(|SUBTOTAL\\(\\d++,|(?:_xlfn\\.)?AGGREGATE\\(9,\\d,)"
#define TERM "(?:" FUNCTION RANGE "(?:[,+]" RANGE ")*+\\)|" PLACE ")"
#define TERMS "\\+?" TERM "(?:\\+" TERM ")*+"

static struct {
    GRegex *sum;    /* a sum of ranges on this sheet, perhaps rounded */
    GRegex *column; /* the subtotal of a table's column, as in its totals row */
    GRegex *range, *function;
} patterns;

static GRegex *compile(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
}

/* Finds whether all of a sum's ranges lie in the cell's column, or all in its row. A lone reference
 * is a copy and not a sum, unless a function adds it up. */
static unsigned direction_of(const char *formula, unsigned line, size_t column) {
    g_autoptr(GMatchInfo) match = NULL;
    bool down = true;
    bool across = true;
    int ranges = 0;
    for (g_regex_match(patterns.range, formula, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL), ranges++) {
        g_autofree char *name = g_match_info_fetch(match, 0);
        cell_range range = cell_range_of(name);
        down = down && range.first_column == column && range.last_column == column;
        across = across && range.first_line == line && range.last_line == line;
    }
    bool adds = ranges > 1 || g_regex_match(patterns.function, formula, 0, NULL);
    return !adds ? 0 : down ? SUMS_DOWN : across ? SUMS_ACROSS : 0;
}

unsigned formula_sums(const char *formula, unsigned line, size_t column) {
    if (!patterns.sum) {
        patterns.sum = compile("\\A(?:" TERMS "|ROUND\\(" TERMS ",-?\\d++\\))\\z");
        patterns.column = compile("\\ASUBTOTAL\\(\\d++,[^[(]*+\\[[^]@[]++\\]\\)\\z");
        patterns.range = compile(RANGE);
        patterns.function = compile(FUNCTION);
    }
    if (strlen(formula) > LONGEST_FORMULA || !strpbrk(formula, "(+"))
        return 0;
    g_autoptr(GString) tight = g_string_new(formula);
    g_string_replace(tight, " ", "", 0);
    if (g_regex_match(patterns.column, tight->str, 0, NULL))
        return SUMS_DOWN;
    return g_regex_match(patterns.sum, tight->str, 0, NULL) ? direction_of(tight->str, line, column)
                                                            : 0;
}
