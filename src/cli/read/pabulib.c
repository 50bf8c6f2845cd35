/* Reads Pabulib's participatory budgets. A file has tables of metadata, projects and votes, and the
 * projects are read as a sheet. */
#include "cli/read/csv_rows.h"
#include "cli/read/reader.h"
#include "cli/sheet/sheet.h"
#include "cli/text/failure.h"
#include "cli/text/numeral.h"

typedef enum section { IN_NOTHING, IN_META, IN_PROJECTS, IN_VOTES } section;

/* A row of the table of projects. The first such row is the table's header. */
typedef struct project {
    unsigned line;
    GPtrArray *cells;
    int64_t votes;
    unsigned voter_line; /* the line of the last vote for it */
} project;

typedef struct election {
    read_limits *limits;
    section section;
    char *budget, *vote_type, *threshold, *further_limit;
    unsigned budget_line, threshold_line;
    GPtrArray *projects;
    GHashTable *by_id;
    size_t id_column, vote_column;
    size_t voters;
    unsigned stray_line; /* the first line with a vote for an unknown project */
} election;

static void project_free(gpointer freed) {
    g_ptr_array_unref(((project *)freed)->cells);
    g_free(freed);
}

static size_t find_title(const row *r, const char *title) {
    for (size_t i = 0; i < r->count; i++)
        if (slice_is(r->cells[i], title))
            return i;
    return NO_COLUMN;
}

static bool take_meta(election *e, const row *r, GError **error) {
    char **kept = slice_is(r->cells[0], "budget")                        ? &e->budget
                  : slice_is(r->cells[0], "vote_type")                   ? &e->vote_type
                  : slice_is(r->cells[0], "min_project_score_threshold") ? &e->threshold
                                                                         : NULL;
    if (g_str_has_prefix(r->cells[0].at, "budget_per") && !e->further_limit)
        e->further_limit = g_strdup(r->cells[0].at);
    if (kept && *kept)
        return fail_at(error, r->line, "'%s' is given twice", r->cells[0].at);
    if (kept)
        *kept = g_strdup(row_cell(r, 1).at);
    e->budget_line = kept == &e->budget ? r->line : e->budget_line;
    e->threshold_line = kept == &e->threshold ? r->line : e->threshold_line;
    return true;
}

