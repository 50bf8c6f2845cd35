/* The command's compact columns give back what was put in. */
#include "cli/instance/column.h"
#include "cli/text/numeral.h"

#include <criterion/criterion.h>

static bool same(pannier_decimal a, pannier_decimal b) {
    char left[NUMERAL_BYTES];
    char right[NUMERAL_BYTES];
    return strcmp(numeral_write(left, a.digits, a.exponent),
                  numeral_write(right, b.digits, b.exponent)) == 0 &&
           a.truncated == b.truncated;
}

Test(columns, numbers_come_back_in_any_unit) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    size_t scaled = 0;
    for (int round = 0; round < 3000; round++) {
        size_t n = round % 1000 ? 6 : 400000;
        int bits = g_rand_int_range(random, 0, 32);
        int decimals = g_rand_int_range(random, 0, 12);
        g_autofree pannier_decimal *given = g_new(pannier_decimal, n + 1);
        number_column c = {0};
        for (size_t i = 0; i <= n; i++) {
            given[i] = (pannier_decimal){.digits = g_rand_int_range(random, -99, 100) *
                                                   (INT64_C(1) << bits),
                                         .exponent = g_rand_int_range(random, -decimals, 2),
                                         .truncated = g_rand_int(random) % 50 == 0 && n < 10};
            if (i < n)
                column_add(&c, given[i]);
        }
        column_match(&c, given[n], round % 2);
        pannier_number limit = column_limit(&c, given[n]);
        cr_assert(same(c.wide ? limit.decimal
                              : (pannier_decimal){.digits = limit.whole, .exponent = c.exponent},
                       given[n]));
        cr_assert(c.exponent == 0 || round % 2);
        scaled += c.exponent < 0;
        g_autofree uint8_t *dropped = g_new0(uint8_t, n);
        *dropped = true;
        column_drop(&c, dropped);
        size_t agreeing = 1;
        while (agreeing < n && same(column_at(&c, agreeing - 1), given[agreeing]))
            agreeing++;
        cr_assert_eq(agreeing, n, "round %d", round);
        column_clear(&c);
    }
    cr_assert_gt(scaled, 100);
}
