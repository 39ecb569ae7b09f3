/* Files that appear whole or not at all. */
#include "io/output_file.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <welkin/formats.h>

typedef struct {
    char path[PATH_MAX]; /* with symbolic links followed */
    char temporary[PATH_MAX + 64];
    bool exists, is_stream;
    mode_t mode;
} target;

/* The helpers return 0 or an errno. */
static wk_status report(const char *path, int code, wk_error *err)
{
    if (code == 0)
        return WK_OK;
    return WK_FAIL(err, WK_ERR_OUTPUT, "%s: cannot be written: %s", path,
                   code == ENOENT ? "its folder does not exist" : strerror(code));
}

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static int follow_links(char path[PATH_MAX])
{
    for (int hops = 0; hops < 40; hops++) {
        char next[PATH_MAX];
        const ssize_t length = readlink(path, next, sizeof next);
        if (length <= 0)
            return 0;
        const int kept = next[0] == '/' ? 0 : folder_length(path);
        if (kept + length >= PATH_MAX)
            return ENAMETOOLONG;
        memcpy(path + kept, next, length);
        path[kept + length] = '\0';
    }
    return ELOOP;
}

static int find_target(const char *path, target *to)
{
    struct stat facts;
    *to = (target){.exists = stat(path, &facts) == 0};
    if (!to->exists && (errno != ENOENT || !*path))
        return errno;
    if (to->exists && S_ISDIR(facts.st_mode))
        return EISDIR;
    if (to->exists && access(path, W_OK) != 0)
        return errno;
    to->mode = to->exists ? facts.st_mode & 0777 : 0;
    /* /dev/stdout may lead to a regular file, but one that the caller holds open. */
    to->is_stream = to->exists && (!S_ISREG(facts.st_mode) || strncmp(path, "/dev/std", 8) == 0 ||
                                   strncmp(path, "/dev/fd/", 8) == 0);
    snprintf(to->path, sizeof to->path, "%s", path);
    return to->is_stream ? 0 : follow_links(to->path);
}

/* Not mkstemp, whose files ignore the umask. */
static int create_temporary(target *to)
{
    for (int attempt = 0;; attempt++) {
        snprintf(to->temporary, sizeof to->temporary, "%.*s.welkin-%ld-%d.tmp",
                 folder_length(to->path), to->path, (long)getpid(), attempt);
        const int file = open(to->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
}

static int write_and_close(int file, const char *bytes, size_t size)
{
    int code = 0;
    while (size > 0 && code == 0) {
        const ssize_t written = write(file, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= written;
        } else if (errno != EINTR) {
            code = errno;
        }
    }
    return close(file) != 0 && code == 0 ? errno : code;
}

wk_status wk_file_check_path(const char *path, wk_error *err)
{
    target to;
    WK_TRY(report(path, find_target(path, &to), err));
    if (to.is_stream)
        return WK_OK;
    const int file = create_temporary(&to);
    if (file < 0)
        return report(path, errno, err);
    close(file);
    unlink(to.temporary);
    return WK_OK;
}

wk_status wk_file_write(const char *path, const void *bytes, size_t size, wk_error *err)
{
    target to;
    WK_TRY(report(path, find_target(path, &to), err));
    const int file =
        to.is_stream ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC) : create_temporary(&to);
    if (file < 0)
        return report(path, errno, err);
    if (to.is_stream)
        return report(path, write_and_close(file, bytes, size), err);
    if (to.exists)
        fchmod(file, to.mode);
    int code = write_and_close(file, bytes, size);
    if (code == 0 && rename(to.temporary, to.path) != 0)
        code = errno;
    if (code != 0)
        unlink(to.temporary);
    return report(path, code, err);
}

wk_status wk_file_make(const char *path, wk_file_maker make, const void *user, wk_error *err)
{
    target to;
    WK_TRY(report(path, find_target(path, &to), err));
    if (to.is_stream)
        return report(path, ESPIPE, err);
    const int file = create_temporary(&to);
    if (file < 0)
        return report(path, errno, err);
    close(file);
    char absolute[PATH_MAX];
    const char *cause = realpath(to.temporary, absolute) ? make(absolute, user) : strerror(errno);
    if (!cause && to.exists)
        chmod(to.temporary, to.mode);
    if (!cause && rename(to.temporary, to.path) != 0)
        cause = strerror(errno);
    if (!cause)
        return WK_OK;
    unlink(to.temporary);
    return WK_FAIL(err, WK_ERR_OUTPUT, "%s: cannot be written: %s", path, cause);
}
