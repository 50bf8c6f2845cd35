/* With OMP_PROC_BIND or OMP_PLACES, libgomp binds the thread that loads it to the first place,
 * expecting it to lead the regions to come. But our region has a leader of its own, and every
 * thread that the host started afterwards would inherit that one place. So if libgomp is here only
 * for us, the loading thread gets all the places. A host that uses OpenMP keeps its binding.
 *
 * This file is not in the static library, where the host's use of OpenMP looks like ours. */
#include <link.h>
#include <omp.h>
#include <sched.h>
#include <stdbool.h>
#include <string.h>

typedef ElfW(Dyn) dynamic_entry;

/* NULL for an object that is linked statically. */
static const dynamic_entry *dynamic_section(const struct dl_phdr_info *object) {
    for (int i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
            /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            return (const dynamic_entry *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    return NULL;
}

/* glibc has added the object's base to the address of its names, and musl has not. */
static bool needs_libgomp(const dynamic_entry *section, uintptr_t base) {
    uintptr_t names = 0;
    for (const dynamic_entry *entry = section; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            names = entry->d_un.d_ptr + (entry->d_un.d_ptr < base ? base : 0);
    const char *text = (const char *)names; // NOLINT(performance-no-int-to-ptr)
    for (const dynamic_entry *entry = section; entry->d_tag != DT_NULL && text; entry++)
        if (entry->d_tag == DT_NEEDED && strstr(text + entry->d_un.d_val, "libgomp"))
            return true;
    return false;
}

static int count_user(struct dl_phdr_info *object, size_t size, void *users) {
    const dynamic_entry *section = dynamic_section(object);
    (void)size;
    *(int *)users += section && needs_libgomp(section, object->dlpi_addr);
    return 0;
}

/* False if a core's number is too large for the set. */
static bool add_place(int place, cpu_set_t *cores) {
    int numbers[CPU_SETSIZE];
    int count = omp_get_place_num_procs(place);
    if (count > CPU_SETSIZE)
        return false;
    omp_get_place_proc_ids(place, numbers);
    for (int i = 0; i < count; i++) {
        if (numbers[i] >= CPU_SETSIZE)
            return false;
        CPU_SET(numbers[i], cores);
    }
    return true;
}

/* It runs after libgomp's own constructor, on the same thread. */
__attribute__((constructor)) static void unbind_loading_thread(void) {
    if (omp_get_proc_bind() == omp_proc_bind_false)
        return;
    int users = 0;
    dl_iterate_phdr(count_user, &users);
    if (users > 1)
        return;
    cpu_set_t cores;
    CPU_ZERO(&cores);
    for (int place = 0; place < omp_get_num_places(); place++)
        if (!add_place(place, &cores))
            return;
    sched_setaffinity(0, sizeof cores, &cores);
}
