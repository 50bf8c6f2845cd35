/* What the machine and the container allow this process. On Linux, each call reads files. */
#ifndef PN_MACHINE_H
#define PN_MACHINE_H

#include <stddef.h>

/* `root` goes before /proc and /sys; it is "" outside tests. */

/* Bytes that the process can still touch before the kernel must kill something. */
size_t pn_machine_free_bytes(const char *root);

/* Bytes that the process has resident. */
size_t pn_machine_resident_bytes(const char *root);

/* The container's CPU quota in cores, rounded up, which OpenMP's own default ignores. INT_MAX if
 * there is none, or if OMP_NUM_THREADS gives a number. */
int pn_machine_thread_cap(const char *root);

/* The machine's cores, whether or not the process may use them. Only the first call asks. */
size_t pn_machine_cores(void);

#endif
