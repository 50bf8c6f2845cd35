/* Saves a file by writing a temporary one beside it, and renaming that. */
#include "cli/write/save.h"

#include "cli/text/failure.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot(GError **error, const char *path, const char *cause) {
    return fail(error, "cannot write %s: %s", path, cause);
}

/* Resolves links, and checks that the target may be replaced. Returns NULL on failure. `old` gets
 * the file's status, with a mode of 0 if there is no file yet. */
static char *find_target(const char *path, struct stat *old, GError **error) {
    char *real = realpath(path, NULL);
    char *target = g_strdup(real ? real : path);
    free(real);
    *old = (struct stat){0};
    if (stat(target, old) != 0 ||
        (!S_ISREG(old->st_mode)
             ? cannot(error, path, "it is not a regular file")
             : access(target, W_OK) == 0 || cannot(error, path, g_strerror(errno))))
        return target;
    g_free(target);
    return NULL;
}

bool save_check(const char *path, GError **error) {
    struct stat old;
    g_autofree char *target = find_target(path, &old, error);
    if (!target)
        return false;
    g_autofree char *trial = g_strconcat(target, ".XXXXXX", NULL);
    int descriptor = *path ? g_mkstemp(trial) : -1;
    if (descriptor < 0)
        return cannot(error, path, g_strerror(*path ? errno : ENOENT));
    bool ok = write(descriptor, "", 1) == 1 || cannot(error, path, g_strerror(errno));
    close(descriptor);
    unlink(trial);
    return ok;
}

bool save(const char *path, slice bytes, GError **error) {
    struct stat old;
    g_autofree char *target = find_target(path, &old, error);
    g_autoptr(GError) cause = NULL;
    if (!target)
        return false;
    if (!g_file_set_contents_full(target, bytes.at, (gssize)bytes.length,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  old.st_mode ? (int)(old.st_mode & 0777) : 0666, &cause))
        return cannot(error, path, cause->message);
    if (!old.st_mode)
        return true;
    /* Only root may change a file's owner. If the group changes, it gets only the rights of
     * others. */
    bool grouped =
        chown(target, old.st_uid, old.st_gid) == 0 || chown(target, (uid_t)-1, old.st_gid) == 0;
    (void)chmod(target, old.st_mode & (grouped ? 0777 : 0707 | (old.st_mode & 07) << 3));
    return true;
}
