/* An .xlsx workbook: its sheets, and what their cells refer to. */
#ifndef CLI_XLSX_WORKBOOK_H
#define CLI_XLSX_WORKBOOK_H

#include "cli/sheet/rows.h"
#include "cli/xlsx/cell_range.h"
#include "cli/xlsx/package.h"

typedef struct worksheet {
    const char *name, *path;
    bool hidden;
} worksheet;

typedef struct workbook {
    package package;
    GStringChunk *text;
    GArray *sheets;         /* of worksheet */
    GPtrArray *strings;     /* the shared strings */
    GArray *formats;        /* of cell_format, for each style */
    bool from_1904;         /* Its dates count from 1904, and not from 1900. */
    bool stale;             /* It asks to be recalculated when it is opened. */
    const worksheet *sheet; /* the current sheet */
    GArray *merged;         /* the current sheet's merged cells, as cell_range */
} workbook;

/* Opens a workbook, and borrows its bytes. Returns NULL on failure. */
workbook *workbook_open(slice bytes, read_limits *a, GError **error);
void workbook_release(workbook *book);

/* Appends a cell_range for the totals row of each table on its current sheet. */
bool workbook_find_totals(workbook *book, GArray *totals, GError **error);

/* Collects the runs of a string, without its phonetic guides. */
typedef struct rich_text {
    GString *text;
    bool phonetic;
} rich_text;

void rich_text_start(rich_text *r, const char *name);
bool rich_text_end(rich_text *r, const char *name, slice text, GError **error);

#endif
