#include "bound/prices.h"

bool pn_relax(const pn_prices *prices, const pn_item *items, size_t n, int64_t capacity,
              pn_relaxation *relaxed) {
    pn_wide room = capacity;
    int64_t value = 0;
    int64_t places = prices->count;
    for (size_t i = 0; i < n; i++) {
        int64_t take = -(int64_t)(pn_reduced_cost(prices, &items[i]) > 0);
        room -= items[i].weight & take;
        value += items[i].value & take;
        places += take;
    }
    const pn_wide most = (pn_wide)1 << 124;
    pn_wide for_room = 0;
    *relaxed = (pn_relaxation){*prices, value, room, 0};
    return !__builtin_mul_overflow(room, (pn_wide)prices->per_weight, &for_room) &&
           !__builtin_mul_overflow(prices->per_item, (pn_wide)places, &relaxed->lift) &&
           -most < for_room && for_room < most && -most < relaxed->lift && relaxed->lift < most;
}
