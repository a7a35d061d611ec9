// Running one untrusted child at a time, under a warden.
#ifndef OS_CHILD_H
#define OS_CHILD_H

#include "signals.h"
#include "warden.h"

// A signal handler must reach it.
static struct {
    pid_t warden; // or 0
    int leash, report;
} running_child;

// Whether `fd` becomes ready for `events`, or is closed, before the deadline.
static bool is_ready_by(int fd, short events, double deadline) {
    for (;;) {
        const double left = deadline - seconds_now();
        const int ready = poll(&(struct pollfd){fd, events, 0}, 1,
                               left > 1   ? 1000
                               : left > 0 ? (int)(1000 * left) + 1
                                          : 0);
        if (ready > 0 || left <= 0)
            return ready > 0;
    }
}

// Returns once the child and all that it started are gone. A GPU's driver can take seconds to let
// go of a kernel that hangs.
static void dismiss_warden(void) {
    const pid_t warden = __atomic_exchange_n(&running_child.warden, 0, __ATOMIC_SEQ_CST);
    if (warden == 0)
        return;
    close(running_child.leash);
    kill(warden, SIGCONT);
    if (!is_ready_by(running_child.report, POLLIN, seconds_now() + 60))
        kill(warden, SIGKILL);
    waitpid(warden, NULL, 0);
}

// Returns whether it has started; if not, errno says why.
static bool start_child(const Command *command) {
    int leash[2], report[2];
    if (pipe2(leash, O_CLOEXEC) != 0)
        return false;
    if (pipe2(report, O_CLOEXEC) != 0) {
        close(leash[0]), close(leash[1]);
        return false;
    }
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t warden = fork();
    if (warden == 0) {
        close(leash[1]);
        be_warden(command, leash[0], report[1]);
    }
    const int error = errno;
    close(leash[0]), close(report[1]);
    running_child.leash = leash[1];
    running_child.report = report[0];
    if (warden > 0)
        running_child.warden = warden;
    else
        close(leash[1]), close(report[0]);
    end_children = dismiss_warden;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return warden > 0;
}

// Waits for the child, and ends it at the deadline.
static Ending finish_child(double deadline) {
    is_ready_by(running_child.report, POLLIN, deadline);
    hold_signals(true);
    dismiss_warden();
    hold_signals(false);
    Ending ending;
    if (read(running_child.report, &ending, sizeof ending) != sizeof ending)
        ending = (Ending){END_SIGNAL, SIGKILL, 0}; // the child has killed its warden, and so itself
    close(running_child.report);
    return ending;
}

static inline bool ended_well(Ending ending) {
    return ending.reason == END_EXIT && ending.number == 0;
}

#endif
