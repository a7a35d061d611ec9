// The system calls that a jailed process may make, as a seccomp filter. Any other fails with
// ENOSYS, which a C library takes for an older Linux, and works around.
//
// Landlock and a change of user guard what is in files. The filter guards the rest: the network,
// other processes, and what can be done to a file without opening it.
#ifndef JUDGE_RUN_JAIL_FILTER_H
#define JUDGE_RUN_JAIL_FILTER_H

#include "../../../core/base.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <sys/socket.h>
#include <sys/syscall.h>

// What becomes of a call. One that is pretended does nothing, and reports success. The last three
// are allowed, unless the jail leaves them to the supervisor, at its gate.
typedef enum {
    CALL_ALLOWED,
    CALL_REFUSED,
    CALL_PRETENDED,
    CALL_REACHES_OUT,
    CALL_MOVES_FILE,
    CALL_READS_FILE,
    FATE_COUNT
} Fate;

// It fits if the bits `mask` of that argument are `value`. With no mask it always fits.
typedef struct {
    uint32_t call;
    Fate fate;
    uint32_t argument, mask, value;
} CallRule;

// clang-format off
#define ALWAYS(call, fate) {SYS_##call, fate, 0, 0, 0}
#define WHEN(call, argument, mask, value, fate) {SYS_##call, fate, argument, mask, value}

// Before Linux 6.2, Landlock lets a process empty a file that it does not open for writing.
#define NO_BLIND_TRUNCATION(call, flags) \
    WHEN(call, flags, O_TRUNC | O_ACCMODE, O_TRUNC | O_RDONLY, CALL_REFUSED), \
    WHEN(call, flags, O_TRUNC | O_ACCMODE, O_TRUNC | O_ACCMODE, CALL_REFUSED)

// NVIDIA's driver needs a local socket. A stream cannot send to an address, and `connect` is
// missing below, so it reaches nobody.
#define LOCAL_STREAMS_ONLY(call) \
    WHEN(call, 0, ~(uint32_t)AF_UNIX, 0, CALL_ALLOWED), ALWAYS(call, CALL_REFUSED)

#if defined(__x86_64__) || defined(__aarch64__)

// The first rule that fits is taken, and these come before the list of allowed calls.
static const CallRule call_rules[] = {
    NO_BLIND_TRUNCATION(openat, 2), WHEN(openat, 2, ~0U, O_RDONLY, CALL_READS_FILE),
    WHEN(socket, 1, 2, 2, CALL_REFUSED), WHEN(socketpair, 1, 2, 2, CALL_REFUSED), // datagrams
    LOCAL_STREAMS_ONLY(socket), LOCAL_STREAMS_ONLY(socketpair), ALWAYS(connect, CALL_REFUSED),

    // All stay in one group of processes, so that one signal ends them all.
    ALWAYS(setsid, CALL_PRETENDED), ALWAYS(setpgid, CALL_PRETENDED),
    WHEN(clone, 0, CLONE_NEWUSER, CLONE_NEWUSER, CALL_REFUSED),
    ALWAYS(kill, CALL_REACHES_OUT), ALWAYS(tkill, CALL_REACHES_OUT), ALWAYS(tgkill, CALL_REACHES_OUT),
    ALWAYS(rt_sigqueueinfo, CALL_REACHES_OUT), ALWAYS(sched_setaffinity, CALL_REACHES_OUT),
    WHEN(prlimit64, 0, ~0U, 0, CALL_ALLOWED),
    ALWAYS(setpriority, CALL_PRETENDED), ALWAYS(sched_setscheduler, CALL_PRETENDED),
    ALWAYS(sched_setparam, CALL_PRETENDED),

    // These would have Linux send a signal, or would set a file's flags. GPUs use other letters.
    WHEN(fcntl, 1, ~0U, F_SETOWN, CALL_REFUSED), WHEN(fcntl, 1, ~0U, F_SETOWN_EX, CALL_REFUSED),
    WHEN(ioctl, 1, 0xFF00, 0x8900, CALL_REFUSED), WHEN(ioctl, 1, 0xFF00, 0x9400, CALL_REFUSED),
    WHEN(ioctl, 1, 0xFF00, 'f' << 8, CALL_REFUSED), WHEN(ioctl, 1, 0xFF00, 'X' << 8, CALL_REFUSED),
    WHEN(ioctl, 1, 0xFF00, 'v' << 8, CALL_REFUSED), WHEN(ioctl, 1, 0xFF00, 'r' << 8, CALL_REFUSED),

    ALWAYS(fchmod, CALL_REACHES_OUT), ALWAYS(fchmodat, CALL_REACHES_OUT),
    ALWAYS(renameat, CALL_MOVES_FILE), ALWAYS(renameat2, CALL_MOVES_FILE),
    ALWAYS(utimensat, CALL_PRETENDED), ALWAYS(fchown, CALL_PRETENDED),
    ALWAYS(fchownat, CALL_PRETENDED), ALWAYS(linkat, CALL_REFUSED),
#ifdef __x86_64__
    NO_BLIND_TRUNCATION(open, 1), ALWAYS(chmod, CALL_REACHES_OUT), ALWAYS(rename, CALL_MOVES_FILE),
    ALWAYS(chown, CALL_PRETENDED), ALWAYS(lchown, CALL_PRETENDED), ALWAYS(link, CALL_REFUSED),
#endif
};

