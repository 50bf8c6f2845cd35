#include "cli/titles.h"

#include "cli/failure.h"

enum { LONGEST_TITLE = 1000 /* bytes that are looked at */ };

#define WORD(choices) "(?<![a-z])(" choices ")(?![a-z])"

char *title_word(const char *title, bool bare) {
    g_autofree char *valid = g_utf8_make_valid(title, (gssize)strnlen(title, LONGEST_TITLE));
    g_autofree char *normal = g_utf8_normalize(valid, -1, G_NORMALIZE_ALL_COMPOSE);
    char *word = g_utf8_casefold(normal, -1);
    if (bare)
        word[strcspn(word, "([:*%")] = '\0';
    return g_strstrip(word);
}

bool title_is_one_of(const char *title, const char *const *words) {
    g_autofree char *word = title_word(title, true);
    return g_strv_contains(words, word);
}

size_t title_chosen_rank(const char *title) {
    g_autofree char *word = title_word(title, false);
    guint64 rank = strcmp(word, "chosen") == 0;
    if (g_str_has_prefix(word, "chosen_"))
        g_ascii_string_to_unsigned(word + strlen("chosen_"), 10, 2, G_MAXUINT32, &rank, NULL);
    return rank;
}

static bool title_has(const char *title, const char *pattern) {
    g_autofree char *word = title_word(title, false);
    return slice_matches(slice_of(word), pattern);
}

/* In "Profit (after 20% tax)" the sign belongs to a number. */
bool title_has_percent(const char *title) {
    return title_has(
        title, "(?<!\\d)(?<!\\d )%|" WORD("percent(age)?|per cent|pct|prozent|pourcent(age)?"));
}

bool title_is_capacity(const char *title) {
    return title_has(title, WORD("capacity|budget") "|^(max(imum)?.?weight|(weight.)?limit)\\b");
}

int title_likely_role(const char *title) {
    if (title_has(title,
                  WORD("quantity|quantities|qty|copies|stock|pieces|pcs|count|anzahl|menge")) ||
        title_has(title, "^(max.|no. of |number of )?"
                         "(units|available|availability|on.hand|number|supply|inventory)$"))
        return ROLE_COUNT;
    return title_has(title, "^(is.)?(mandatory|required|must)\\b") ? ROLE_REQUIRE : ROLES;
}

void title_note_unused(instance *in, const char *title, int role) {
    if (role == ROLE_COUNT)
        instance_note(in,
                      "each item is taken at most once; if '%.60s' says how many may be, name it "
                      "with --count",
                      title);
    else
        instance_note(
            in,
            "any item may be left out; if '%.60s' marks those that may not, name it with --require",
            title);
}

/* Whether the value is per unit of weight, as in "Profit ($/kg)" beside "Weight (kg)". */
static bool is_rate(const char *value, const char *weight) {
    g_autofree char *whole = title_word(value, false);
    g_autofree char *other = title_word(weight, false);
    const char *slash = strrchr(whole, '/');
    const char *per = g_strrstr(whole, "per ");
    g_autofree char *unit = g_strdup(per ? per + strlen("per ") : slash ? slash + 1 : "");
    g_autofree char *escaped = g_regex_escape_string(g_strstrip(g_strdelimit(unit, ")]", ' ')), -1);
    g_autofree char *pattern = g_strdup_printf("(?<!/)(?<!per )" WORD("%ss?"), escaped);
    return (*unit && slice_matches(slice_of(other), pattern)) ||
           title_has(value, "\u2030|" WORD("bps|basis points|per mille"));
}

bool titles_check_units(instance *in, const settings *s, unsigned line, GError **error) {
    static const char multiple[] =
        "(?<![\\d.,])1?[,.' ]?000(?!\\d)|(\\$|\u20ac|\u00a3) ?(k|m|mm|b)(?![a-z])|"
        "(?<![a-z])[km] ?(\\$|\u20ac|\u00a3)|" WORD(
            "thousands?|millions?|billions?|mio|mln|bn|[kmt](eur|usd|gbp|chf)");
    const char *value = in->titles[ROLE_VALUE];
    for (size_t rank = 0; rank <= in->more_count; rank++)
        if (title_has(instance_weight_title(in, rank), multiple))
            instance_note(in, "'%.60s' is taken as written, so --capacity must be in the same unit",
                          instance_weight_title(in, rank));
    if (in->valueless || s->percent != PERCENT_ASK)
        return true;
    if (title_has_percent(value))
        return fail_at(
            error, line,
            "'%.60s' is a percentage; say --percent of-weight if it is a share of '%.60s', "
            "or --percent plain to add it up as written",
            value, in->titles[ROLE_WEIGHT]);
    return !is_rate(value, in->titles[ROLE_WEIGHT]) ||
           fail_at(error, line,
                   "'%.60s' is a rate; multiply it by '%.60s' in a column of its own, or say "
                   "--percent plain to add it up as written",
                   value, in->titles[ROLE_WEIGHT]);
}
