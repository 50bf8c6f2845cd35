/* Reads the "rules" object of a JSON instance, one event of the parser at a time. */
#ifndef CLI_READ_JSON_RULES_H
#define CLI_READ_JSON_RULES_H

#include "cli/read/json_linear.h"

/* Set the first three fields, and pass it the events that follow the opening brace. */
typedef struct rules_reader {
    instance *in;
    char mark;
    bool paired; /* The command line gives several capacities. */
    rule_id rule;
    unsigned seen;
    bool in_array, ended;
    int part; /* the state within one of the "capacities" */
    unsigned parts_seen;
    bool in_linear; /* The events are for the next field. */
    linear_reader linear;
} rules_reader;

bool json_rules_take(rules_reader *r, json_event event, slice text, unsigned line, GError **error);

/* Checks the rules' lengths and positions against the items, once both have been read. */
bool json_rules_check(const instance *in, unsigned line, GError **error);

#endif
