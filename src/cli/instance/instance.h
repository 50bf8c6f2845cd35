/* A knapsack instance as a file gave it: its items, capacities and rules, and where they came
 * from. */
#ifndef CLI_INSTANCE_INSTANCE_H
#define CLI_INSTANCE_INSTANCE_H

#include "cli/instance/column.h"
#include "cli/instance/groups.h"
#include "cli/instance/kept_cells.h"
#include "cli/instance/linear.h"
#include "cli/instance/settings.h"
#include "cli/text/slice.h"

enum { MOST_ITEMS = 50000000 };

/* What the number in a row's `line` counts. */
typedef enum place_kind { PLACES_LINES, PLACES_COLUMNS, PLACES_RECORDS } place_kind;

/* Where a spreadsheet's rows came from, so that they can be written back. */
typedef struct sheet_layout {
    bool present;         /* false for other formats */
    char delimiter;       /* 0 in a workbook */
    char mark;            /* the decimal mark, if the file shows it */
    unsigned header_line; /* 0 if there is none */
    unsigned first_line;  /* the first that may hold an item */
    place_kind places;
    size_t width;
    size_t columns[ROLES];  /* the column of each role, or NO_COLUMN */
    size_t capacity_column; /* an unused column whose title suggests a capacity */
} sheet_layout;

typedef enum column_use {
    COLUMN_UNUSED,
    COLUMN_FILTERED, /* --require, --exclude or --rule looks for values in it. */
    COLUMN_MARKS,
    COLUMN_LABELS, /* It holds groups, or lists of names. */
    COLUMN_NUMBERS
} column_use;

/* A column of a sheet that has a header. */
typedef struct sheet_column {
    const char *title;
    column_use use;
} sheet_column;

/* A weight that a workbook shows divided by 1,000, once or more. */
typedef struct scaled_weight {
    pannier_decimal stored;
    int thousands; /* 0 if there is none */
} scaled_weight;

/* A capacity beyond an instance's first, with its weights. */
typedef struct further_capacity {
    number_column weights;
    pannier_decimal capacity;
    bool named; /* The input gives its title. */
} further_capacity;

typedef struct instance {
    char *name;       /* its name within the file, or NULL */
    char *reading;    /* describes the format, and the column of each role */
    char *unused;     /* lists the titles of the other columns; or NULL */
    GPtrArray *notes; /* remarks for the user on how it was read */
    pannier_decimal capacity;
    unsigned capacity_line;
    bool has_capacity, has_answer;
    bool valueless;  /* There are no values, so each is 1 and the fewest items win. */
    bool weightless; /* There are no weights, so each is 0. */
    bool filling;    /* Each value is the weight. */
    bool has_sizes;  /* Some weight had a unit such as M. */
    bool names_repeat, rows_left_out;
    scaled_weight scaled;
    const char *capacity_title; /* the title of a column that may give the capacity */
    char *capacity_hint;        /* why an apparent capacity is not used, or NULL */
    long double answer;         /* the optimum that a listing ends with */
    number_column values, weights;
    number_column counts; /* empty if no item has a count */
    GArray *line_runs;    /* the items' lines, as arithmetic progressions */
    number_column names;  /* where each starts in `name_text`; empty if no item has one */
    char *name_text;      /* A NUL follows each name. */
    size_t name_bytes, name_room;
    GStringChunk *strings;     /* holds the titles, and the names of rules */
    const char *titles[ROLES]; /* what to call the columns */
    const char *group_title;
    sheet_layout sheet;
    GArray *columns; /* of sheet_column; none without a header */
    rule_set rules;
    group_list *groups;          /* NULL if there are none */
    GArray *required, *excluded; /* the items' positions, as size_t */
    /* For a rule that is a list, the part that JSON's "rules" gave. Options add the rest. */
    index_range listed[RULES];
    further_capacity *more;
    size_t more_count;
    linear_rules linear;
    kept_cells *kept; /* NULL unless linear rules are still to be made from cells */
} instance;

typedef struct instance_item {
    pannier_decimal value, weight;
    unsigned line;
    bool counted;
    int64_t count;
    slice name;   /* name.at is NULL for none. */
    bool grouped; /* The next field is set. */
    int64_t group;
    bool required, excluded;
    const pannier_decimal *more; /* its further weights, if its row has them */
} instance_item;

instance *instance_new(void);
void instance_free(gpointer freed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(instance, instance_free)

void instance_note(instance *in, const char *format, ...) G_GNUC_PRINTF(2, 3);

bool instance_add(instance *in, const instance_item *item, GError **error);
/* Adds a capacity, for which there must be room. If the title is NULL, it is "weight 2" and so
 * on. */
further_capacity *instance_add_capacity(instance *in, const char *title);

/* Sets an item's value and weights to 0, and a negative count too. */
void instance_clear_item(instance *in, size_t i);

/* Removes each item i for which dropped[i] is set, and renumbers the others. */
void instance_drop_items(instance *in, const uint8_t *dropped);

/* Estimates the memory that the instance holds. */
size_t instance_bytes(const instance *in);

unsigned instance_line(const instance *in, size_t i);

typedef struct place_name {
    char text[sizeof "record 4294967295"];
} place_name;

/* Returns what the user would call a line: "line 3", "column C" or "record 2". */
place_name instance_place(const instance *in, unsigned line);

static inline sheet_column *instance_column(const instance *in, size_t i) {
    return &g_array_index(in->columns, sheet_column, i);
}

static inline size_t instance_size(const instance *in) { return column_length(&in->values); }
static inline pannier_decimal instance_value(const instance *in, size_t i) {
    return column_at(&in->values, i);
}
static inline pannier_decimal instance_weight(const instance *in, size_t i) {
    return column_at(&in->weights, i);
}
/* These take the number of a capacity, counted from 0. */
static inline const number_column *instance_weights(const instance *in, size_t rank) {
    return rank > 0 ? &in->more[rank - 1].weights : &in->weights;
}
static inline pannier_decimal instance_capacity(const instance *in, size_t rank) {
    return rank > 0 ? in->more[rank - 1].capacity : in->capacity;
}
static inline pannier_decimal instance_weight_in(const instance *in, size_t rank, size_t i) {
    return column_at(instance_weights(in, rank), i);
}
static inline const char *instance_weight_title(const instance *in, size_t rank) {
    return in->titles[rank > 0 ? ROLE_MORE + rank - 1 : ROLE_WEIGHT];
}

/* Returns "" if the item has no name. */
static inline const char *instance_item_name(const instance *in, size_t i) {
    return in->names.length ? in->name_text + column_integers(&in->names)[i] : "";
}

/* An instance in the library's types. It borrows from the instance and points into itself, so it
 * must not be copied. */
typedef struct library_problem {
    pannier_problem problem;
    pannier_rules rules;
    pannier_capacity capacities[PANNIER_MOST_CAPACITIES - 1];
} library_problem;

/* With `scaled`, the columns may be passed as integers in their own units. The caller must then add
 * each column's exponent to the result's. */
void instance_to_problem(instance *in, bool scaled, library_problem *p);

#endif
