/* Reads CSV and TSV as sheets. The search for the header also finds the delimiter of CSV. */
#include "cli/read/csv.h"

#include "cli/read/csv_rows.h"
#include "cli/sheet/sheet.h"

static bool read_delimited(source *from, bool tabs_only, const settings *s, GPtrArray *found,
                           GError **error) {
    if (s->transpose)
        input_keep_pipe(&from->text);
    source_set_rows(from, csv_rows(&from->text, ','), s);
    from->rows.tabs_only = tabs_only;
    return read_sheet(&from->rows, NULL, s, found, error);
}

static bool read_csv(source *from, const settings *s, GPtrArray *found, GError **error) {
    return read_delimited(from, false, s, found, error);
}

static bool read_tsv(source *from, const settings *s, GPtrArray *found, GError **error) {
    return read_delimited(from, true, s, found, error);
}

enum { TRAITS = IS_DELIMITED | TAKES_COLUMN_NAMES | TAKES_COLUMN_ORDER | TAKES_TRANSPOSE };

const reader csv_reader = {.name = "csv", .traits = TRAITS, .read = read_csv};
const reader tsv_reader = {.name = "tsv", .traits = TRAITS, .read = read_tsv};