static const uint16_t allowed_calls[] = {
    // Files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_openat, SYS_close, SYS_lseek, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs,
    SYS_faccessat, SYS_getdents64, SYS_readlinkat, SYS_mkdirat, SYS_unlinkat, SYS_symlinkat,
    SYS_mknodat, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock, SYS_fcntl, SYS_ioctl, SYS_dup,
    SYS_dup3, SYS_pipe2, SYS_sendfile, SYS_fadvise64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_mlock, SYS_munlock, SYS_mbind, SYS_get_mempolicy, SYS_set_mempolicy, SYS_membarrier,
    SYS_memfd_create,
    // Processes and threads.
    SYS_clone, SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_prctl,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max, SYS_getpriority,
    SYS_sched_get_priority_min, SYS_getcpu, SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid,
    SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid,
    SYS_getgroups, SYS_setresuid, SYS_setresgid, SYS_getrlimit, SYS_setrlimit, SYS_getrusage,
    SYS_capget, SYS_uname, SYS_sysinfo, SYS_getrandom,
    // Signals, time and waiting.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall, SYS_clock_gettime,
    SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_ppoll, SYS_pselect6,
    SYS_eventfd2, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    // The sockets that it has.
    SYS_bind, SYS_listen, SYS_accept4, SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg,
    SYS_shutdown, SYS_getsockname, SYS_getsockopt, SYS_setsockopt,
#ifdef __x86_64__
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_symlink, SYS_mknod, SYS_dup2, SYS_pipe, SYS_fork, SYS_vfork, SYS_arch_prctl,
    SYS_getpgrp, SYS_time, SYS_alarm, SYS_pause, SYS_poll, SYS_select, SYS_epoll_wait,
#endif
};

#else // On any other processor nothing can be jailed.
static const CallRule call_rules[] = {ALWAYS(execve, CALL_REFUSED)};
static const uint16_t allowed_calls[] = {SYS_sendmsg, SYS_exit_group};
#endif
// clang-format on

#ifdef __aarch64__
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#endif

typedef struct {
    struct sock_filter steps[6 * COUNT_OF(call_rules) + 2 * COUNT_OF(allowed_calls) + 5];
    unsigned short count;
} Filter;

static void add_step(Filter *filter, uint16_t code, size_t operand) {
    filter->steps[filter->count++] = (struct sock_filter){code, 0, 0, (uint32_t)operand};
}

// Unless the number that was loaded last is `value`, that many steps are skipped.
static void add_comparison(Filter *filter, uint32_t value, uint8_t skipped) {
    filter->steps[filter->count++] = (struct sock_filter){BPF_JMP | BPF_JEQ, 0, skipped, value};
}

// The call's number is loaded before a rule, and after it.
static void add_call_rule(Filter *filter, const CallRule *rule, uint32_t action) {
    add_comparison(filter, rule->call, rule->mask ? 5 : 1);
    if (rule->mask) {
        add_step(filter, BPF_LD | BPF_ABS,
                 offsetof(struct seccomp_data, args) + rule->argument * sizeof(uint64_t));
        add_step(filter, BPF_ALU | BPF_AND, rule->mask);
        add_comparison(filter, rule->value, 1);
    }
    add_step(filter, BPF_RET, action);
    if (rule->mask)
        add_step(filter, BPF_LD | BPF_ABS, offsetof(struct seccomp_data, nr));
}

// `gated` has a bit for each Fate that is left to the supervisor. Returns -1 if it fails. Otherwise
// it returns the descriptor of the gate, or 0 if there is none.
static int install_filter(unsigned gated) {
    uint32_t actions[FATE_COUNT];
    for (Fate fate = 0; fate < FATE_COUNT; fate++)
        actions[fate] = gated >> fate & 1 ? SECCOMP_RET_USER_NOTIF : SECCOMP_RET_ALLOW;
    actions[CALL_REFUSED] = SECCOMP_RET_ERRNO | EPERM;
    actions[CALL_PRETENDED] = SECCOMP_RET_ERRNO;
    Filter filter = {.count = 0};
    add_step(&filter, BPF_LD | BPF_ABS, offsetof(struct seccomp_data, arch));
    filter.steps[filter.count++] = (struct sock_filter){BPF_JMP | BPF_JEQ, 1, 0, OWN_ARCHITECTURE};
    add_step(&filter, BPF_RET, SECCOMP_RET_KILL); // a 32-bit call has other numbers
    add_step(&filter, BPF_LD | BPF_ABS, offsetof(struct seccomp_data, nr));
    for (size_t i = 0; i < COUNT_OF(call_rules); i++)
        add_call_rule(&filter, &call_rules[i], actions[call_rules[i].fate]);
    for (size_t i = 0; i < COUNT_OF(allowed_calls); i++)
        add_call_rule(&filter, &(CallRule){.call = allowed_calls[i]}, SECCOMP_RET_ALLOW);
    add_step(&filter, BPF_RET, SECCOMP_RET_ERRNO | ENOSYS);
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                        gated ? SECCOMP_FILTER_FLAG_NEW_LISTENER : 0,
                        &(struct sock_fprog){filter.count, filter.steps});
}

#endif
