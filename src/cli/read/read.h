/* The readers. Each appends instances to `found`, or sets an error whose code is its line. */
#ifndef CLI_READ_READ_H
#define CLI_READ_READ_H

#include "cli/instance/instance.h"
#include "cli/read/input.h"
#include "cli/read/json_records.h"
#include "cli/sheet/transpose.h"
#include "cli/xlsx/workbook.h"

/* A file that has been read. With --output, a sheet's rows can be visited again. */
typedef struct source {
    read_limits limits;
    input text;
    workbook *book;
    json_records records;
    row_source rows; /* with an item in each */
    row_source untransposed;
    transposition transposition;
    file_format format;
} source;

/* Tells the formats apart by content, unless the settings name one. Every instance gets the
 * capacity and the rules that they give. Close the source whether or not this succeeds. */
bool source_read(source *from, const char *path, const settings *s, GPtrArray *found,
                 GError **error);
void source_close(source *from);

/* Sets the rows, given those that the file has. */
void source_set_rows(source *from, row_source rows, const settings *s);

/* The literature's formats. The guess is FORMAT_AUTO if the text is none of them. */
file_format guess_listing(input head, const settings *s);
bool read_listing(input *text, file_format format, const settings *s, GPtrArray *found,
                  GError **error);

bool read_orlib(input *text, GPtrArray *found, GError **error);
bool read_json(input *text, const settings *s, GPtrArray *found, GError **error);
bool read_pabulib(input *text, const settings *s, GPtrArray *found, GError **error);
bool read_workbook(source *from, const settings *s, GPtrArray *found, GError **error);

#endif
