// Running untrusted children, each under a supervisor. Deadlines are times on the child's own
// clock.
#ifndef JUDGE_RUN_CHILD_H
#define JUDGE_RUN_CHILD_H

#include "../../os/signals.h"
#include "supervisor.h"

#include <sys/mman.h>

typedef struct {
    bool is_taken;
    pid_t supervisor; // or 0
    int leash, report;
    double *clock;
    const bool *is_called_off; // or NULL; once another thread sets it, every deadline has passed
} Child;

// A signal handler must reach them.
static Child children[512];

static double child_clock(const Child *child) {
    double seconds;
    __atomic_load(child->clock, &seconds, __ATOMIC_SEQ_CST);
    return seconds;
}

static bool is_overdue(const Child *child, double deadline) {
    return child_clock(child) > deadline ||
           (child->is_called_off && __atomic_load_n(child->is_called_off, __ATOMIC_SEQ_CST));
}

// Whether `fd` becomes ready for `events`, or is closed, before the deadline and the child's end.
static bool is_ready_by(const Child *child, int fd, short events, double deadline) {
    for (;;) {
        const bool is_late = is_overdue(child, deadline);
        struct pollfd watched[] = {{fd, events, 0}, {child->report, POLLIN, 0}};
        if (poll(watched, COUNT_OF(watched), is_late ? 0 : 20) > 0 || is_late)
            return watched[0].revents != 0;
        if (child->supervisor > 0)
            kill(child->supervisor, SIGCONT); // the child may have stopped it, to stop the clock
    }
}

// Waits some milliseconds for the child's end. Returns whether it goes on, within the deadline.
static inline bool is_running_after(const Child *child, int milliseconds, double deadline) {
    if (child->supervisor > 0)
        kill(child->supervisor, SIGCONT);
    return poll(&(struct pollfd){child->report, POLLIN, 0}, 1, milliseconds) <= 0 &&
           !is_overdue(child, deadline);
}

// Returns once the child and all that it started are gone. A GPU's driver can take seconds to let
// go of a kernel that hangs.
static void dismiss_supervisor(Child *child) {
    const pid_t supervisor = __atomic_exchange_n(&child->supervisor, 0, __ATOMIC_SEQ_CST);
    if (supervisor == 0)
        return;
    close(child->leash);
    kill(supervisor, SIGCONT);
    int pauses = 600;
    while (pauses > 0 && poll(&(struct pollfd){child->report, POLLIN, 0}, 1, 100) <= 0)
        pauses--;
    if (pauses == 0)
        kill(supervisor, SIGKILL);
    waitpid(supervisor, NULL, 0);
}

static void dismiss_all_supervisors(void) {
    for (size_t i = 0; i < COUNT_OF(children); i++)
        dismiss_supervisor(&children[i]);
}

static void release_child(Child *child) {
    if (child->clock != MAP_FAILED)
        munmap(child->clock, sizeof *child->clock);
    close(child->report);
    __atomic_store_n(&child->is_taken, false, __ATOMIC_SEQ_CST);
}

// Returns NULL if it cannot be started, and errno says why.
static Child *start_child(const Command *command, const bool *is_called_off) {
    Child *child = children;
    halt_if_ending();
    while (__atomic_exchange_n(&child->is_taken, true, __ATOMIC_SEQ_CST))
        child = children + (size_t)(child + 1 - children) % COUNT_OF(children);
    int leash[2] = {-1, -1}, report[2] = {-1, -1};
    child->clock =
        mmap(NULL, sizeof *child->clock, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const bool is_ready =
        child->clock != MAP_FAILED && pipe2(leash, O_CLOEXEC) == 0 && pipe2(report, O_CLOEXEC) == 0;

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t supervisor = is_ready ? fork() : -1;
    if (supervisor == 0)
        be_supervisor(command, leash[0], report[1], (Stopwatch){.shown = child->clock});
    const int error = errno;
    close(leash[0]), close(report[1]);
    child->leash = leash[1];
    child->report = report[0];
    child->is_called_off = is_called_off;
    if (supervisor > 0)
        __atomic_store_n(&child->supervisor, supervisor, __ATOMIC_SEQ_CST);
    else
        close(leash[1]), release_child(child);
    __atomic_store_n(&end_children, dismiss_all_supervisors, __ATOMIC_SEQ_CST);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return supervisor > 0 ? child : NULL;
}

// Waits for the child, and ends it at the deadline. `*seconds` gets the time on its clock.
static Ending finish_child(Child *child, double deadline, double *seconds) {
    is_ready_by(child, child->report, POLLIN, deadline);
    dismiss_supervisor(child);
    halt_if_ending();
    Ending ending;
    if (read(child->report, &ending, sizeof ending) != sizeof ending)
        ending =
            (Ending){END_SIGNAL, SIGKILL, 0}; // the child has killed its supervisor, and so itself
    *seconds = child_clock(child);
    release_child(child);
    return ending;
}

#endif
