/* places LIBRARY, with OMP_PLACES=threads: loading the library and solving must leave this thread
 * its cores, and the region's threads must each be bound to one. It is built with and without
 * OpenMP of its own. */
#include <dirent.h>
#include <dlfcn.h>
#include <pannier.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { ITEMS = 100, THREADS = 2 };

static cpu_set_t cores_of(pid_t thread) {
    cpu_set_t cores;
    if (sched_getaffinity(thread, sizeof cores, &cores) != 0)
        exit(2);
    return cores;
}

static bool has_cores(const cpu_set_t *expected) {
    cpu_set_t own = cores_of(0);
    return CPU_EQUAL(&own, expected);
}

/* That the other threads have between them; 0 if one of them is not bound. */
static int count_bound_cores(void) {
    cpu_set_t all;
    CPU_ZERO(&all);
    DIR *threads = opendir("/proc/self/task");
    bool bound = threads != NULL;
    for (const struct dirent *entry = NULL; bound && (entry = readdir(threads));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread == 0 || thread == getpid())
            continue;
        cpu_set_t cores = cores_of(thread);
        bound = CPU_COUNT(&cores) == 1;
        CPU_OR(&all, &all, &cores);
    }
    return threads && closedir(threads) == 0 && bound ? CPU_COUNT(&all) : 0;
}

int main(int argc, char **argv) {
    int64_t numbers[ITEMS];
    for (int64_t i = 0; i < ITEMS; i++)
        numbers[i] = 100000 + 2 * i * i;
    pannier_problem problem = {sizeof problem, ITEMS, numbers, numbers, 5300001};
    pannier_options options = {sizeof options, PANNIER_METHOD_DENSE, THREADS};
#pragma omp parallel num_threads(1)
    (void)getpid();
    cpu_set_t before = cores_of(0);
    void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!library)
        return puts("cannot load the library");
    if (!has_cores(&before))
        return puts("loading changed this thread's cores");
    __typeof__(pannier_solve) *solve = dlsym(library, "pannier_solve");
    const pannier_result *r = solve(&problem, &options);
    if (r->value != 5300000 || r->threads != THREADS)
        return puts("the solve went wrong");
    if (!has_cores(&before))
        return puts("solving changed this thread's cores");
    cpu_set_t given = cores_of(getppid());
    if (count_bound_cores() < (CPU_COUNT(&given) > 1 ? THREADS : 1))
        return puts("the region's threads are not bound to different places");
    return 0;
}
