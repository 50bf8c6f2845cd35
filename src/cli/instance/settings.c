/* Works out what the settings imply for the columns of a file. */
#include "cli/instance/settings.h"

const char *settings_linear_option(const settings *s) {
    for (rule_id id = RULE_NEEDS; id <= RULE_CONSTRAINTS; id++)
        if (s->rule_arguments[id])
            return RULE_TABLE[id].option;
    return s->rule_files ? "rules" : NULL;
}

bool settings_may_lack(const settings *s, int role) {
    if (role == ROLE_VALUE)
        return s->fill || s->rules.flags & PANNIER_EXACT;
    return !s->capacity && !settings_argument(s, RULE_MIN_WEIGHT) && !s->frontier &&
           !settings_may_lack(s, ROLE_VALUE) && s->percent != PERCENT_OF_WEIGHT &&
           (settings_argument(s, RULE_GROUPS) || settings_linear_option(s) ||
            limits_the_count(&s->rules));
}

const char *settings_named_column(const settings *s) {
    for (int role = 0; role < ROLES; role++)
        if (s->columns[role])
            return s->columns[role];
    static const rule_id by_column[] = {RULE_REQUIRED, RULE_EXCLUDED, RULE_GROUPS};
    for (size_t i = 0; i < G_N_ELEMENTS(by_column); i++)
        if (settings_argument(s, by_column[i]))
            return settings_argument(s, by_column[i]);
    return NULL;
}
