/* Reads the arrays of "constraints", "needs" and "conflicts", one event of the parser at a time. */
#ifndef CLI_READ_JSON_LINEAR_H
#define CLI_READ_JSON_LINEAR_H

#include "cli/instance/instance.h"
#include "cli/read/json_stream.h"

/* Set the first three fields, and pass it the events that follow the opening bracket. Clear its
 * draft if it is not read to the end. */
typedef struct linear_reader {
    instance *in;
    char mark;
    rule_id rule;
    int depth; /* 0 between the array's members, 1 within one, 2 within an array of that */
    bool ended;
    int key;       /* the current key of a constraint */
    unsigned seen; /* a bit for each key that it has had */
    constraint_draft draft;
    size_t pair[2], paired; /* the positions of a pair so far, and their number */
} linear_reader;

bool json_linear_take(linear_reader *r, json_event event, slice text, unsigned line,
                      GError **error);

/* Checks the positions against the items, once both have been read. */
bool json_linear_check(const instance *in, unsigned line, GError **error);

#endif
