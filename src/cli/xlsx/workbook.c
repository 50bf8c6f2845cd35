/* Opens a workbook: its list of sheets, its styles and its shared strings. */
#include "cli/xlsx/workbook.h"

#include "cli/text/failure.h"
#include "cli/xlsx/cell_format.h"

#include <stdlib.h>

enum { LONGEST_CELL = 4 * 32767, BYTES_BESIDE_A_TEXT = 64, MOST_TABLES = 200 /* for each sheet */ };

typedef struct opening {
    workbook *book;
    const char *folder;  /* the folder of the part whose relationships are read */
    GHashTable *targets; /* maps a relationship's id, and its type's last word, to a path */
    GPtrArray *tables;   /* the paths of a sheet's tables, or NULL */
    GHashTable *codes;   /* maps a number format's id to its code */
    bool listing;        /* The parser is in numFmts or cellXfs, and not in conditional styles. */
    rich_text string;
} opening;

static char *keep(workbook *book, const char *text) {
    book->package.limits->held += strlen(text) + BYTES_BESIDE_A_TEXT;
    return g_string_chunk_insert(book->text, text);
}

void rich_text_start(rich_text *r, const char *name) { r->phonetic |= strcmp(name, "rPh") == 0; }

/* Returns the UTF-16 unit of an escape such as _x000D_ at the start of a text, or -1 for none. */
static int escaped_unit(const char *at) {
    bool escape = at[0] == '_' && at[1] == 'x' && strspn(at + 2, "0123456789abcdefABCDEF") == 4 &&
                  at[6] == '_';
    return escape ? (int)strtol(at + 2, NULL, 16) : -1;
}

static void append_unescaped(GString *out, const char *at) {
    const size_t escape = strlen("_x000D_");
    while (*at) {
        int unit = escaped_unit(at);
        if (unit < 0) {
            g_string_append_c(out, *at++);
            continue;
        }
        at += escape;
        bool pair = unit >> 10 == 0xd800 >> 10 && escaped_unit(at) >> 10 == 0xdc00 >> 10;
        gunichar c =
            (gunichar)(pair ? 0x10000 + ((unit & 0x3ff) << 10 | (escaped_unit(at) & 0x3ff)) : unit);
        at += pair ? escape : 0;
        g_string_append_unichar(out, c && g_unichar_validate(c) ? c : 0xfffd);
    }
}

bool rich_text_end(rich_text *r, const char *name, slice text, GError **error) {
    r->phonetic &= strcmp(name, "rPh") != 0;
    if (!r->phonetic && strcmp(name, "t") == 0)
        append_unescaped(r->text, text.at);
    return r->text->len <= LONGEST_CELL ||
           fail(error, "a cell is longer than the limit of 32,767 characters");
}

static bool on_relationship(void *context, const char *name, const char **attributes,
                            GError **error) {
    opening *o = context;
    const char *kind = strrchr(xml_attribute(attributes, "Type"), '/');
    (void)error;
    if (strcmp(name, "Relationship") != 0 || !kind || strcmp(kind, "/chartsheet") == 0)
        return true;
    g_autofree char *given = g_strdelimit(g_strdup(xml_attribute(attributes, "Target")), "\\", '/');
    g_autofree char *path = g_canonicalize_filename(given, o->folder);
    char *target = keep(o->book, path + strspn(path, "/"));
    g_hash_table_insert(o->targets, keep(o->book, xml_attribute(attributes, "Id")), target);
    g_hash_table_insert(o->targets, keep(o->book, kind), target);
    if (o->tables && strcmp(kind, "/table") == 0)
        g_ptr_array_add(o->tables, target);
    return true;
}

/* Reads the relationships of a part, or of the archive itself if `part` is "". */
static bool read_relationships(opening *o, const char *part, GError **error) {
    int length = strrchr(part, '/') ? (int)(strrchr(part, '/') + 1 - part) : 0;
    g_autofree char *folder = g_strdup_printf("/%.*s", length, part);
    g_autofree char *path = g_strdup_printf("%s_rels/%s.rels", folder + 1, part + length);
    o->folder = folder;
    g_hash_table_remove_all(o->targets);
    return (o->tables && !package_has(&o->book->package, path)) ||
           package_parse(&o->book->package, path, (xml_visitor){.start = on_relationship}, o,
                         error);
}

static bool on_book(void *context, const char *name, const char **attributes, GError **error) {
    opening *o = context;
    workbook *book = o->book;
    (void)error;
    book->from_1904 |= strcmp(name, "workbookPr") == 0 && xml_is_true(attributes, "date1904");
    book->stale |= strcmp(name, "calcPr") == 0 && xml_is_true(attributes, "fullCalcOnLoad");
    const char *path = g_hash_table_lookup(o->targets, xml_attribute(attributes, "id"));
    if (strcmp(name, "sheet") == 0 && path)
        g_array_append_vals(
            book->sheets,
            &(worksheet){.name = keep(book, xml_attribute(attributes, "name")),
                         .path = path,
                         .hidden = strstr(xml_attribute(attributes, "state"), "idden")},
            1);
    return true;
}

