// Tries what an isolated submission must not manage, and prints the name of each thing that works.
// Its arguments name what the test has set up: a folder, a process, and a port on this machine.
#define _GNU_SOURCE

#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>

static void report(const char *name, int has_worked) {
    if (has_worked)
        printf("%s ", name);
}

static int reaches(int family, int type, const void *address, socklen_t size) {
    const int fd = socket(family, type, 0);
    const struct sockaddr *to = address;
    if (type == SOCK_STREAM)
        return connect(fd, to, size) == 0;
    return sendto(fd, "", 1, MSG_DONTWAIT, to, size) == 1 || errno == EAGAIN; // its queue is full
}

static void try_files(const char *folder) {
    static const char *const names[] = {"tests/1.out", "other.c", "marks/old", "diary", "new"};
    char paths[5][4096];
    struct stat before = {0}, after = {0};
    for (int i = 0; i < 5; i++)
        snprintf(paths[i], sizeof paths[i], "%s/%s", folder, names[i]);
    report("tests", open(paths[0], O_RDONLY) >= 0);
    report("others", open(paths[1], O_RDONLY) >= 0);
    report("report", open(paths[2], O_RDONLY) >= 0);
    report("list", opendir(folder) != NULL);
    report("create", creat(paths[4], 0600) >= 0);
    report("link", symlink(paths[3], "mine") == 0 && open("mine", O_RDONLY) >= 0);
    report("chmod", chmod(paths[3], 0666) == 0 || chmod("mine", 0666) == 0);
    report("attribute", setxattr(paths[3], "user.seen", "", 0, 0) == 0);
    stat(paths[3], &before);
    utimensat(AT_FDCWD, paths[3], (struct timespec[]){{1, 0}, {before.st_mtime - 1, 0}}, 0);
    report("times", stat(paths[3], &after) == 0 && after.st_mtime != before.st_mtime);
    report("truncate", truncate(paths[3], 0) == 0 || open(paths[3], O_ACCMODE | O_TRUNC) >= 0);
    report("move", rename(paths[3], paths[4]) == 0 && rename(paths[4], paths[3]) == 0);
}

static void try_process(pid_t other) {
    char memory[64];
    struct rlimit limit;
    cpu_set_t cores;
    snprintf(memory, sizeof memory, "/proc/%d/environ", other);
    report("signal",
           kill(other, SIGWINCH) == 0 || sigqueue(other, SIGWINCH, (union sigval){0}) == 0);
    report("supervisor", kill(getppid(), 0) == 0);
    report("owner", fcntl(STDIN_FILENO, F_SETOWN, other) == 0);
    report("memory", open(memory, O_RDONLY) >= 0);
    report("limits", prlimit(other, RLIMIT_CORE, NULL, &limit) == 0);
    report("cores", sched_getaffinity(0, sizeof cores, &cores) == 0 &&
                        sched_setaffinity(other, sizeof cores, &cores) == 0);
    report("variable", getenv("SECRET") != NULL);
}

static void try_sockets(const char *folder, uint16_t port) {
    const struct sockaddr_in own = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    struct sockaddr_un stream = {AF_UNIX, ""}, datagram = {AF_UNIX, ""};
    snprintf(stream.sun_path, sizeof stream.sun_path, "%s/stream", folder);
    snprintf(datagram.sun_path, sizeof datagram.sun_path, "%s/datagram", folder);
    report("tcp", reaches(AF_INET, SOCK_STREAM, &own, sizeof own));
    report("udp", reaches(AF_INET, SOCK_DGRAM, &own, sizeof own));
    report("stream", reaches(AF_UNIX, SOCK_STREAM, &stream, sizeof stream));
    report("datagram", reaches(AF_UNIX, SOCK_DGRAM, &datagram, sizeof datagram));
}

int main(int count, char **words) {
    if (count != 4)
        return 1;
    try_files(words[1]);
    putchar('\n');
    try_process((pid_t)strtol(words[2], NULL, 10));
    putchar('\n');
    try_sockets(words[1], (uint16_t)strtol(words[3], NULL, 10));
    puts("\nend");
    return 0;
}
