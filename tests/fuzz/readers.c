/* Any bytes give an error or instances that the library can take. */
#include "cli/read.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    text_file file = {.bytes = g_string_new_len((const char *)data, (gssize)size)};
    settings s = {.capacity = size % 2 ? "100" : NULL, .totals = (totals_rule)(size % 3)};
    s.format = size % 7 == 0 ? FORMAT_ORLIB : FORMAT_AUTO;
    if (size % 5 == 0) {
        s.terms = (rule_terms){PANNIER_EXACT | PANNIER_ALLOW_NEGATIVE, .best = 3};
        s.columns[ROLE_GROUP + size % 3] = "name";
    }
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(instance_free);
    g_autoptr(GError) error = NULL;
    bool read = text_decode(&file, NULL, &error) && read_instances(file.text, &s, found, &error);
    if (read == (error != NULL))
        abort();
    for (unsigned i = 0; read && i < found->len; i++) {
        posed p;
        instance_pose(found->pdata[i], &p);
        pannier_result *r = pannier_solve(
            &p.problem, &(pannier_options){sizeof(pannier_options), .threads = 1, .time_limit = 0.1,
                                           .memory_limit = 1 << 20});
        if (r->error == PANNIER_ERROR_INTERNAL || r->error == PANNIER_ERROR_ARGUMENT)
            abort();
        pannier_result_free(r);
    }
    text_clear(&file);
    return 0;
}
