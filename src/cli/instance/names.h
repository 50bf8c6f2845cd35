/* A name for each item, in little more than the bytes of their text. */
#ifndef CLI_INSTANCE_NAMES_H
#define CLI_INSTANCE_NAMES_H

#include "cli/instance/buffer.h"
#include "cli/text/slice.h"

/* Zero is an empty list. */
typedef struct name_list {
    buffer text;   /* each name, and a NUL */
    buffer starts; /* of size_t: where every few of them start */
    size_t bytes, count;
} name_list;

void names_add(name_list *list, slice name);
const char *names_at(const name_list *list, size_t i);
void names_clear(name_list *list);

#endif
