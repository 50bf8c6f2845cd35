/* Packs names end to end, with an index of every few. */
#include "cli/instance/names.h"

enum { STRIDE = 8 };

void names_add(name_list *list, slice name) {
    size_t place = list->count / STRIDE;
    if (list->count++ % STRIDE == 0)
        ((size_t *)buffer_reserve(&list->starts, (place + 1) * sizeof(size_t)))[place] =
            list->bytes;
    char *text = buffer_reserve(&list->text, list->bytes + name.length + 1);
    *(char *)mempcpy(text + list->bytes, name.at, name.length) = '\0';
    list->bytes += name.length + 1;
}

const char *names_at(const name_list *list, size_t i) {
    const char *name = (char *)list->text.at + ((size_t *)list->starts.at)[i / STRIDE];
    for (i %= STRIDE; i > 0; i--)
        name += strlen(name) + 1;
    return name;
}

void names_clear(name_list *list) {
    buffer_clear(&list->text);
    buffer_clear(&list->starts);
}
