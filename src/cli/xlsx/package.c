/* Finds the parts with libzip, and streams each through expat. */
#include "cli/xlsx/package.h"

#include "cli/text/failure.h"

#include <expat.h>
#include <zip.h>

/* Real workbooks expand about tenfold, and their longest text has 32,767 characters. */
enum {
    MOST_EXPANSION = 200,
    HARMLESS_MIB = 16,
    MOST_DEPTH = 100,
    LONGEST_TOKEN = 1 << 20,
    CHUNK = 1 << 16
};

typedef struct parsing {
    XML_Parser parser;
    xml_visitor visitor;
    void *context;
    GString *text;
    int depth;
    int alternatives, skipped; /* the depth of an open AlternateContent, and of its Choice; or 0 */
    size_t untagged;           /* the bytes since the last tag, in whole chunks */
    bool stopped;
    GError **error;
} parsing;

static bool is_xml(const char *path) {
    return has_suffix(path, ".xml") || has_suffix(path, ".rels");
}

static bool damaged(GError **error, const char *cause) {
    return fail(error, "the workbook is damaged or cut short (%s); save it again", cause);
}

/* Normalises a part's path. Case does not matter, and some writers separate folders with
 * backslashes. */
static char *part_key(const char *path) {
    return g_strdelimit(g_ascii_strdown(path + strspn(path, "/\\"), -1), "\\", '/');
}

static void index_parts(package *p) {
    p->parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; package_path(p, i); i++)
        g_hash_table_insert(p->parts, part_key(package_path(p, i)), (gpointer)package_path(p, i));
}

/* Returns a part's path as the archive spells it, or NULL. */
static const char *find_part(const package *p, const char *path) {
    g_autofree char *key = part_key(path);
    return g_hash_table_lookup(p->parts, key);
}

bool package_open(package *p, slice bytes, read_limits *a, GError **error) {
    zip_error_t cause;
    zip_error_init(&cause);
    zip_source_t *source = zip_source_buffer_create(bytes.at, bytes.length, 0, &cause);
    *p = (package){.archive = source ? zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL,
                   .limits = a};
    if (!p->archive) {
        zip_source_free(source);
        damaged(error, zip_error_strerror(&cause));
    }
    zip_error_fini(&cause);
    if (p->archive)
        index_parts(p);
    return p->archive;
}

bool package_check_expansion(const package *p, size_t size, GError **error) {
    size_t most =
        CLAMP(MOST_EXPANSION * size, (size_t)HARMLESS_MIB << 20, (size_t)MOST_EXPANDED_MIB << 20);
    zip_stat_t entry;
    for (size_t i = 0; zip_stat_index(p->archive, i, 0, &entry) == 0; i++) {
        if (is_xml(entry.name) && entry.size > most)
            return fail(error,
                        "the workbook expands to more than the limit of %d times its size, or of "
                        "%d MiB; save the sheet as CSV",
                        MOST_EXPANSION, MOST_EXPANDED_MIB);
        most -= is_xml(entry.name) ? entry.size : 0;
    }
    return true;
}

void package_close(package *p) {
    g_clear_pointer(&p->parts, g_hash_table_unref);
    g_clear_pointer(&p->archive, zip_discard);
}

bool package_has(const package *p, const char *path) { return find_part(p, path); }

const char *package_path(const package *p, size_t i) { return zip_get_name(p->archive, i, 0); }

static const char *unprefixed(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(unprefixed(*attributes), name) == 0 && !g_str_has_prefix(*attributes, "xmlns"))
            return attributes[1];
    return "";
}

bool xml_is_true(const char **attributes, const char *name) {
    const char *value = xml_attribute(attributes, name);
    return strcmp(value, "1") == 0 || strcmp(value, "true") == 0;
}

static void after_tag(parsing *p, bool more) {
    g_string_truncate(p->text, 0);
    p->untagged = 0;
    if (!more && !p->stopped)
        XML_StopParser(p->parser, false);
    p->stopped = !more;
}

/* An AlternateContent holds the same thing twice: in a Choice for some program's extension, and in
 * a Fallback for all other readers. The Choice is skipped. */
static void on_start(void *context, const char *name, const char **attributes) {
    parsing *p = context;
    name = unprefixed(name);
    p->depth++;
    if (!p->skipped && strcmp(name, "AlternateContent") == 0)
        p->alternatives = p->depth;
    if (!p->skipped && p->depth == p->alternatives + 1 && strcmp(name, "Choice") == 0)
        p->skipped = p->depth;
    after_tag(p, !p->stopped &&
                     (p->depth <= MOST_DEPTH || damaged(p->error, "it is nested too deeply")) &&
                     (p->skipped || !p->visitor.start ||
                      p->visitor.start(p->context, name, attributes, p->error)));
}

static void on_end(void *context, const char *name) {
    parsing *p = context;
    after_tag(p, !p->stopped && (p->skipped || !p->visitor.end ||
                                 p->visitor.end(p->context, unprefixed(name),
                                                (slice){.at = p->text->str, .length = p->text->len},
                                                p->error)));
    p->skipped = p->skipped == p->depth ? 0 : p->skipped;
    p->depth--;
}

static void on_text(void *context, const char *text, int length) {
    g_string_append_len(((parsing *)context)->text, text, length);
}

/* Refuses a document type. Its entities could expand without bound, and no workbook has one. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int subset) {
    parsing *p = context;
    (void)name, (void)system, (void)public, (void)subset;
    after_tag(p, damaged(p->error, "it declares a document type"));
}

static void feed(parsing *p, zip_file_t *file, size_t size, read_limits *a) {
    for (zip_int64_t got = 1;
         got > 0 && !*p->error && !p->stopped && read_limits_check(a, 0, p->error);) {
        void *room = XML_GetBuffer(p->parser, CHUNK);
        got = room ? zip_fread(file, room, CHUNK) : -1;
        p->untagged += (size_t)MAX(got, 0);
        if (got < 0 || (size_t)got > size)
            damaged(p->error, got < 0 ? zip_file_strerror(file) : "a part is longer than it says");
        else if (p->untagged > LONGEST_TOKEN)
            set_failure(p->error, 0,
                        "the workbook has a text that is longer than the limit of 1 MiB");
        else if (XML_ParseBuffer(p->parser, (int)got, got == 0) != XML_STATUS_OK && !p->stopped)
            damaged(p->error, XML_ErrorString(XML_GetErrorCode(p->parser)));
        size -= (size_t)got;
    }
}

bool package_parse(const package *p, const char *path, xml_visitor visitor, void *context,
                   GError **error) {
    zip_stat_t entry;
    if (!is_xml(path) || !package_has(p, path) ||
        zip_stat(p->archive, find_part(p, path), 0, &entry) != 0)
        return damaged(error, "a part is missing");
    zip_file_t *file = zip_fopen_index(p->archive, entry.index, 0);
    if (!file)
        return damaged(error, zip_strerror(p->archive));
    g_autoptr(GString) text = g_string_new(NULL);
    parsing own = {.parser = XML_ParserCreate(NULL),
                   .visitor = visitor,
                   .context = context,
                   .text = text,
                   .error = error};
    XML_SetUserData(own.parser, &own);
    XML_SetElementHandler(own.parser, on_start, on_end);
    XML_SetCharacterDataHandler(own.parser, on_text);
    XML_SetStartDoctypeDeclHandler(own.parser, on_doctype);
    feed(&own, file, entry.size, p->limits);
    XML_ParserFree(own.parser);
    zip_fclose(file);
    return !*error;
}
