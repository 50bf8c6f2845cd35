/* Turns a style into one of libxlsxwriter's formats. The colours stay apart in grey print. */
#include "cli/write/cell_style.h"

#include <string.h>

enum {
    TITLE_FILL = 0x1f3864,
    CHOSEN_FILL = 0xd5ebc8,
    BORDER_COLOUR = 0xc8c8c8,
    HEADING_POINTS = 13
};

style_list style_list_new(lxw_workbook *book) {
    return (style_list){.book = book,
                        .formats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void style_list_clear(style_list *styles) { g_hash_table_unref(styles->formats); }

static void set_look(lxw_format *format, cell_look look) {
    if (look == LOOK_HEADING || look == LOOK_TITLE)
        format_set_bold(format);
    if (look == LOOK_HEADING)
        format_set_font_size(format, HEADING_POINTS);
    if (look == LOOK_TITLE)
        format_set_font_color(format, LXW_COLOR_WHITE);
    if (look == LOOK_TITLE || look == LOOK_CHOSEN)
        format_set_bg_color(format, look == LOOK_TITLE ? TITLE_FILL : CHOSEN_FILL);
    if (look >= LOOK_TITLE) {
        format_set_border(format, LXW_BORDER_THIN);
        format_set_border_color(format, BORDER_COLOUR);
    }
}

static lxw_format *add_format(lxw_workbook *book, cell_style style) {
    lxw_format *format = workbook_add_format(book);
    set_look(format, style.look);
    format_set_align(format, style.align);
    if (style.look != LOOK_TITLE)
        format_set_align(format, LXW_ALIGN_VERTICAL_TOP);
    format_set_indent(format, style.indent);
    if (style.wrapped)
        format_set_text_wrap(format);
    if (style.code && strlen(style.code) < LXW_FORMAT_FIELD_LEN)
        format_set_num_format(format, style.code);
    else if (!style.code && style.builtin >= 0 && style.builtin <= UINT8_MAX)
        format_set_num_format_index(format, (uint8_t)style.builtin);
    return format;
}

lxw_format *style_list_find(style_list *styles, cell_style style) {
    g_autofree char *key =
        g_strdup_printf("%d %d %d %d %d %s", style.look, style.align, style.indent, style.wrapped,
                        style.code ? -1 : style.builtin, style.code ? style.code : "");
    lxw_format *format = g_hash_table_lookup(styles->formats, key);
    if (!format)
        g_hash_table_insert(styles->formats, g_steal_pointer(&key),
                            format = add_format(styles->book, style));
    return format;
}
