#include "cli/read/foreign.h"

#include "cli/text/failure.h"

#define SAVE ", which is not read; save it as .xlsx or CSV"
#define MODEL ", which is not read; write a row with a value and a weight for each item, as CSV"

static const struct {
    const char *suffix, *magic, *pattern, *message;
} FORMATS[] = {
    {".xls", "\xd0\xcf\x11\xe0", NULL,
     "this is an old Excel workbook (.xls), or one with a password" SAVE},
    {".ods", NULL, NULL, "this is an OpenDocument spreadsheet (.ods)" SAVE},
    {".xlsb", NULL, NULL, "this is a binary Excel workbook (.xlsb)" SAVE},
    {".numbers", NULL, NULL, "this is a Numbers document" SAVE},
    {".parquet", "PAR1\x15", NULL, "this is a Parquet file" SAVE},
    {".pdf", "%PDF-", NULL,
     "this is a PDF document, which is not read; get its table as .xlsx or CSV"},
    {".gz", "\x1f\x8b", NULL, "this is compressed with gzip; unpack it, or pipe it through zcat"},
    {".xz", "\xfd\x37zXZ", NULL, "this is compressed with xz; unpack it, or pipe it through xzcat"},
    {".bz2", "BZh91AY", NULL, "this is compressed with bzip2; unpack it, or pipe it through bzcat"},
    {".zst", "\x28\xb5\x2f\xfd", NULL,
     "this is compressed with zstd; unpack it, or pipe it through zstdcat"},
    {".mps", NULL, "^ROWS\\s+[NLGE]\\s", "this is an MPS model (.mps)" MODEL},
    {".lp", NULL,
     "^\\h*+(subject to|such that|s\\.t\\.|st)\\h*+:?\\h*+$|^\\h*+(max|min)(imi[sz]e)?:.*;",
     "this is an LP model (.lp)" MODEL},
    {".dzn", NULL, "^\\h*+\\w++\\h*+=\\s*+(\\[|array\\dd)", "this is MiniZinc data (.dzn)" MODEL},
    {".html", NULL, "\\A\\s*+<(!doctype|html|table|\\?xml)",
     "this is a web page or other XML" SAVE},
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
