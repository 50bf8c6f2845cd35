/* Lays out a sheet that has no header, whose columns --columns gives in order. */
#ifndef CLI_SHEET_HEADLESS_H
#define CLI_SHEET_HEADLESS_H

#include "cli/instance/instance.h"
#include "cli/sheet/rows.h"

/* Sets the instance's layout, and the source's delimiter if it has one. */
bool header_from_order(row_source *rows, const settings *s, instance *in, GError **error);

#endif
