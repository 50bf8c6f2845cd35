/* Explanations: every item reversed, and a little more of each capacity. */
#include "runtime/tuning.h"
#include "support/explanation_cases.h"

#include <criterion/criterion.h>

Test(explanations, match_enumeration_under_any_rules) {
    for (uint64_t seed = 0; seed < 1200; seed++) {
        const char *fault = check_explained_seed(seed, seed % 8 ? 1 : 3);
        cr_assert_null(fault, "seed %lu: %s", seed, fault);
    }
}
