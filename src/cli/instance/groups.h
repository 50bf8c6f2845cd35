/* The groups of an instance's items, found from their labels. */
#ifndef CLI_INSTANCE_GROUPS_H
#define CLI_INSTANCE_GROUPS_H

#include "cli/text/slice.h"

#include <stdint.h>

enum { NO_GROUP = -1 };

typedef struct group_list {
    bool folded;       /* Spellings of one label are one group, and a placeholder is none. */
    GArray *of_items;  /* of int64_t: each item's group, or NO_GROUP */
    GPtrArray *labels; /* for each group: its column's number, a tab, and its first spelling */
    /* These map such a text, as written and as folded, to its group. They store the group plus 2,
     * so that NO_GROUP differs from the NULL of a missing key. */
    GHashTable *spellings, *foldings;
    char *merged[2], *placeholder; /* the first example of each, for notes; or NULL */
    size_t bytes;                  /* its approximate size in memory */
} group_list;

group_list *groups_new(bool folded);
void groups_free(group_list *groups);

/* Returns the group of a label, and adds one for a new label. Each column has its own groups. */
int64_t groups_find(group_list *groups, size_t column_number, slice label);

void groups_add_item(group_list *groups, int64_t group);

/* Returns "" for NO_GROUP. */
const char *groups_label(const group_list *groups, int64_t group);

/* Returns the number of the column that the group's label is from. */
size_t groups_column(const group_list *groups, int64_t group);

/* Names a group by its column's title and its label. */
#define GROUP_NAME_FORMAT "group %.200s: %.200s"

static inline const char *groups_label_of_item(const group_list *groups, size_t item) {
    return groups_label(groups, g_array_index(groups->of_items, int64_t, item));
}

/* Adds notes on what was folded, and on labels that look as if they should have been. */
void groups_note_doubts(const group_list *groups, GPtrArray *notes);

#endif
