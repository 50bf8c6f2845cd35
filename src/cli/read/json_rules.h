/* The "rules" object of a JSON instance, one event of the parser at a time. */
#ifndef CLI_READ_JSON_RULES_H
#define CLI_READ_JSON_RULES_H

#include "cli/instance/instance.h"
#include "cli/read/json_stream.h"

/* Start it inside the object, with the first three fields set. */
typedef struct rules_reader {
    instance *in;
    char mark;
    bool paired; /* the command line gives several capacities */
    rule_id rule;
    unsigned seen;
    bool in_array, ended;
    int part; /* of one of the "capacities" */
    unsigned parts_seen;
} rules_reader;

bool json_rules_take(rules_reader *r, json_event event, slice text, unsigned line, GError **error);

/* Once the instance's items have been read too. */
bool json_rules_check(const instance *in, unsigned line, GError **error);

#endif
