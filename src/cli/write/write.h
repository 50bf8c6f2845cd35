/* Saves an answer as a file. Each function is in the file of its own name. */
#ifndef CLI_WRITE_WRITE_H
#define CLI_WRITE_WRITE_H

#include "cli/read/reader.h"
#include "cli/write/answer.h"

/* These save the rows of a selection or of a frontier. A workbook has a summary too. */
bool write_csv(const answer *a, const source *from, const char *path, GError **error);
bool write_workbook(const answer *a, const source *from, const char *path, GError **error);

/* Draws a frontier as SVG. */
bool write_plot(const answer *a, const char *path, GError **error);

#endif