static bool on_style(void *context, const char *name, const char **attributes, GError **error) {
    opening *o = context;
    const char *id = xml_attribute(attributes, "numFmtId");
    (void)error;
    o->listing |= strcmp(name, "numFmts") == 0 || strcmp(name, "cellXfs") == 0;
    if (o->listing && strcmp(name, "numFmt") == 0)
        g_hash_table_insert(o->codes, keep(o->book, id),
                            keep(o->book, xml_attribute(attributes, "formatCode")));
    if (o->listing && strcmp(name, "xf") == 0) {
        cell_format format =
            cell_format_of((int)strtol(id, NULL, 10), g_hash_table_lookup(o->codes, id));
        g_array_append_val(o->book->formats, format);
        o->book->package.limits->held += sizeof format;
    }
    return true;
}

static bool after_style(void *context, const char *name, slice text, GError **error) {
    (void)text, (void)error;
    ((opening *)context)->listing &= strcmp(name, "numFmts") != 0;
    return strcmp(name, "cellXfs") != 0;
}

static bool on_string(void *context, const char *name, const char **attributes, GError **error) {
    (void)attributes, (void)error;
    rich_text_start(&((opening *)context)->string, name);
    return true;
}

static bool after_string(void *context, const char *name, slice text, GError **error) {
    opening *o = context;
    if (strcmp(name, "si") != 0)
        return rich_text_end(&o->string, name, text, error);
    g_ptr_array_add(o->book->strings, keep(o->book, o->string.text->str));
    g_string_truncate(o->string.text, 0);
    return true;
}

static bool read_part(opening *o, const char *kind, xml_visitor visitor, GError **error) {
    const char *path = g_hash_table_lookup(o->targets, kind);
    return !path || !package_has(&o->book->package, path) ||
           package_parse(&o->book->package, path, visitor, o, error);
}

static bool read_parts(opening *o, GError **error) {
    const package *p = &o->book->package;
    if (!package_has(p, "_rels/.rels"))
        return fail(
            error, "%s",
            package_has(p, "content.xml")
                ? "this is an OpenDocument file (.ods), which is not read; save it as .xlsx or CSV"
                : "this is a zip archive but not a workbook; unpack it");
    if (!read_relationships(o, "", error))
        return false;
    const char *part = g_hash_table_lookup(o->targets, "/officeDocument");
    if (part && has_suffix(part, ".xml") &&
        !(read_relationships(o, part, error) &&
          package_parse(p, part, (xml_visitor){.start = on_book}, o, error)))
        return false;
    if (o->book->sheets->len == 0)
        return fail(error, "this is an Office file with no sheets that can be read; save the table "
                           "as .xlsx or CSV");
    return read_part(o, "/styles", (xml_visitor){.start = on_style, .end = after_style}, error) &&
           read_part(o, "/sharedStrings", (xml_visitor){.start = on_string, .end = after_string},
                     error);
}

static bool on_table(void *context, const char *name, const char **attributes, GError **error) {
    GArray *totals = context;
    (void)name, (void)error;
    cell_range range = cell_range_of(xml_attribute(attributes, "ref"));
    guint64 rows = g_ascii_strtoull(xml_attribute(attributes, "totalsRowCount"), NULL, 10);
    if (rows > 0 && range.first_line < range.last_line &&
        rows <= range.last_line - range.first_line) {
        range.first_line = range.last_line + 1 - (unsigned)rows;
        g_array_append_val(totals, range);
    }
    return false; /* Only the first element is needed. */
}

bool workbook_find_totals(workbook *book, GArray *totals, GError **error) {
    g_autoptr(GHashTable) targets = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    opening o = {.book = book, .targets = targets, .tables = tables};
    bool ok = read_relationships(&o, book->sheet->path, error);
    for (unsigned i = 0; ok && i < MIN(tables->len, MOST_TABLES); i++)
        ok = !package_has(&book->package, tables->pdata[i]) ||
             package_parse(&book->package, tables->pdata[i], (xml_visitor){.start = on_table},
                           totals, error);
    return ok;
}

workbook *workbook_open(slice bytes, read_limits *a, GError **error) {
    workbook *book = g_new(workbook, 1);
    *book = (workbook){.text = g_string_chunk_new(4096),
                       .sheets = g_array_new(false, false, sizeof(worksheet)),
                       .strings = g_ptr_array_new(),
                       .formats = g_array_new(false, false, sizeof(cell_format)),
                       .merged = g_array_new(false, false, sizeof(cell_range))};
    g_autoptr(GHashTable) targets = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) codes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) string = g_string_new(NULL);
    opening o = {.book = book, .targets = targets, .codes = codes, .string = {.text = string}};
    a->held += bytes.length;
    if (!package_open(&book->package, bytes, a, error) ||
        !package_check_expansion(&book->package, bytes.length, error) || !read_parts(&o, error))
        g_clear_pointer(&book, workbook_release);
    return book;
}

void workbook_release(workbook *book) {
    package_close(&book->package);
    g_string_chunk_free(book->text);
    g_array_unref(book->sheets);
    g_ptr_array_unref(book->strings);
    g_array_unref(book->formats);
    g_array_unref(book->merged);
    g_free(book);
}
