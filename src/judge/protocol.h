// What the judge and the host of a student's kernel say to each other, over a socket.
//
//     host:   a Greeting, once the kernel is built
//     judge:  an Order, and its arrays          host:  a byte, when they are on the device
//     judge:  a byte                            host:  a byte, when the kernel has run
//                                               host:  a Trespass, and the arrays
//
// On a CPU the kernel can reach all the host's memory. So the host knows no answers and keeps no
// time: the judge times the exchange of bytes in the middle. The host ends if anything fails.
#ifndef JUDGE_PROTOCOL_H
#define JUDGE_PROTOCOL_H

#include "../kinds/table.h"
#include "../os/child.h"

#include <sys/socket.h>

#define HOST_ARGUMENT "--be-kernel-host"

typedef struct {
    uint32_t kind;      // a row of the table, or KIND_COUNT if no kernel has a known name
    uint32_t group[3];  // its reqd_work_group_size, or zeros
    char mismatch[256]; // why the kernel cannot be called, or empty
} Greeting;

typedef struct {
    uint32_t numbers[MAX_NUMBERS];
    size_t bytes[MAX_ARRAYS];
    size_t guard_bytes; // on each side of each array
    uint32_t dimensions;
    size_t items[3], group[3];
} Order;

// The first write that was found in a guard zone.
typedef struct {
    uint32_t has_happened, array;
    int64_t offset; // in bytes, from the start of the array
} Trespass;

static bool send_by(int fd, const void *bytes, size_t size, double deadline) {
    for (size_t done = 0; done < size;) {
        const ssize_t sent =
            is_ready_by(fd, POLLOUT, deadline)
                ? send(fd, (const char *)bytes + done, size - done, MSG_NOSIGNAL | MSG_DONTWAIT)
                : 0;
        if (sent == 0 || (sent < 0 && errno != EINTR && errno != EAGAIN))
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

static bool receive_by(int fd, void *bytes, size_t size, double deadline) {
    for (size_t done = 0; done < size;) {
        const ssize_t got = is_ready_by(fd, POLLIN, deadline)
                                ? recv(fd, (char *)bytes + done, size - done, MSG_DONTWAIT)
                                : 0;
        if (got == 0 || (got < 0 && errno != EINTR && errno != EAGAIN))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

#endif
