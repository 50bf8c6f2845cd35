/* Names the rules as the command line does. */
#include "cli/instance/rules.h"

char *with_option_names(const char *message) {
    static const char *const names[][2] = {{"min_weight", "--min-weight"},
                                           {"min_items", "--min-items"},
                                           {"max_items", "--max-items"},
                                           {"one_per_group", "--one-per-group"},
                                           {"set allow_negative", "say --allow-negative"}};
    GString *text = g_string_new(message);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_string_replace(text, names[i][0], names[i][1], 0);
    return g_string_free(text, false);
}
