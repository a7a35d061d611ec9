// The judge's side of protocol.h: one kernel's host, and the problems that are put to it.
#ifndef JUDGE_SESSION_H
#define JUDGE_SESSION_H

#include "process.h"
#include "protocol.h"
#include "source.h"

// A kernel with no edge guard oversteps by less than this, in the small tests that come first.
enum { GUARD_BYTES = 1 << 17 };

typedef struct {
    Judge *judge;
    Process process;
    int socket;
    bool is_under_oclgrind;
    bool is_broken, is_late; // the host has stopped answering; it ran out of time
    double seconds_left;     // for launches

    Greeting greeting;
    uint32_t per_item[2];
} Session;

// One problem, and what the kernel made of it.
typedef struct {
    Problem problem;
    bool has_run;
    double seconds;
    size_t wrong;              // entries of the output
    const char *changed_input; // its name, or NULL
    Trespass trespass;
} Attempt;

static inline const Assignment *assignment_of(const Session *session) {
    return kinds[session->greeting.kind].assignment;
}

static bool hear(Session *session, void *bytes, size_t size, double deadline) {
    if (!session->is_broken && !receive_by(session->socket, bytes, size, deadline)) {
        session->is_broken = true;
        session->is_late = seconds_now() >= deadline;
    }
    return !session->is_broken;
}

static void tell(Session *session, const void *bytes, size_t size) {
    session->is_broken =
        session->is_broken || !send_by(session->socket, bytes, size, seconds_now() + BUILD_SECONDS);
}

// The host starts to build the kernel. end_session and close_process must follow.
static void start_session(Session *session, const Box *box, const char *file,
                          uint64_t memory_limit) {
    int sockets[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        machine_failed(session->judge, "cannot start a process: %s", strerror(errno));
    const char *const arguments[] = {session->judge->executable.text, HOST_ARGUMENT, file, NULL};
    session->socket = sockets[0];
    session->is_broken =
        !start_process(session->judge, box, &session->process,
                       (Errand){arguments, sockets[1], memory_limit,
                                .is_under_oclgrind = session->is_under_oclgrind}) ||
        sockets[0] < 0;
}

// Returns whether the kernel has been built by the deadline.
static bool await_build(Session *session, double deadline) {
    Greeting *greeting = &session->greeting;
    hear(session, greeting, sizeof *greeting, deadline);
    greeting->mismatch[sizeof greeting->mismatch - 1] = '\0';
    greeting->kind = min32(greeting->kind, KIND_COUNT);
    return !session->is_broken;
}

// The warden holds a copy of our end of the socket, so it is shut down as well as closed.
static void end_session(Session *session) {
    shutdown(session->socket, SHUT_RDWR);
    close_if_open(session->socket);
    finish_process(session->judge, &session->process, seconds_now() + (session->is_late ? 0 : 10));
}

static uint64_t group_side(const Session *session, size_t dimension) {
    const size_t dimensions = assignment_of(session)->dimensions;
    if (session->greeting.group[0])
        return max32(session->greeting.group[dimension], 1);
    return dimension >= dimensions ? 1 : dimensions == 1 ? 64 : 8;
}

// How many outputs a work-group takes.
static uint64_t span_of(const Session *session, size_t dimension) {
    return group_side(session, dimension) * max32(session->per_item[dimension], 1);
}

static Order plan_launch(const Session *session, Problem *problem) {
    const Assignment *assignment = assignment_of(session);
    // Oclgrind knows the bounds of a whole buffer, and not of a part.
    Order order = {.guard_bytes = session->is_under_oclgrind ? 0 : GUARD_BYTES};
    memcpy(order.numbers, problem->numbers, sizeof order.numbers);
    for (size_t i = 0; i < assignment->array_count; i++)
        order.bytes[i] = problem->entries[i] * assignment->entry_bytes;
    for (uint32_t i = 0; i < 3; i++) {
        order.items[i] = order.group[i] = group_side(session, i);
        if (i < assignment->dimensions) {
            const uint64_t span = span_of(session, i),
                           groups = (problem->outputs[i] + span - 1) / span;
            order.items[i] *= groups;
            problem->covered[i] = groups * span;
        }
        order.dimensions =
            i < assignment->dimensions || order.group[i] > 1 ? i + 1 : order.dimensions;
    }
    return order;
}

static void free_attempt(Attempt *attempt) {
    for (size_t i = 0; i < MAX_ARRAYS; i++) {
        free(attempt->problem.sent[i]);
        free(attempt->problem.got[i]);
    }
    free(attempt->problem.expected);
    *attempt = (Attempt){0};
}

static bool allocate_arrays(Problem *problem, const Assignment *assignment) {
    bool has_all = true;
    size_t bytes = 1;
    for (size_t i = 0; i < assignment->array_count; i++) {
        bytes = max64(problem->entries[i] * assignment->entry_bytes, 1);
        problem->sent[i] = malloc(bytes);
        problem->got[i] = malloc(bytes);
        has_all &= problem->sent[i] && problem->got[i];
    }
    problem->expected = malloc(bytes);
    return has_all && problem->expected;
}

static void exchange(Session *session, Attempt *attempt, const Order *order, size_t arrays) {
    char byte = 0;
    tell(session, order, sizeof *order);
    for (size_t i = 0; i < arrays; i++)
        tell(session, attempt->problem.sent[i], order->bytes[i]);
    hear(session, &byte, 1, seconds_now() + BUILD_SECONDS);

    const double started = seconds_now();
    tell(session, &byte, 1);
    hear(session, &byte, 1, started + session->seconds_left);
    attempt->seconds = seconds_now() - started;
    session->seconds_left -= attempt->seconds;

    const double deadline = seconds_now() + BUILD_SECONDS;
    hear(session, &attempt->trespass, sizeof attempt->trespass, deadline);
    attempt->trespass.array = min32(attempt->trespass.array, (uint32_t)arrays - 1);
    for (size_t i = 0; i < arrays; i++)
        hear(session, attempt->problem.got[i], order->bytes[i], deadline);
}

// To be freed with free_attempt.
static Attempt attempt_problem(Session *session, Sides sides, uint64_t seed) {
    const Assignment *assignment = assignment_of(session);
    const size_t arrays = assignment->array_count;
    Attempt attempt = {.problem = {.sides = sides, .seed = seed}};
    Problem *problem = &attempt.problem;
    assignment->measure(problem);
    const Order order = plan_launch(session, problem);
    if (!allocate_arrays(problem, assignment)) {
        machine_failed(session->judge, "%s", host_out_of_memory.what);
        session->is_broken = true;
        return attempt;
    }
    assignment->fill(problem);
    exchange(session, &attempt, &order, arrays);
    attempt.has_run = !session->is_broken;
    for (size_t i = 0; attempt.has_run && i + 1 < arrays; i++)
        if (memcmp(problem->sent[i], problem->got[i], order.bytes[i]) != 0)
            attempt.changed_input = assignment->array_names[i];
    attempt.wrong = attempt.has_run ? assignment->count_wrong(problem) : 0;
    return attempt;
}

static inline bool is_wrong(const Attempt *attempt) {
    return attempt->has_run &&
           (attempt->wrong || attempt->changed_input || attempt->trespass.has_happened);
}

#endif
