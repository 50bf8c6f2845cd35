/* Measures how alike two words are, to suggest the one that was meant. */
#ifndef CLI_TEXT_SPELLING_H
#define CLI_TEXT_SPELLING_H

/* Returns 0 for two spellings of one label, 1 if `typed` is part of `known` or the reverse, and
 * otherwise the number of bytes to insert, delete or replace. */
unsigned spelling_distance(const char *typed, const char *known);

#endif
