/* Walks through selections, and names their items. */
#include "cli/write/answer.h"

#include "cli/text/failure.h"

#include <string.h>

selection_cursor answer_selection(const answer *a, size_t rank) {
    return (selection_cursor){a->result, rank > 0 ? a->result->others[rank - 1] : NULL};
}

bool selection_next(selection_cursor *c, pannier_change *next) {
    const pannier_result *r = c->result;
    for (;;) {
        bool own = c->chosen < r->item_count;
        const pannier_change *change =
            c->other && c->changed < c->other->change_count ? &c->other->changes[c->changed] : NULL;
        if (change && (!own || change->item <= r->items[c->chosen])) {
            c->chosen += own && change->item == r->items[c->chosen];
            c->changed++;
            *next = *change;
        } else if (own) {
            *next = (pannier_change){r->items[c->chosen], r->counts ? r->counts[c->chosen] : 1};
            c->chosen++;
        } else {
            return false;
        }
        if (next->count > 0)
            return true;
    }
}

const char *answer_item_name(const answer *a, size_t item, item_label *room) {
    const instance *in = a->in;
    const char *given = instance_item_name(in, item);
    if (*given && !in->names_repeat)
        return given;
    if (*given)
        g_snprintf(room->text, sizeof room->text, "%.*s (%s)", LONGEST_REPEATED_NAME, given,
                   instance_place(in, instance_line(in, item)).text);
    else if (in->sheet.present && in->sheet.places != PLACES_LINES)
        g_strlcpy(room->text, instance_place(in, instance_line(in, item)).text, sizeof room->text);
    else /* printf would take most of a long table's time */
        numeral_write(g_stpcpy(room->text, in->sheet.present ? "line " : ""),
                      in->sheet.present ? instance_line(in, item) : (int64_t)item, 0);
    return room->text;
}

char *answer_cause(const answer *a) {
    const pannier_result *r = a->result;
    bool named = r->error_item != SIZE_MAX;
    g_autofree char *cause = with_option_names(named ? strchr(r->message, ':') + 2 : r->message);
    if (r->error_group >= 0)
        return g_strdup_printf("group '%s': %s", groups_label(a->in->groups, r->error_group),
                               cause);
    if (!named)
        return g_steal_pointer(&cause);
    item_label room;
    const char *name = answer_item_name(a, r->error_item, &room);
    if (*instance_item_name(a->in, r->error_item))
        return g_strdup_printf("'%s': %s", name, cause);
    return g_strdup_printf("%s%s: %s", a->in->sheet.present ? "" : "item ", name, cause);
}
