/* Preloaded by locks.rs to make this machine answer as a cluster's node would.
 *
 * FLOCK_ERRNO        flock locks nothing and fails with this number; 0 is success, as on another node
 * FOLDER_SYNC_ERRNO  fsync of a folder fails with this number
 * NO_FULL_SYNC       the C library's fsync says ENOTSUP, as F_FULLFSYNC does on a Mac's network share
 * POPULATE_ERRNO     madvise(MADV_POPULATE_READ) fails with this number
 * BAD_SEGMENTS       segments cannot be read: read says EIO, and touching a map raises SIGBUS
 * MOCK_PROC          a folder whose files stand in for those of the same name anywhere under /proc
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define POPULATE_READ 22

static int answer(const char *number) {
    errno = atoi(number);
    return errno ? -1 : 0;
}

static int is_bad_segment(int file) {
    char link[64], path[4096] = "";
    if (file < 0 || !getenv("BAD_SEGMENTS")) return 0;
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    return readlink(link, path, sizeof path - 1) > 0 && strstr(path, ".seg");
}

int flock(int file, int operation) {
    const char *number = getenv("FLOCK_ERRNO");
    return number ? answer(number) : REAL(flock)(file, operation);
}

int fsync(int file) {
    const char *number = getenv("FOLDER_SYNC_ERRNO");
    struct stat status;
    if (getenv("NO_FULL_SYNC")) return errno = ENOTSUP, -1;
    if (number && fstat(file, &status) == 0 && S_ISDIR(status.st_mode)) return answer(number);
    return REAL(fsync)(file);
}

int madvise(void *start, size_t length, int advice) {
    const char *number = getenv("POPULATE_ERRNO");
    return number && advice == POPULATE_READ ? answer(number) : REAL(madvise)(start, length, advice);
}

ssize_t pread64(int file, void *bytes, size_t length, off64_t offset) {
    /* Short reads pass, so that the failure is met on a record long enough to be mapped. */
    if (length >= 16384 && is_bad_segment(file)) return errno = EIO, -1;
    return REAL(pread64)(file, bytes, length, offset);
}

void *mmap64(void *start, size_t length, int protection, int flags, int file, off64_t offset) {
    /* Pages past the end of a file raise SIGBUS just as unreadable ones do. */
    if (is_bad_segment(file)) offset += (off64_t)1 << 40;
    return REAL(mmap64)(start, length, protection, flags, file, offset);
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    char mock[4096];
    if (getenv("MOCK_PROC") && strncmp(path, "/proc/", 6) == 0) {
        snprintf(mock, sizeof mock, "%s%s", getenv("MOCK_PROC"), strrchr(path, '/'));
        if (access(mock, F_OK) == 0) path = mock;
    }
    return REAL(open64)(path, flags, mode);
}
