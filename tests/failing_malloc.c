// Linked into the sanitized build with --wrap, so that it sees clbatch's own calls and no driver's.
// FAIL_ALLOCATION=n fails the nth allocation of memory or of a thread, and says so on stderr.
#include "../src/base.h"

#include <pthread.h>

static bool fails(void) {
    static long calls;
    const char *nth = getenv("FAIL_ALLOCATION");
    if (!nth || __atomic_add_fetch(&calls, 1, __ATOMIC_SEQ_CST) != strtol(nth, NULL, 10))
        return false;
    fputs("planted a failure\n", stderr);
    return true;
}

// The linker chooses these names.
#define WRAP(type, name, failure, parameters, arguments)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return fails() ? (failure) : __real_##name arguments;                                      \
    }

WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *old, size_t size), (old, size))
WRAP(int, pthread_create, EAGAIN,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument),
     (thread, attributes, run, argument))
