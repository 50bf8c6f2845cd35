/* Sets up the rows of an open file, and closes it. */
#include "cli/read/reader.h"

void source_set_rows(source *from, row_source rows, const settings *s) {
    from->untransposed = rows;
    from->transposition = (transposition){.rows = &from->untransposed, .limits = &from->limits};
    from->rows = s->transpose ? transposed_rows(&from->transposition) : rows;
}

void source_close(source *from) {
    g_clear_pointer(&from->book, workbook_release);
    json_records_close(&from->records);
    input_close(&from->text);
}
