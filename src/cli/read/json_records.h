/* Presents JSON records as a table. They are an array of flat objects, or a sequence of them. */
#ifndef CLI_READ_JSON_RECORDS_H
#define CLI_READ_JSON_RECORDS_H

#include "cli/read/input.h"
#include "cli/sheet/rows.h"

typedef struct json_records {
    input *text;
    GPtrArray *keys;    /* the keys of all records, in order of first appearance */
    GHashTable *places; /* maps a key to its position among those, plus 1 */
} json_records;

/* Whether a text starts with records, and not with an instance. */
bool json_has_records(input head);

/* Reads the whole text once, to collect the keys. Close it whether or not this succeeds. */
bool json_records_open(json_records *records, input *text, GError **error);
void json_records_close(json_records *records);

/* Line 1 has the keys, and the records follow. */
row_source json_records_rows(json_records *records);

#endif
