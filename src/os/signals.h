// How the process ends early: by SIGINT or SIGTERM between whole lines, or with status 3 when a
// driver or the OpenMP runtime takes it down.
#ifndef SIGNALS_H
#define SIGNALS_H

#include "../core/base.h"

#include <fcntl.h>
#include <signal.h>

// Handlers may run on any thread, a driver's included, so these are accessed atomically.
static int pending_signal;
static bool signals_are_held;
static bool progress_is_on_screen;

static bool exit_is_planned;
static pid_t own_process;
static void (*last_cleanup)(void); // async-signal-safe, or NULL

static void write_to_stderr(const char *text) {
    const ssize_t written = write(STDERR_FILENO, text, strlen(text));
    (void)written; // there is nowhere left to report a failure
}

static void erase_progress(void) {
    if (__atomic_exchange_n(&progress_is_on_screen, false, __ATOMIC_SEQ_CST))
        write_to_stderr("\r\033[K");
}

static void tidy_up(void) {
    erase_progress();
    if (last_cleanup)
        last_cleanup();
}

static void obey_pending_signal(void) {
    const int number = __atomic_load_n(&pending_signal, __ATOMIC_SEQ_CST);
    if (number == 0)
        return;
    tidy_up();
    signal(number, SIG_DFL);
    raise(number);
}

static void on_stop_signal(int number) {
    __atomic_store_n(&pending_signal, number, __ATOMIC_SEQ_CST);
    if (!__atomic_load_n(&signals_are_held, __ATOMIC_SEQ_CST))
        obey_pending_signal();
}

// While signals are held, one that arrives waits until they are let go.
static void hold_signals(bool hold) {
    __atomic_store_n(&signals_are_held, hold, __ATOMIC_SEQ_CST);
    obey_pending_signal();
}

__attribute__((noreturn)) static void on_crash(int number) {
    (void)number;
    if (getpid() == own_process) { // and not a child that a driver forked to run its linker
        tidy_up();
        write_to_stderr(
            "clbatch: the OpenCL driver or the OpenMP runtime aborted, often for lack "
            "of memory (see ulimit -v and -s); the answers so far stand. --engine formula "
            "needs no driver\n");
    }
    _exit(STATUS_MACHINE);
}

// Takes the place of the C library's, for drivers too. PoCL replaces our handlers as it starts, and
// may abort in the same call, before they can be claimed back.
void abort(void) {
    on_crash(SIGABRT);
}

static void on_exit_call(void) {
    if (!exit_is_planned && getpid() == own_process)
        on_crash(0);
}

static void handle(int number, void (*handler)(int)) {
    const struct sigaction action = {.sa_handler = handler,
                                     .sa_flags = SA_RESTART | SA_NODEFER | SA_ONSTACK};
    sigaction(number, &action, NULL);
}

// Drivers install handlers of their own, so this is called again after discovery and each build.
static void claim_signals(void) {
    handle(SIGINT, on_stop_signal);
    handle(SIGTERM, on_stop_signal);
    handle(SIGPIPE, on_stop_signal);
    handle(SIGXFSZ, SIG_IGN); // a file size limit is then a write error like any other
    handle(SIGABRT, on_crash);
    handle(SIGSEGV, on_crash);
    handle(SIGBUS, on_crash);
    handle(SIGILL, on_crash);
}

static void guard_process(void) {
    // A closed standard stream must stay unusable: a driver's next file would take its number.
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    // Under a tight ulimit it may be the stack that cannot grow, and on_crash must still run.
    static char spare_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    own_process = getpid();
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
