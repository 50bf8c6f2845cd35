/* Levenshtein's distance between the starts of two folded labels. */
#include "cli/text/spelling.h"

#include "cli/text/labels.h"

enum { COMPARED_BYTES = 64, SHORTEST_PART = 3 };

static unsigned count_edits(const char *a, const char *b) {
    size_t length = strnlen(b, COMPARED_BYTES);
    unsigned edits[COMPARED_BYTES + 1]; /* between the first i bytes of a and the first j of b */
    for (unsigned j = 0; j <= length; j++)
        edits[j] = j;
    for (unsigned i = 1; i <= COMPARED_BYTES && a[i - 1]; i++) {
        unsigned diagonal = edits[0];
        edits[0] = i;
        for (size_t j = 1; j <= length; j++) {
            unsigned replaced = diagonal + (a[i - 1] != b[j - 1]);
            diagonal = edits[j];
            edits[j] = MIN(replaced, 1 + MIN(edits[j], edits[j - 1]));
        }
    }
    return edits[length];
}

static char *fold_start(const char *text) {
    return label_fold((slice){.at = text, .length = strnlen(text, 4 * (size_t)COMPARED_BYTES)});
}

unsigned spelling_distance(const char *typed, const char *known) {
    g_autofree char *a = fold_start(typed);
    g_autofree char *b = fold_start(known);
    if (strcmp(a, b) == 0)
        return 0;
    if (MIN(strlen(a), strlen(b)) >= SHORTEST_PART && (strstr(a, b) || strstr(b, a)))
        return 1;
    return MAX(count_edits(a, b), 1);
}
