/* Reads the A1 notation. */
#include "cli/xlsx/cell_range.h"

#include "cli/sheet/rows.h"

#include <stdlib.h>

const char *cell_place_of(const char *name, size_t *column, unsigned *line) {
    size_t letters = 0;
    for (name += *name == '$'; g_ascii_isalpha(*name) && letters <= MOST_SHEET_COLUMNS; name++)
        letters = 26 * letters + (size_t)(g_ascii_toupper(*name) - 'A' + 1);
    *column = letters > 0 ? letters - 1 : *column;
    char *end = NULL;
    unsigned long digits = strtoul(name + (*name == '$'), &end, 10);
    *line = (unsigned)MIN(digits, LAST_LINE + 1);
    return end;
}

cell_range cell_range_of(const char *name) {
    cell_range range = {0};
    const char *rest = cell_place_of(name, &range.first_column, &range.first_line);
    cell_place_of(*rest == ':' ? rest + 1 : name, &range.last_column, &range.last_line);
    return range;
}
