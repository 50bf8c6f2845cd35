/* A long accumulator (Kulisch): limbs cover every exponent, and carries wait until the end. */
#include "api/exact.h"

enum {
    LOWEST = -PN_MOST_EXPONENT,
    DECIMAL_PLACES = 9,
    BINARY_PLACES = 30,
    LIMBS = 2 * PN_MOST_EXPONENT / DECIMAL_PLACES + 5,
};

static int64_t power(int radix, int exponent) {
    int64_t result = 1;
    while (exponent-- > 0)
        result *= radix;
    return result;
}

typedef struct accumulator {
    int radix, places;
    int64_t base;
    pn_wide limbs[LIMBS]; /* 2^31 numbers each add less than 2^30 * 2^63 to one */
} accumulator;

static void add(accumulator *a, pn_wide digits, int32_t exponent, int64_t times) {
    int place = exponent - LOWEST;
    digits *= power(a->radix, place % a->places);
    for (int limb = place / a->places; digits > 0; limb++, digits /= a->base)
        a->limbs[limb] += digits % a->base * times;
}

bool pn_fits_exactly(const pn_model *model, const pannier_result *result) {
    int radix = model->weight_unit.radix;
    int places = radix == 2 ? BINARY_PLACES : DECIMAL_PLACES;
    accumulator room = {radix, places, power(radix, places)};
    add(&room, model->given_capacity.digits, model->given_capacity.exponent, 1);
    for (size_t i = 0; i < result->item_count; i++) {
        pn_number weight = pn_column_number(&model->weights, result->items[i]);
        add(&room, (pn_wide)weight.digits + (weight.truncated != 0), weight.exponent,
            result->counts ? -result->counts[i] : -1);
    }
    pn_wide carry = 0;
    for (size_t limb = 0; limb < LIMBS; limb++)
        carry = pn_floor_div(carry + room.limbs[limb], room.base);
    return carry >= 0;
}
