/* The table of rules in a workbook's summary. */
#ifndef CLI_WRITE_SUMMARY_RULES_H
#define CLI_WRITE_SUMMARY_RULES_H

#include "cli/write/row_builder.h"

/* Lists every rule but the capacities, with its use if the answer has a selection. */
void summary_add_rules(row_builder *b, const answer *a);

#endif
