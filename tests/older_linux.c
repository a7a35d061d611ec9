// A preloaded library that makes Linux look older to clbatch. The environment sets it up:
//
//   OLDER_LANDLOCK=n     Landlock has at most this version, and with 0 there is none. Linux holds
//                        a process only to the rules of the version that it asks for
//   OLDER_NO_SECCOMP=1   no filter can be installed
//   OLDER_LISTENER=1     a seccomp listener is there already, as on WSL 2 with mirrored networking
#define _GNU_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <linux/seccomp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CREATE_RULESET = 444, ASKS_VERSION = 1 };

long syscall(long number, ...) { // NOLINT(readability-inconsistent-declaration-parameter-name)
    long words[6];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < 6; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);

    const char *setting = getenv("OLDER_LANDLOCK");
    const long version = setting ? strtol(setting, NULL, 10) : 99;
    if ((number == CREATE_RULESET && version == 0) ||
        (number == SYS_seccomp && getenv("OLDER_NO_SECCOMP"))) {
        errno = ENOSYS;
        return -1;
    }
    if (number == SYS_seccomp && (unsigned)words[1] & SECCOMP_FILTER_FLAG_NEW_LISTENER &&
        getenv("OLDER_LISTENER")) {
        errno = EBUSY;
        return -1;
    }
    long (*real)(long, ...);
    *(void **)&real = dlsym(RTLD_NEXT, "syscall");
    const long result = real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
    const int asks_version = number == CREATE_RULESET && (int)words[2] == ASKS_VERSION;
    return asks_version && result > version ? version : result;
}
