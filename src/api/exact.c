/* The long accumulator, and the public function that writes one out in decimal. */
#include "api/exact.h"

enum { BINARY_PLACES = 30, DECIMAL_BASE = 1000000000 };

static int places_of(const pn_exact_sum *sum) {
    return sum->radix == 2 ? BINARY_PLACES : PN_DECIMAL_PLACES;
}

static int64_t base_of(const pn_exact_sum *sum) {
    return sum->radix == 2 ? 1 << BINARY_PLACES : DECIMAL_BASE;
}

void pn_exact_begin(pn_exact_sum *sum, int radix) {
    sum->radix = radix;
    sum->low = sum->high = 0;
}

static void add_to_limb(pn_exact_sum *sum, int limb, pn_wide amount) {
    assert(limb >= 0 && limb < PN_LIMBS);
    if (sum->low == sum->high)
        sum->low = sum->high = limb;
    while (sum->low > limb)
        sum->limbs[--sum->low] = 0;
    while (sum->high <= limb)
        sum->limbs[sum->high++] = 0;
    sum->limbs[limb] += amount;
}

void pn_exact_add(pn_exact_sum *sum, pn_number number, int64_t times) {
    int place = number.exponent - PN_LOWEST_PLACE;
    int limb = sum->radix == 2 ? place / BINARY_PLACES : place / PN_DECIMAL_PLACES;
    times = number.digits < 0 ? -times : times;
    pn_wide digits = pn_abs(number.digits) + (number.truncated && times > 0);
    digits *= pn_power(sum->radix, place - limb * places_of(sum));
    if (digits != 0 && pn_abs(times) == 1) {
        add_to_limb(sum, limb, digits * times);
        return;
    }
    for (; digits > 0; limb++, digits /= base_of(sum))
        add_to_limb(sum, limb, digits % base_of(sum) * times);
}

void pn_exact_merge(pn_exact_sum *sum, const pn_exact_sum *other, int sign) {
    for (int limb = other->low; limb < other->high; limb++)
        add_to_limb(sum, limb, sign * other->limbs[limb]);
}

/* The sum as a sign and a magnitude, each of whose limbs is below the base. */
typedef struct carried {
    int sign;
    int high; /* the limb below this one is the highest that is not 0 */
    int32_t limbs[PN_LIMBS];
} carried;

/* False if the sum times that sign is negative. */
static bool carry_with_sign(const pn_exact_sum *sum, int sign, carried *total) {
    pn_wide carry = 0;
    total->high = sum->low;
    for (int limb = sum->low; limb < sum->high || carry > 0; limb++) {
        pn_wide held = carry + (limb < sum->high ? sign * sum->limbs[limb] : 0);
        carry = pn_floor_div(held, base_of(sum));
        total->limbs[limb] = (int32_t)(held - carry * base_of(sum));
        total->high = total->limbs[limb] != 0 ? limb + 1 : total->high;
    }
    total->sign = total->high > sum->low ? sign : 0;
    return carry == 0;
}

static void carry(const pn_exact_sum *sum, carried *total) {
    if (!carry_with_sign(sum, 1, total))
        carry_with_sign(sum, -1, total);
}

int pn_exact_sign(const pn_exact_sum *sum) {
    carried total;
    carry(sum, &total);
    return total.sign;
}

pn_number pn_exact_number(const pn_exact_sum *sum) {
    carried total;
    carry(sum, &total);
    pn_wide digits = 0;
    int limb = total.high;
    while (limb > sum->low && digits <= INT64_MAX)
        digits = digits * base_of(sum) + total.limbs[--limb];
    int32_t exponent = digits == 0 ? 0 : limb * places_of(sum) + PN_LOWEST_PLACE;
    bool truncated = false;
    while (limb > sum->low)
        truncated |= total.limbs[--limb] != 0;
    int excess = 0;
    while (digits >= pn_power(sum->radix, excess) * INT64_MAX)
        excess++;
    pn_wide kept = digits / pn_power(sum->radix, excess);
    truncated |= kept * pn_power(sum->radix, excess) != digits;
    return (pn_number){.digits = total.sign * (int64_t)kept,
                       .exponent = exponent + excess,
                       .truncated = truncated};
}

/* Of the magnitude, in the place of 10^exponent. */
static int decimal_digit(const pn_exact_sum *sum, const carried *total, int exponent) {
    int place = exponent - PN_LOWEST_PLACE;
    int limb = place / PN_DECIMAL_PLACES;
    return limb < sum->low || limb >= total->high
               ? 0
               : total->limbs[limb] / (int32_t)pn_power(10, place % PN_DECIMAL_PLACES) % 10;
}

static void write_decimal(const pn_exact_sum *sum, char text[PANNIER_TOTAL_BYTES]) {
    carried total;
    carry(sum, &total);
    int first = (int)pn_max(total.high * PN_DECIMAL_PLACES + PN_LOWEST_PLACE, 0);
    int last = total.sign == 0 ? 0 : (int)pn_min(sum->low * PN_DECIMAL_PLACES + PN_LOWEST_PLACE, 0);
    while (first > 0 && decimal_digit(sum, &total, first) == 0)
        first--;
    while (last < 0 && decimal_digit(sum, &total, last) == 0)
        last++;
    if (total.sign < 0)
        *text++ = '-';
    for (int exponent = first; exponent >= last; exponent--) {
        if (exponent == -1)
            *text++ = '.';
        *text++ = (char)('0' + decimal_digit(sum, &total, exponent));
    }
    *text = '\0';
}

pannier_error pannier_decimal_total(const pannier_decimal *numbers, const int64_t *copies,
                                    size_t count, char text[PANNIER_TOTAL_BYTES]) {
    pn_exact_sum sum;
    pn_exact_begin(&sum, 10);
    if ((!numbers && count > 0) || !text || count > INT32_MAX)
        return PANNIER_ERROR_ARGUMENT;
    for (size_t i = 0; i < count; i++) {
        if (pn_abs(numbers[i].exponent) > PN_MOST_EXPONENT || (copies && copies[i] == INT64_MIN))
            return PANNIER_ERROR_ARGUMENT;
        pn_exact_add_digits(&sum, numbers[i], copies ? copies[i] : 1);
    }
    write_decimal(&sum, text);
    return PANNIER_OK;
}
