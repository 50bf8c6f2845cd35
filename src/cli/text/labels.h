/* Compares the labels in cells as a spreadsheet's filter does. */
#ifndef CLI_TEXT_LABELS_H
#define CLI_TEXT_LABELS_H

#include "cli/text/slice.h"

/* Returns valid UTF-8, without the spaces of any kind around it. */
char *label_trim(slice text);

/* Returns the same text for all spellings that differ only in case, spacing or Unicode form. */
char *label_fold(slice text);

/* Returns a cell in the form that is compared: folded, or else only trimmed. When it is folded, 2.0
 * equals 2, as pandas writes that in a column with gaps. */
char *label_comparable(slice cell, bool folded);

/* Returns the same text for labels that may be meant as one: it folds them, and drops all spaces
 * and final punctuation. */
char *label_loose(slice text);

/* Whether a folded label stands for none, as -, n/a, NULL and #REF! do. */
bool label_is_placeholder(const char *folded);

/* Whether a cell stands for no number. That includes NA and TBD, which could be labels. */
bool cell_is_placeholder(slice cell);

/* Reads yes, y, true, 1 or x as marked, and no, n, false, 0, a dash or nothing as unmarked. Returns
 * false for anything else. */
bool read_mark(slice cell, bool *marked);

#endif
