/* Cuts a shift into strips, or makes it whole where the weight is too small for two. */
#include "dp/bit_step.h"

#include "dp/kernel.h"
#include "runtime/parallel_for.h"
#include "runtime/workspace.h"

typedef struct step {
    pn_run *run;
    uint64_t *words;
    pn_block range;
    int64_t weight;
    size_t skip, lines, strips;
    size_t columns;  /* that have a word in the range */
    uint64_t *seams; /* for each strip and line: the old word at its first, less skip + 1 */
} step;

/* A strip's words in a line. The top line may end before them. */
static pn_block words_of(const step *s, size_t strip, size_t line) {
    size_t start = s->range.from + line * s->skip;
    return (pn_block){.from = pn_min_size(start + s->columns * strip / s->strips, s->range.to),
                      .to = pn_min_size(start + s->columns * (strip + 1) / s->strips, s->range.to)};
}

static void save_seams(void *context, size_t strip) {
    const step *s = context;
    for (size_t line = 0; line < s->lines; line++)
        s->seams[strip * s->lines + line] =
            (s->words + words_of(s, strip, line).from - s->skip)[-1];
}

static void shift_strip(void *context, size_t strip) {
    const step *s = context;
    int bits = (int)(s->weight % 64);
    size_t poll_lines = (size_t)pn_tuning.poll_cells / pn_tuning.strip_words + 1;
    for (size_t line = s->lines; line-- > 0 && !s->run->halted;) {
        if ((strip * s->lines + line + 1) % poll_lines == 0 && pn_stopped(s->run))
            return;
        pn_block own = words_of(s, strip, line);
        if (own.from == own.to)
            continue;
        pn_kernel_chosen()->shift(s->words, own.from + 1, own.to, s->weight);
        s->words[own.from] |= s->words[own.from - s->skip] << bits |
                              s->seams[strip * s->lines + line] >> 1 >> (63 - bits);
    }
}

/* From the top down, a stretch at a time, so that it can poll. */
static bool shift_whole(pn_run *run, uint64_t *words, pn_block range, int64_t weight) {
    size_t stretch = (size_t)pn_tuning.poll_cells;
    for (; range.to - range.from > stretch; range.to -= stretch) {
        pn_kernel_chosen()->shift(words, range.to - stretch, range.to, weight);
        if (pn_stopped(run))
            return false;
    }
    pn_kernel_chosen()->shift(words, range.from, range.to, weight);
    return true;
}

bool pn_shift_bits(pn_run *run, uint64_t *words, pn_block range, int64_t weight) {
    size_t length = range.to - range.from;
    step s = {
        .run = run, .words = words, .range = range, .weight = weight, .skip = (size_t)weight / 64};
    s.columns = pn_min_size(s.skip, length);
    s.strips = s.columns / pn_tuning.strip_words;
    if (s.strips < 2)
        return shift_whole(run, words, range, weight);
    s.lines = (length - 1) / s.skip + 1;
    if (!PN_NEW(run, s.seams, s.strips * s.lines))
        return false;
    pn_parallel_for(run, s.strips, (double)(s.strips * s.lines), save_seams, &s);
    pn_parallel_for(run, s.strips, (double)length * pn_tuning.word_bytes / pn_tuning.state_bytes,
                    shift_strip, &s);
    PN_DELETE(run, s.seams, s.strips * s.lines);
    return !run->halted;
}
