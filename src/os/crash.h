// A crash, our own or a library's, ends the run with status 3 and a message. The message says what
// is known: how it ended, what it was doing, and which limits were in force.
#ifndef OS_CRASH_H
#define OS_CRASH_H

#include "signals.h"

#include <fcntl.h>
#include <sys/resource.h>

static const char *activity; // or NULL; accessed atomically
static bool exit_is_planned;

// `words` completes "while ...", or is NULL once that is over.
static void now_doing(const char *words) {
    __atomic_store_n(&activity, words, __ATOMIC_SEQ_CST);
}

static void name_tight_limits(void) {
    static const struct {
        int resource;
        rlim_t ample;
        const char *words;
    } limits[] = {
        {RLIMIT_AS, RLIM_INFINITY, "; memory is limited (ulimit -v)"},
        {RLIMIT_DATA, RLIM_INFINITY, "; memory is limited (ulimit -d)"},
        {RLIMIT_STACK, 1 << 20, "; the stack is limited (ulimit -s)"},
        {RLIMIT_FSIZE, RLIM_INFINITY, "; file sizes are limited (ulimit -f)"},
        {RLIMIT_NOFILE, 64, "; open files are limited (ulimit -n)"},
        {RLIMIT_NPROC, 256, "; processes and threads are limited (ulimit -u)"},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        struct rlimit limit;
        if (getrlimit((unsigned)limits[i].resource, &limit) == 0 &&
            limit.rlim_cur < limits[i].ample)
            write_to_stderr(limits[i].words);
    }
}

__attribute__((noreturn)) static void end_in_crash(const char *how) {
    if (getpid() == own_process) { // and not a child that a driver forked to run its linker
        const char *doing = __atomic_load_n(&activity, __ATOMIC_SEQ_CST);
        tidy_up();
        write_to_stderr("clbatch: ");
        write_to_stderr(how);
        write_to_stderr(doing ? " while " : "");
        write_to_stderr(doing ? doing : "");
        name_tight_limits();
        write_to_stderr(". The lines printed so far stand; docs/faults.md has known causes\n");
    }
    _exit(STATUS_MACHINE);
}

static void on_fault_signal(int number, siginfo_t *info, void *context) {
    (void)context;
    if (info->si_code <= SI_USER && info->si_pid != getpid()) { // no fault: somebody sent it
        if (!sigismember(&inherited_as_ignored, number))
            on_stop_signal(number);
    } else if (number != SIGXFSZ) { // a file size limit is a write error like any other
        end_in_crash(number == SIGABRT  ? "aborted"
                     : number == SIGILL ? "crashed on an illegal instruction"
                     : number == SIGFPE ? "crashed on an arithmetic fault"
                                        : "crashed on a bad memory access");
    }
}

// Takes the place of the C library's, for drivers too. PoCL replaces our handlers as it starts, and
// may abort in the same call, before they can be claimed back.
void abort(void) {
    end_in_crash("aborted");
}

static void on_exit_call(void) {
    if (!exit_is_planned && getpid() == own_process)
        end_in_crash("a library ended the run");
}

// To be called again whenever a driver may have installed handlers of its own.
static void claim_signals(void) {
    static const int faults[] = {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGXFSZ};
    const struct sigaction action = {.sa_sigaction = on_fault_signal,
                                     .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i], &action, NULL);
    claim_stop_signals();
}

static void guard_process(void) {
    // A closed standard stream must stay unusable: a driver's next file would take its number.
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    // Under a tight ulimit it may be the stack that cannot grow, and the handler must still run.
    static char spare_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    remember_inherited_signals();
    atexit(on_exit_call);
    claim_signals();
}

// Every planned exit passes its status through here.
static int planned_exit(Status status) {
    exit_is_planned = true;
    tidy_up();
    return (int)status;
}

#endif
