/* The XML parts in a workbook's zip archive, with bounds on what they may expand to. */
#ifndef CLI_XLSX_PACKAGE_H
#define CLI_XLSX_PACKAGE_H

#include "cli/instance/read_limits.h"

enum { MOST_EXPANDED_MIB = 1024 };

typedef struct package {
    struct zip *archive;
    read_limits *limits;
    GHashTable *parts; /* maps a normalised path to the path in the archive */
} package;

/* Names come without their prefixes. Either function may be NULL, and returns false to stop, with
 * or without setting the error. `text` is what stands between an element's last tag and its end. */
typedef struct xml_visitor {
    bool (*start)(void *context, const char *name, const char **attributes, GError **error);
    bool (*end)(void *context, const char *name, slice text, GError **error);
} xml_visitor;

/* Opens an archive, and borrows its bytes. Close it whether or not this succeeds. */
bool package_open(package *p, slice bytes, read_limits *a, GError **error);
void package_close(package *p);

/* Refuses an archive whose XML would expand to far more than its `size` in bytes. */
bool package_check_expansion(const package *p, size_t size, GError **error);

bool package_has(const package *p, const char *path);

/* Returns the path of part i, or NULL past the last. */
const char *package_path(const package *p, size_t i);

/* Visits the elements of a part. Returns false if there was an error. */
bool package_parse(const package *p, const char *path, xml_visitor visitor, void *context,
                   GError **error);

/* Returns "" if the attribute is missing. */
const char *xml_attribute(const char **attributes, const char *name);
bool xml_is_true(const char **attributes, const char *name);

#endif
