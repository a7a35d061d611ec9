// Linked into the sanitized build with --wrap, so that it sees clbatch's own calls and no driver's.
// FAIL_ALLOCATION=n fails the nth allocation of memory or of a thread, and FAIL_THREADS=1 every
// thread. Each failure is announced on stderr.
#include "../src/core/base.h"

#include <pthread.h>

static bool fails(const char *function) {
    static long calls;
    const char *nth = getenv("FAIL_ALLOCATION");
    const bool planted =
        nth ? __atomic_add_fetch(&calls, 1, __ATOMIC_SEQ_CST) == strtol(nth, NULL, 10)
            : getenv("FAIL_THREADS") && strcmp(function, "pthread_create") == 0;
    if (planted)
        fprintf(stderr, "planted a failure in %s\n", function);
    return planted;
}

// An isolated kernel's host gets none of the tests' variables, and Oclgrind is loaded before it.
const char *__asan_default_options(void);  // NOLINT(*-reserved-identifier,cert-dcl*)
const char *__asan_default_options(void) { // NOLINT(*-reserved-identifier,cert-dcl*)
    return "verify_asan_link_order=0:protect_shadow_gap=0";
}

// The linker chooses these names.
#define WRAP(type, name, failure, parameters, arguments)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return fails(#name) ? (failure) : __real_##name arguments;                                 \
    }

WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *old, size_t size), (old, size))
WRAP(int, pthread_create, EAGAIN,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument),
     (thread, attributes, run, argument))
