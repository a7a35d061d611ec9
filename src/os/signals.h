// How a signal ends the run: as it would end any program, but between whole lines and after tidying
// up. Drivers install handlers of their own, which swallow some signals and wake ignored ones.
#ifndef OS_SIGNALS_H
#define OS_SIGNALS_H

#include "../core/base.h"

#include <signal.h>

// Their default action ends a process. crash.h has those that a fault raises.
static const int stop_signals[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE,
                                   SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGVTALRM,
                                   SIGPROF, SIGIO,   SIGPWR,  SIGSYS,  SIGTRAP};

// Handlers may run on any thread, a driver's included, so these are accessed atomically.
static int pending_signal;
static bool signals_are_held, is_tidying_up;
static bool progress_is_on_screen;

static sigset_t inherited_as_ignored;
static pid_t own_process;

// What must be undone at the end, in this order. Each is async-signal-safe, or NULL.
static void (*end_children)(void), (*remove_files)(void);

static void write_to_stderr(const char *text) {
    const ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written; // there is nowhere left to report a failure
}

static void erase_progress(void) {
    if (__atomic_exchange_n(&progress_is_on_screen, false, __ATOMIC_SEQ_CST))
        write_to_stderr("\r\033[K");
}

// A forked child, such as a driver's linker, shares these handlers but owns none of this.
static void tidy_up(void) {
    if (getpid() != own_process)
        return;
    __atomic_store_n(&is_tidying_up, true, __ATOMIC_SEQ_CST);
    erase_progress();
    if (end_children)
        end_children();
    if (remove_files)
        remove_files();
}

// For other threads, which must then start nothing new, and blame nobody for what has been ended.
static inline void halt_if_ending(void) {
    while (__atomic_load_n(&is_tidying_up, __ATOMIC_SEQ_CST))
        pause();
}

static void obey_pending_signal(int unused) {
    (void)unused;
    const int number = __atomic_load_n(&pending_signal, __ATOMIC_SEQ_CST);
    if (number == 0)
        return;
    tidy_up();
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
}

static void on_stop_signal(int number) {
    __atomic_store_n(&pending_signal, number, __ATOMIC_SEQ_CST);
    if (!__atomic_load_n(&signals_are_held, __ATOMIC_SEQ_CST))
        obey_pending_signal(0);
    signal(SIGALRM, obey_pending_signal);
    alarm(1);
}

// While signals are held, one that arrives waits until they are let go, but for a second at most.
static void hold_signals(bool hold) {
    __atomic_store_n(&signals_are_held, hold, __ATOMIC_SEQ_CST);
    obey_pending_signal(0);
}

static void remember_inherited_signals(void) {
    own_process = getpid();
    sigemptyset(&inherited_as_ignored);
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
            sigaddset(&inherited_as_ignored, number);
    }
}

static void claim_stop_signals(void) {
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        const bool is_ignored = sigismember(&inherited_as_ignored, stop_signals[i]);
        const struct sigaction action = {.sa_handler = is_ignored ? SIG_IGN : on_stop_signal,
                                         .sa_flags = SA_RESTART | SA_ONSTACK};
        sigaction(stop_signals[i], &action, NULL);
    }
}

// Keeps signals waiting while a driver's handlers may be in place, and returns the mask to restore.
// Drivers pass SIGINT and SIGTERM on, and those must still work if a driver hangs.
static sigset_t defer_stop_signals(void) {
    sigset_t deferred = inherited_as_ignored, before;
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        if (stop_signals[i] != SIGINT && stop_signals[i] != SIGTERM)
            sigaddset(&deferred, stop_signals[i]);
    pthread_sigmask(SIG_BLOCK, &deferred, &before);
    return before;
}

#endif
