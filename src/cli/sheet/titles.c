/* Matches the titles of columns against lists of words, in several languages. */
#include "cli/sheet/titles.h"

#include "cli/text/failure.h"

enum { LONGEST_TITLE = 1000 /* the bytes that are looked at */, LISTED_TITLES = 20 };

#define WORD(choices) "(?<![a-z])(" choices ")(?![a-z])"

char *title_word(const char *title, bool bare) {
    g_autofree char *valid = g_utf8_make_valid(title, (gssize)strnlen(title, LONGEST_TITLE));
    g_autofree char *normal = g_utf8_normalize(valid, -1, G_NORMALIZE_ALL_COMPOSE);
    char *word = g_utf8_casefold(normal, -1);
    if (bare)
        word[strcspn(word, "([:*%")] = '\0';
    return g_strstrip(word);
}

bool title_is_named(const char *title, const char *name) {
    g_autofree char *wanted = title_word(name, false);
    g_autofree char *whole = title_word(title, false);
    g_autofree char *bare = title_word(title, true);
    return strcmp(whole, wanted) == 0 || strcmp(bare, wanted) == 0;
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

const char *const REVERSED_TITLES[REVERSED_PARTS] = {[REVERSED_VALUE] = "total if reversed",
                                                     [REVERSED_LOSS] = "loss if reversed",
                                                     [REVERSED_CHANGES] = "changes if reversed"};

reversed_part title_reversed_part(const char *title) {
    for (reversed_part part = REVERSED_VALUE; part < REVERSED_PARTS; part++)
        if (strcmp(title, REVERSED_TITLES[part]) == 0)
            return part;
    return REVERSED_NONE;
}

static bool title_has(const char *title, const char *pattern) {
    g_autofree char *word = title_word(title, false);
    return slice_matches(slice_of(word), pattern);
}

/* A percent sign after a digit does not count, as in "Profit (after 20% tax)". */
bool title_has_percent(const char *title) {
    return title_has(
        title, "(?<!\\d)(?<!\\d )%|" WORD("percent(age)?|per cent|pct|prozent|pourcent(age)?"));
}

bool title_is_capacity(const char *title) {
    return title_has(title, WORD("capacity|budget") "|^(max(imum)?.?weight|(weight.)?limit)\\b");
}

bool title_is_like_a_name(const char *title) {
    static const char *const words[] = {"item",        "project", "product", "title", "label",
                                        "description", "player",  "file",    NULL};
    return title_is_one_of(title, words) ||
           title_has(title, "^(item|project|product|player|file).?name$");
}

bool title_is_like_an_id(const char *title) {
    return title_has(
        title, WORD("id|no|nr|num|ref|key|sku") "|(number|nummer|code|reference|_id|#)$|^(invoice|"
                                                "document|cheque|check|voucher)(.?(id|no|num))?$");
}

title_hint title_hint_of(const char *title) {
    if (title_has(title, WORD("quantity|quantities|qty|copies|stock|pieces|pcs|count|anzahl|menge|"
                              "qte|qté|quantité|cantidad|stück|stückzahl")) ||
        title_has(title, "^(max\\W*|no\\W* of |nr\\W* of |number of |# ?(of )?|available |total )?"
                         "(units|(unit|item|piece|copy) "
                         "?[(/](s|ies)\\)?|available|availability|on.hand|number|supply|inventory)"
                         "( available| on.hand| left| \\(.*\\))?$"))
        return HINT_COUNT;
    if (title_has(title, WORD("depends?|dependen(t|cy|cies)|dependson|prereq(uisite)?s?|"
                              "predecessors?|requires|blocked.?by|conflicts?|incompatible|excludes|"
                              "mutually.exclusive") "|^(needs|parents?|parent.?id)$"))
        return HINT_DEPENDENCY;
    return title_has(title, "^(is.)?(mandatory|required|must)\\b") ? HINT_REQUIRE : HINT_NONE;
}

static void note_hint(instance *in, const char *title, title_hint hint) {
    if (hint == HINT_COUNT)
        instance_note(in,
                      "each item is taken at most once; if '%.60s' says how many may be, name it "
                      "with --count",
                      title);
    else if (hint == HINT_REQUIRE)
        instance_note(
            in,
            "any item may be left out; if '%.60s' marks those that may not, name it with --require",
            title);
    else
        instance_note(in,
                      "if '%.60s' says which items need or rule out others, name it with --needs "
                      "or --conflicts; it is not obeyed otherwise",
                      title);
}

void titles_note_unused(instance *in, const GPtrArray *titles, bool counted, const settings *s) {
    g_autoptr(GPtrArray) quoted = g_ptr_array_new_with_free_func(g_free);
    bool noted[HINTS] = {[HINT_NONE] = true,
                         [HINT_COUNT] = counted,
                         [HINT_REQUIRE] = s->rule_arguments[RULE_REQUIRED]};
    for (unsigned i = 0; i < titles->len; i++) {
        title_hint hint = title_hint_of(titles->pdata[i]);
        if (!noted[hint])
            note_hint(in, titles->pdata[i], hint);
        noted[hint] = true;
        g_ptr_array_add(quoted, g_strdup_printf("'%.40s'", (const char *)titles->pdata[i]));
    }
    in->unused = titles->len > 0 ? list_in_words(quoted, LISTED_TITLES) : NULL;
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

bool title_has_multiple(const char *title) {
    return title_has(title,
                     "(?<![\\d.,])1?[,.' ]?000(?!\\d)|(\\$|\u20ac|\u00a3) ?(k|m|mm|b)(?![a-z])|"
                     "(?<![a-z])[km] ?(\\$|\u20ac|\u00a3)|" WORD(
                         "thousands?|millions?|billions?|mio|mln|bn|[kmt](eur|usd|gbp|chf)"));
}

bool titles_check_units(const instance *in, const settings *s, unsigned line, GError **error) {
    const char *value = in->titles[ROLE_VALUE];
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
