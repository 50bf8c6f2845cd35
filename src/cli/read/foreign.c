/* The table of formats that are recognised but not read, with the advice for each. */
#include "cli/read/foreign.h"

#include "cli/text/failure.h"

#define SAVE ", which is not read; save it as .xlsx or CSV"
#define MODEL ", which is not read; write a row with a value and a weight for each item, as CSV"

static const struct {
    const char *suffix, *magic, *pattern, *message;
} FORMATS[] = {
    {.suffix = ".xls",
     .magic = "\xd0\xcf\x11\xe0",
     .message = "this is an old Excel workbook (.xls), or one with a password" SAVE},
    {.suffix = ".ods", .message = "this is an OpenDocument spreadsheet (.ods)" SAVE},
    {.suffix = ".xlsb", .message = "this is a binary Excel workbook (.xlsb)" SAVE},
    {.suffix = ".numbers", .message = "this is a Numbers document" SAVE},
    {.suffix = ".parquet", .magic = "PAR1\x15", .message = "this is a Parquet file" SAVE},
    {.suffix = ".pdf",
     .magic = "%PDF-",
     .message = "this is a PDF document, which is not read; get its table as .xlsx or CSV"},
    {.suffix = ".gz",
     .magic = "\x1f\x8b",
     .message = "this is compressed with gzip; unpack it, or pipe it through zcat"},
    {.suffix = ".xz",
     .magic = "\xfd\x37zXZ",
     .message = "this is compressed with xz; unpack it, or pipe it through xzcat"},
    {.suffix = ".bz2",
     .magic = "BZh91AY",
     .message = "this is compressed with bzip2; unpack it, or pipe it through bzcat"},
    {.suffix = ".zst",
     .magic = "\x28\xb5\x2f\xfd",
     .message = "this is compressed with zstd; unpack it, or pipe it through zstdcat"},
    {.suffix = ".mps",
     .pattern = "^ROWS\\s+[NLGE]\\s",
     .message = "this is an MPS model (.mps), which the command does not read; in Python, PuLP can "
                "read it and solve it with pannier.pulp.Solver(), as docs/adapters.md shows"},
    {.suffix = ".lp",
     .pattern =
         "^\\h*+(subject to|such that|s\\.t\\.|st)\\h*+:?\\h*+$|^\\h*+(max|min)(imi[sz]e)?:.*;",
     .message = "this is an LP model (.lp)" MODEL},
    {.suffix = ".dzn",
     .pattern = "^\\h*+\\w++\\h*+=\\s*+(\\[|array\\dd)",
     .message = "this is MiniZinc data (.dzn)" MODEL},
    {.suffix = ".html",
     .pattern = "\\A\\s*+<(!doctype|html|table|\\?xml)",
     .message = "this is a web page or other XML" SAVE},
};

const char *foreign_bytes(slice start) {
    static const char open_document[] = "mimetypeapplication/vnd.oasis.opendocument.spreadsheet";
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (FORMATS[i].magic && g_str_has_prefix(start.at, FORMATS[i].magic))
            return FORMATS[i].message;
    return memmem(start.at, MIN(start.length, 200), open_document, strlen(open_document))
               ? foreign_name(".ods")
               : NULL;
}

const char *foreign_text(const char *path, slice head) {
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (FORMATS[i].pattern &&
            (has_suffix(path, FORMATS[i].suffix) || slice_matches(head, FORMATS[i].pattern)))
            return FORMATS[i].message;
    return NULL;
}

const char *foreign_name(const char *path) {
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (has_suffix(path, FORMATS[i].suffix))
            return FORMATS[i].message;
    return NULL;
}

bool foreign_refuse(const char *message, GError **error) {
    if (!message)
        return false;
    g_clear_error(error);
    return fail(error, "%s", message);
}