static bool take_project(election *e, const row *r, GError **error) {
    enum { BYTES_BESIDE_A_CELL = 64 };
    project *p = g_new(project, 1);
    *p = (project){.line = r->line, .cells = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(e->projects, p);
    for (size_t i = 0; i < r->count; i++) {
        g_ptr_array_add(p->cells, g_strdup(r->cells[i].at));
        e->limits->held += r->cells[i].length + BYTES_BESIDE_A_CELL;
    }
    if (e->projects->len == 1)
        return (e->id_column = find_title(r, "project_id")) != NO_COLUMN ||
               fail_at(error, r->line, "the header of the projects has no 'project_id'");
    return e->id_column >= r->count ||
           g_hash_table_insert(e->by_id, p->cells->pdata[e->id_column], p) ||
           fail_at(error, r->line, "the project '%.60s' is listed twice",
                   r->cells[e->id_column].at);
}

static void take_ballot(election *e, const row *r) {
    g_auto(GStrv) ids = g_strsplit(row_cell(r, e->vote_column).at, ",", -1);
    e->voters++;
    for (char **id = ids; *id; id++) {
        project *p = g_hash_table_lookup(e->by_id, g_strstrip(*id));
        if (p && p->voter_line != r->line) {
            p->voter_line = r->line;
            p->votes++;
        }
        e->stray_line = !p && **id && !e->stray_line ? r->line : e->stray_line;
    }
}

static bool take_row(void *context, const row *r, GError **error) {
    static const char *const names[] = {[IN_META] = "META", "PROJECTS", "VOTES"};
    election *e = context;
    size_t used = r->count;
    while (used > 0 && r->cells[used - 1].length == 0)
        used--;
    if (used == 1 && e->section < IN_VOTES && slice_is(r->cells[0], names[e->section + 1])) {
        e->section++;
        return true;
    }
    if (used == 0)
        return true;
    if (e->section == IN_NOTHING)
        return fail_at(error, r->line, "a Pabulib file starts with the line META");
    if (e->section != IN_VOTES)
        return (e->section == IN_META ? take_meta : take_project)(e, r, error);
    if (e->vote_column != NO_COLUMN)
        take_ballot(e, r);
    else if ((e->vote_column = find_title(r, "vote")) == NO_COLUMN)
        return fail_at(error, r->line, "the header of the votes has no 'vote'");
    return true;
}

static size_t column_of(const election *e, const char *title) {
    const GPtrArray *titles = ((project *)e->projects->pdata[0])->cells;
    for (size_t i = 0; i < titles->len; i++)
        if (slice_is(slice_of(titles->pdata[i]), title))
            return i;
    return NO_COLUMN;
}

static const char *cell_of(const election *e, unsigned i, size_t place) {
    const GPtrArray *cells = ((project *)e->projects->pdata[i])->cells;
    return place < cells->len ? cells->pdata[place] : "";
}

/* Whether the column of votes can be used. Some files leave it empty for a project with no
 * votes. */
static bool has_totals(const election *e) {
    size_t place = column_of(e, "votes");
    for (unsigned i = 1; i < e->projects->len && place != NO_COLUMN && e->voters > 0; i++)
        if (!*cell_of(e, i, place))
            return false;
    return place != NO_COLUMN;
}

static bool visit_projects(const row_source *rows, bool preview, row_visitor *visit, void *context,
                           GError **error) {
    const election *e = rows->own;
    bool more = true;
    for (unsigned i = 0; i < (preview ? 1 : e->projects->len) && more; i++) {
        const project *p = e->projects->pdata[i];
        g_autofree slice *cells = g_new(slice, p->cells->len);
        for (size_t k = 0; k < p->cells->len; k++)
            cells[k] = slice_of(p->cells->pdata[k]);
        more =
            visit(context, &(row){.line = p->line, .count = p->cells->len, .cells = cells}, error);
    }
    return !*error;
}

/* Makes a column of votes from the ballots, for a file that lacks the official totals. */
static bool count_ballots(election *e, GError **error) {
    if (e->voters == 0 || e->stray_line)
        return fail_at(error, e->stray_line, "%s",
                       e->stray_line ? "this vote is for a project that is not listed"
                                     : "the projects have no column 'votes', and there are no "
                                       "ballots to count; pick a column with --value");
    size_t place = column_of(e, "votes");
    for (unsigned i = 0; i < e->projects->len; i++) {
        project *p = e->projects->pdata[i];
        if (place < p->cells->len)
            g_ptr_array_remove_index(p->cells, (unsigned)place);
        g_ptr_array_insert(p->cells, 0,
                           i > 0 ? g_strdup_printf("%" G_GINT64_FORMAT, p->votes)
                                 : g_strdup("votes"));
    }
    return true;
}

static void note_doubts(const election *e, bool by_votes, instance *in) {
    size_t differing = 0;
    for (size_t i = 0; i < instance_size(in) && by_votes && e->voters > 0 && !in->rows_left_out &&
                       in->excluded->len == 0;
         i++)
        differing += numeral_to_long_double(instance_value(in, i)) !=
                     ((project *)e->projects->pdata[i + 1])->votes;
    if (differing > 0)
        instance_note(in,
                      "the column 'votes' is used, though the ballots give %zu of the projects "
                      "another number",
                      differing);
    if (e->further_limit)
        instance_note(in, "'%.60s' is not applied; only the whole budget is", e->further_limit);
}

static bool take_budget(const election *e, const settings *s, instance *in, GError **error) {
    numeral n;
    if (!e->budget || s->capacity)
        return true;
    if (!numeral_read(e->budget, strlen(e->budget), s->decimal_mark, &n) || n.doubt == ',')
        return fail_at(error, e->budget_line,
                       "the budget '%.60s' is not a plain number; give it with --capacity",
                       e->budget);
    in->has_capacity = true;
    in->capacity = n.number;
    in->capacity_line = e->budget_line;
    return true;
}

static bool read_points(const char *text, long double *points) {
    numeral n;
    bool read = numeral_read(text, strlen(text), 0, &n);
    *points = numeral_to_long_double(n.number);
    return read;
}

/* Excludes the projects whose score is below the file's threshold. Without a score, the votes
 * count. */
static bool apply_threshold(const election *e, instance *in, GError **error) {
    long double least = 0;
    if (!e->threshold || !*e->threshold)
        return true;
    if (!read_points(e->threshold, &least))
        return fail_at(error, e->threshold_line, "the threshold '%.60s' is not a number",
                       e->threshold);
    size_t place = column_of(e, column_of(e, "score") != NO_COLUMN ? "score" : "votes");
    size_t below = 0;
    for (size_t i = 0, k = 1; i < instance_size(in); i++) {
        while (((project *)e->projects->pdata[k])->line != instance_line(in, i))
            k++;
        long double score = 0;
        if (!read_points(cell_of(e, (unsigned)k, place), &score))
            score = ((project *)e->projects->pdata[k])->votes;
        if (score < least)
            g_array_append_val(in->excluded, i);
        below += score < least;
    }
    if (below > 0)
        instance_note(in,
                      "%zu of the projects are left out, since they are below the file's "
                      "min_project_score_threshold of %.60s",
                      below, e->threshold);
    return true;
}

static bool read_projects(election *e, const settings *s, GPtrArray *found, GError **error) {
    settings own = *s;
    bool by_votes = !s->columns[ROLE_VALUE] && !s->fill;
    if (e->projects->len == 0)
        return fail(error, "the file has no section PROJECTS");
    if (by_votes && e->vote_type &&
        !slice_matches(slice_of(e->vote_type), "^(approval|choose.?1)$"))
        return fail(error,
                    "its votes are of the type '%.40s', not approvals; pick the projects' column "
                    "to add up, as in --value %s",
                    e->vote_type, column_of(e, "score") != NO_COLUMN ? "score" : "votes");
    bool counted = !has_totals(e) && !s->fill &&
                   (by_votes || slice_is(slice_of(s->columns[ROLE_VALUE]), "votes"));
    if (counted && !count_ballots(e, error))
        return false;
    const char *usual[] = {s->fill ? NULL : "votes", "cost",
                           column_of(e, "name") != NO_COLUMN ? "name" : "project_id"};
    for (size_t role = 0; role < G_N_ELEMENTS(usual); role++)
        own.columns[role] = s->columns[role] ? s->columns[role] : usual[role];
    bool commas = false;
    for (unsigned i = 1; i < e->projects->len; i++)
        commas = commas || strchr(cell_of(e, i, column_of(e, own.columns[ROLE_WEIGHT])), ',');
    own.decimal_mark = (char)(s->decimal_mark || commas ? s->decimal_mark : '.');
    own.totals = TOTALS_KEEP;
    row_source rows = {.visit = visit_projects, .own = e, .delimiter = ';'};
    if (!read_sheet(&rows, counted ? "Pabulib, with the ballots counted" : "Pabulib", &own, found,
                    error))
        return false;
    instance *in = found->pdata[0];
    in->sheet = (sheet_layout){.mark = in->sheet.mark};
    note_doubts(e, by_votes, in);
    in->names_repeat = false;
    return apply_threshold(e, in, error) && take_budget(e, s, in, error);
}

static bool read_pabulib(source *from, const settings *s, GPtrArray *found, GError **error) {
    g_autoptr(GPtrArray) projects = g_ptr_array_new_with_free_func(project_free);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    election e = {
        .limits = &from->limits, .projects = projects, .by_id = by_id, .vote_column = NO_COLUMN};
    row_source rows = csv_rows(&from->text, ';');
    rows.raw_quotes = true;
    bool ok = rows.visit(&rows, false, take_row, &e, error) && read_projects(&e, s, found, error);
    g_free(e.budget);
    g_free(e.vote_type);
    g_free(e.threshold);
    g_free(e.further_limit);
    return ok;
}

static bool is_pabulib(input head) {
    slice start = slice_skip_blanks(head.rest);
    return strchr("Mm\"", *start.at) &&
           slice_matches(start, "\\A\"?META\"?[;\\h]*+\\R[\\s\\S]*?^\"?PROJECTS\"?[;\\h]*+$");
}

const reader pabulib_reader = {.name = "pabulib",
                               .traits = TAKES_COLUMN_NAMES,
                               .has_signature = is_pabulib,
                               .read = read_pabulib};
