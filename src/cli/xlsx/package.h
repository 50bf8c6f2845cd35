/* The XML parts in a workbook's zip archive, with bounds on what they may expand to. */
#ifndef CLI_XLSX_PACKAGE_H
#define CLI_XLSX_PACKAGE_H

#include "cli/instance/read_limits.h"

enum { MOST_EXPANDED_MIB = 1024 };

typedef struct package {
    struct zip *archive;
    read_limits *limits;
    GHashTable *parts; /* their paths in the archive, under one spelling of each */
} package;

/* Names come without their prefixes. Either function may be NULL, and returns false to stop, with
 * or without setting the error. `text` is what stands between an element's last tag and its end. */
typedef struct xml_visitor {
    bool (*start)(void *context, const char *name, const char **attributes, GError **error);
    bool (*end)(void *context, const char *name, slice text, GError **error);
} xml_visitor;

/* It borrows the bytes. Close it whether or not this succeeds. */
bool package_open(package *p, slice bytes, read_limits *a, GError **error);
void package_close(package *p);

/* For an archive of this size that others have written. */
bool package_check_expansion(const package *p, size_t size, GError **error);

bool package_has(const package *p, const char *path);

/* NULL past the last. */
const char *package_path(const package *p, size_t i);

/* False if there was an error. */
bool package_parse(const package *p, const char *path, xml_visitor visitor, void *context,
                   GError **error);

/* "" if there is none. */
const char *xml_attribute(const char **attributes, const char *name);
bool xml_is_true(const char **attributes, const char *name);

#endif
