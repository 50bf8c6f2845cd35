/* The scenarios of --explain, in the user's numbers and names. */
#ifndef CLI_WRITE_EXPLANATION_H
#define CLI_WRITE_EXPLANATION_H

#include "cli/write/answer.h"

/* Compares scenarios with the answer's own selection. */
typedef struct explainer {
    const answer *answer;
    const pannier_explanation *scenarios; /* NULL if the answer has no explanation */
    int64_t *copies;                      /* of each item, in that selection */
    char *value;                          /* that selection's */
} explainer;

explainer explainer_new(const answer *a);
void explainer_clear(explainer *e);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(explainer, explainer_clear)

/* Whether the scenario is solved, or proved infeasible. */
static inline bool scenario_is_settled(const pannier_scenario *s) {
    return s->status == PANNIER_OPTIMAL || s->status == PANNIER_INFEASIBLE;
}

/* Writes the scenario's exact value, or else its bound, as a valid JSON number. Returns NULL if it
 * has neither. */
const char *scenario_value(const explainer *e, const pannier_scenario *s, total_text *room);

/* A number, or words such as "at most 5" and "impossible" where there is none. One from this header
 * owns its text, and is cleared; one that is made around other text is not. */
typedef struct figure {
    char *text;
    bool is_number;
} figure;

static inline void figure_clear(figure *f) { g_free(f->text); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(figure, figure_clear)

figure scenario_value_figure(const explainer *e, const pannier_scenario *s);

/* How much worse the scenario is than the answer, and how much better. The text is "" if nothing
 * is known, or the scenario is infeasible. */
figure scenario_loss(const explainer *e, const pannier_scenario *s);
figure scenario_gain(const explainer *e, const pannier_scenario *s);

/* Whether a selection was found that is better than the answer's, which a stop or a gap allows. */
bool scenario_improves(const explainer *e, const pannier_scenario *s);

enum { CHANGES_IN_A_CELL = 10 };

/* Says what a scenario changes besides the reversed item, which is SIZE_MAX for none. It names at
 * most `most` of the items dropped, and of those added. The text is "" if there is no selection. */
char *scenario_changes(const explainer *e, const pannier_scenario *s, size_t reversed, size_t most);

/* Returns all items, the closest calls first. Those with no known selection follow, and then those
 * that the rules decide. */
size_t *explainer_order(const explainer *e);

/* The capacity of a relaxation. */
pannier_decimal relaxed_capacity(const answer *a, const pannier_relaxation *relaxed);

/* Says why some figures are only bounds, or returns NULL if none is. The text is constant. */
const char *explainer_caveat(const explainer *e);

#endif
