/* Places arrays one after another, each on a cache line. */
#include "runtime/arrays.h"

#include "runtime/workspace.h"

enum { LINE_BYTES = 64 };

void *pn_place_array(pn_arrays *arrays, size_t bytes) {
    size_t start = arrays->bytes;
    arrays->bytes += (pn_max_size(bytes, 1) + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;
    return arrays->block ? arrays->block + start : NULL;
}

bool pn_allocate_arrays(pn_run *run, pn_arrays *arrays, pn_array_list *list, void *owner) {
    *arrays = (pn_arrays){.run = run};
    list(owner, arrays);
    arrays->block = pn_alloc(run, 1, arrays->bytes);
    arrays->bytes = 0;
    list(owner, arrays);
    return arrays->block;
}

void pn_free_arrays(pn_arrays *arrays) {
    if (arrays->block)
        pn_free(arrays->run, arrays->block, 1, arrays->bytes);
    arrays->block = NULL;
}
