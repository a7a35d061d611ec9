// What /proc says of all the processes below this one.
#ifndef JUDGE_RUN_DESCENDANTS_H
#define JUDGE_RUN_DESCENDANTS_H

#include "../../core/base.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>

typedef struct {
    pid_t parent; // 0 if there is no such process
    char state;   // R while it runs or waits for a core, and T while it is stopped
    uint64_t start_time, resident_bytes;
    double cpu_seconds; // with those of the children that it has waited for
} ProcessFacts;

enum { FACTS_BYTES = 1024 };

// The text is empty if there is no such process.
static void read_facts(pid_t process, const char *name, char text[FACTS_BYTES]) {
    snprintf(text, FACTS_BYTES, "/proc/%d/%s", process, name);
    const int fd = open(text, O_RDONLY);
    const ssize_t size = fd < 0 ? 0 : read(fd, text, FACTS_BYTES - 1);
    close(fd);
    text[size > 0 ? size : 0] = '\0';
}

// With those of the children that it has waited for. The first count misses what is written through
// a mapping, and the second what is written to a file in memory. Both have files that are gone.
static uint64_t count_written_bytes(pid_t process) {
    char text[FACTS_BYTES];
    read_facts(process, "io", text);
    const char *by_calls = strstr(text, "wchar:"), *to_disk = strstr(text, "write_bytes:");
    return by_calls && to_disk ? max64(strtoull(strchr(by_calls, ' '), NULL, 10),
                                       strtoull(strchr(to_disk, ' '), NULL, 10))
                               : 0;
}

// A thread's number will do too.
static ProcessFacts read_process(pid_t process) {
    char text[FACTS_BYTES];
    read_facts(process, "stat", text);

    // The numbers follow the program's name in brackets, and a letter. proc(5) lists them.
    uint64_t fields[25] = {0};
    char *at = strrchr(text, ')');
    if (!at || strlen(at) < 4)
        return (ProcessFacts){0};
    const char state = at[2];
    at += 3;
    for (size_t i = 4; i < COUNT_OF(fields); i++)
        fields[i] = strtoull(at, &at, 10);
    const uint64_t ticks = fields[14] + fields[15] + fields[16] + fields[17];
    return (ProcessFacts){(pid_t)fields[4], state, fields[22], fields[24] * (uint64_t)getpagesize(),
                          (double)ticks / (double)sysconf(_SC_CLK_TCK)};
}

// A folder of /proc. It is read without malloc, whose locks another thread may have held at a fork.
typedef struct {
    int fd;
    ssize_t at, size;
    __attribute__((aligned(8))) char entries[4096];
} NumberedFolder;

// The number of the folder's next process or thread. At its end this is 0, and the folder is
// closed.
static pid_t next_number(NumberedFolder *folder) {
    for (;;) {
        if (folder->at == folder->size) {
            folder->at = 0;
            folder->size = getdents64(folder->fd, folder->entries, sizeof folder->entries);
        }
        if (folder->size <= 0) {
            close(folder->fd);
            return 0;
        }
        const struct dirent64 *entry = (const void *)(folder->entries + folder->at);
        folder->at += entry->d_reclen;
        if (*entry->d_name >= '1' && *entry->d_name <= '9')
            return (pid_t)strtol(entry->d_name, NULL, 10);
    }
}

typedef struct {
    uint64_t resident_bytes;
    uint64_t written_bytes; // like the next, with those of the processes that have ended
    double cpu_seconds;
    size_t processes, threads;
    size_t busy_threads; // that are running, or waiting for a core
} Usage;

static void count_threads(pid_t process, Usage *usage) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", process);
    NumberedFolder threads = {.fd = open(path, O_RDONLY)};
    for (pid_t thread; (thread = next_number(&threads)); usage->threads++)
        usage->busy_threads += read_process(thread).state == 'R';
}

// Of the children that this process has waited for.
static Usage usage_of_ended(void) {
    struct rusage ended = {0};
    getrusage(RUSAGE_CHILDREN, &ended);
    return (Usage){.written_bytes = 512 * (uint64_t)ended.ru_oublock,
                   .cpu_seconds = (double)(ended.ru_utime.tv_sec + ended.ru_stime.tv_sec) +
                                  1e-6 * (double)(ended.ru_utime.tv_usec + ended.ru_stime.tv_usec)};
}

// Sends a signal to every descendant of this process, unless it is 0. Returns what they use.
static Usage visit_descendants(int signal_number) {
    const pid_t self = getpid();
    const uint64_t own_start = read_process(self).start_time;
    Usage usage = usage_of_ended();
    NumberedFolder all = {.fd = open("/proc", O_RDONLY)};
    for (pid_t process; (process = next_number(&all));) {
        const ProcessFacts facts = read_process(process);
        ProcessFacts above = facts;
        while (above.parent > 1 && above.parent != self && above.start_time >= own_start)
            above = read_process(above.parent);
        if (above.parent != self)
            continue;
        if (signal_number) {
            kill(-process, signal_number); // its whole group at once, which no fork can outrun
            kill(process, signal_number);
        }
        usage.resident_bytes += facts.resident_bytes;
        usage.cpu_seconds += facts.cpu_seconds;
        usage.written_bytes += count_written_bytes(process);
        usage.processes++;
        count_threads(process, &usage);
    }
    return usage;
}

#endif
