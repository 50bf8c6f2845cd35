/* The looks of a written workbook's cells. Each is added to the workbook once. */
#ifndef CLI_WRITE_CELL_STYLE_H
#define CLI_WRITE_CELL_STYLE_H

#include <glib.h>
#include <stdbool.h>
#include <xlsxwriter.h>

typedef enum cell_look {
    LOOK_PLAIN,
    LOOK_HEADING,
    LOOK_TITLE,
    LOOK_RULED, /* It has a thin border. */
    LOOK_CHOSEN /* It has a colour too. */
} cell_look;

typedef struct cell_style {
    cell_look look;
    uint8_t align; /* one of lxw_format_alignments; 0 goes by the cell's type */
    uint8_t indent;
    bool wrapped;
    int builtin;      /* the number of a built-in number format, */
    const char *code; /* or a format's code */
} cell_style;

typedef struct style_list {
    lxw_workbook *book;
    GHashTable *formats; /* maps a style, as text, to its lxw_format */
} style_list;

style_list style_list_new(lxw_workbook *book);
void style_list_clear(style_list *styles);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(style_list, style_list_clear)

lxw_format *style_list_find(style_list *styles, cell_style style);

#endif
