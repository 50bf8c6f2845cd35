/* An assertion for inner loops, where Criterion's own would take most of the time. */
#ifndef TESTS_REQUIRE_H
#define TESTS_REQUIRE_H

#include <criterion/criterion.h>
#include <stdlib.h>

static inline void require(bool holds, const char *failure) {
    if (holds)
        return;
    cr_assert_fail("%s", failure);
    abort(); /* not reached, which static analysis cannot otherwise see */
}

#endif
