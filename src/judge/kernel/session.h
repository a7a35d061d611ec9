// The judge's side of protocol.h: one host on one target, and the problems that are put to it.
#ifndef JUDGE_KERNEL_SESSION_H
#define JUDGE_KERNEL_SESSION_H

#include "../exam.h"
#include "attempt.h"
#include "plan.h"

#include <sys/socket.h>

// A kernel with no edge guard oversteps by less than this, in the small tests that come first.
enum { GUARD_BYTES = 1 << 17 };

typedef struct {
    Box *box;
    const Target *target;
    Process process;
    int socket;
    bool is_built;
    bool is_broken, is_late; // the host has stopped answering; it ran out of time
    double seconds_left;     // for launches, on the host's clock
    LaunchPlan *plan;
    Objection objection; // to a problem that could not be made, which also breaks the session
} Session;

// ---- talking ------------------------------------------------------------------------------------

// `event` is POLLIN to receive the bytes, or POLLOUT to send them, within that many seconds.
static bool transfer(Session *session, short event, void *bytes, size_t size, double seconds) {
    const Child *child = session->process.child;
    const double deadline = session->is_broken ? 0 : child_clock(child) + seconds;
    for (size_t done = 0; done < size && !session->is_broken;) {
        const ssize_t moved = !is_ready_by(child, session->socket, event, deadline) ? 0
                              : event == POLLIN ? recv(session->socket, (char *)bytes + done,
                                                       size - done, MSG_DONTWAIT)
                                                : send(session->socket, (char *)bytes + done,
                                                       size - done, MSG_NOSIGNAL | MSG_DONTWAIT);
        session->is_broken = moved == 0 || (moved < 0 && errno != EINTR && errno != EAGAIN);
        session->is_late = session->is_broken && is_overdue(child, deadline);
        done += moved > 0 ? (size_t)moved : 0;
    }
    return !session->is_broken;
}

// The host starts to build the kernels, and await_plan fills in the plan. end_session must follow.
static Session *start_session(Box *box, const Target *target, const Submission *submission,
                              LaunchPlan *plan) {
    Session *session = NEW(Session);
    int sockets[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        machine_failed(box, "cannot start a process: %s", strerror(errno));
    const bool has_own_limit = box->is_trusted || target->is_oclgrind;
    session->box = box;
    session->target = target;
    session->plan = plan;
    session->socket = sockets[0];
    const Text macros =
        write_macros(submission->assignment, source_text(submission->kernel), &session->objection);
    session->process = start_process(
        box, (Invocation){.arguments = LIST(box->judge->executable.text, HOST_ARGUMENT,
                                            submission->kernel->name, text_of(&macros)),
                          .target = target,
                          .input = sockets[1],
                          .memory_limit = has_own_limit ? 0 : box->judge->rules.memory_limit,
                          .is_unfused = submission->is_unfused && !target->is_counted});
    session->is_broken = !session->process.child;
    free(macros.bytes);
    return session;
}

// Returns whether the kernels are built and can be launched. If their signatures or their lines are
// at fault, `result` gets CE.
static bool await_plan(Session *session, const Submission *submission, Result *result) {
    Signatures *signatures = &session->plan->signatures;
    session->is_built = transfer(session, POLLIN, signatures, sizeof *signatures, BUILD_SECONDS);
    signatures->count = min32(signatures->count, MAX_KERNELS);
    for (Signature *signature = signatures->at; signature < signatures->at + MAX_KERNELS;
         signature++) {
        signature->name[MAX_NAME - 1] = '\0';
        for (size_t i = 0; i < MAX_ARGUMENTS; i++)
            signature->parameters[i].type[sizeof signature->parameters[i].type - 1] = '\0';
    }
    if (*session->objection.words)
        return refuse_lines(result, submission->kernel, &session->objection);
    return session->is_built && make_plan(session->plan, session->box->judge, submission, result);
}

// Ends the host and frees the session. The evidence is to be freed.
static Evidence end_session(Session *session) {
    // The supervisor holds a copy of our end of the socket, so it is shut down as well as closed.
    shutdown(session->socket, SHUT_RDWR);
    close_if_open(session->socket);
    if (session->process.child)
        finish_process(&session->process,
                       session->is_late ? -1 : child_clock(session->process.child) + 10);
    const Evidence evidence = close_process(&session->process);
    free(session);
    return evidence;
}

// ---- one problem --------------------------------------------------------------------------------

static OrderedArgument order_argument(const Assignment *assignment, const Problem *problem,
                                      const Expression *argument, const Parameter *parameter,
                                      uint32_t number) {
    const Variable *variable = passed_variable(assignment, argument);
    if (!variable)
        return (OrderedArgument){PASS_VALUE, number, sizeof number};
    const size_t index = index_of(assignment, variable);
    const Values *values = &problem->values[index];
    if (variable->rank == 0)
        return (OrderedArgument){PASS_VALUE, bits_at(variable->type, values->sent, 0),
                                 variable->type->bytes};
    if (variable->role == ROLE_LOCAL)
        return (OrderedArgument){PASS_LOCAL, 0, max64(bytes_of(variable, values), 1)};
    return (OrderedArgument){
        parameter->space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? PASS_CONSTANT_ARRAY : PASS_ARRAY,
        index, 0};
}

static void write_order(Session *session, Attempt *attempt, Order *order) {
    const LaunchPlan *plan = session->plan;
    const Assignment *assignment = &plan->assignment;
    Problem *problem = &attempt->problem;
    order->guard_bytes =
        session->target->is_oclgrind ? 0 : GUARD_BYTES; // it knows the bounds itself
    EACH_VARIABLE (variable, assignment) {
        const size_t i = index_of(assignment, variable);
        order->uses[i] = variable->rank == 0 || variable->role == ROLE_LOCAL ? ARRAY_NONE
                         : variable->role == ROLE_SCRATCH                    ? ARRAY_SCRATCH
                                                                             : ARRAY_SENT;
        order->is_zeroed[i] = variable->starts_at_zero;
        order->bytes[i] = bytes_of(variable, &problem->values[i]);
    }
    attempt->is_exact = true;
    order->has_nans = problem->key.has_nans;
    order->launch_count = assignment->launch_count;
    for (size_t nth = 0; nth < assignment->launch_count; nth++) {
        const LaunchLine *launch = &assignment->launches[nth];
        const Geometry g = geometry_of(plan, nth, &problem->key.sides, &session->objection);
        OrderedLaunch *ordered = &order->launches[nth];
        *ordered = (OrderedLaunch){
            .kernel = plan->kernels[nth], g.dimensions, (uint32_t)launch->argument_count};
        for (size_t i = 0; i < 3; i++) {
            ordered->group[i] = g.group[i];
            ordered->items[i] = g.group[i] * g.groups[i];
            attempt->is_exact &= g.groups[i] * g.span[i] == g.numbers.extents[i];
        }
        for (size_t i = 0; i < launch->argument_count; i++)
            ordered->arguments[i] =
                order_argument(assignment, problem, &launch->arguments[i],
                               &signature_of(plan, nth)->parameters[i], g.numbers.arguments[i]);
        for (size_t i = 0; i < 2; i++)
            problem->covered[i] = launch->line.is_students ? UINT32_MAX : g.groups[i] * g.span[i];
    }
}

static void exchange(Session *session, Attempt *attempt, Order *order) {
    const Assignment *assignment = &session->plan->assignment;
    const Values *values = attempt->problem.values;
    char byte = 0;
    transfer(session, POLLOUT, order, sizeof *order, BUILD_SECONDS);
    for (size_t i = 0; i < MAX_VARIABLES; i++) {
        if (order->uses[i] != ARRAY_SENT)
            continue;
        const bool has_nans = gets_nans(&attempt->problem, &assignment->variables[i]);
        if (has_nans)
            put_nans(assignment->variables[i].type, &values[i]);
        transfer(session, POLLOUT, has_nans ? values[i].got : values[i].sent, order->bytes[i],
                 BUILD_SECONDS);
    }
    if (!transfer(session, POLLIN, &byte, 1, BUILD_SECONDS))
        return;

    const double started = seconds_now(), clock_before = child_clock(session->process.child);
    transfer(session, POLLOUT, &byte, 1, BUILD_SECONDS);
    double told = 0;
    transfer(session, POLLIN, &told, sizeof told, session->seconds_left);
    attempt->seconds = seconds_now() - started;
    const double on_clock = child_clock(session->process.child) - clock_before;
    session->seconds_left -= on_clock < attempt->seconds ? on_clock : attempt->seconds;
    if (!is_on_cpu(session->box->judge) && told > 0 && told < attempt->seconds)
        attempt->seconds = told;
    if (order->is_only_counted)
        return;

    transfer(session, POLLIN, &attempt->stray, sizeof attempt->stray, BUILD_SECONDS);
    attempt->stray.array %= (uint32_t)assignment->variable_count;
    for (size_t i = 0; i < MAX_VARIABLES; i++)
        if (order->uses[i] == ARRAY_SENT)
            transfer(session, POLLIN, values[i].got, order->bytes[i], BUILD_SECONDS);
}

// To be freed with free_attempt. It points into the session's plan.
static Attempt attempt_problem(Session *session, ProblemKey key) {
    const Assignment *assignment = &session->plan->assignment;
    Attempt attempt = {.problem.key = key};
    Order *order = NEW(Order);
    if (make_problem(session->box, assignment, &attempt.problem, ~key.seed, &session->objection))
        write_order(session, &attempt, order);
    session->is_broken |= *session->objection.words || *session->box->fault;
    take_turn_on(session->box->judge, session->target);
    exchange(session, &attempt, order);
    end_turn_on(session->box->judge, session->target);
    free(order);
    attempt.has_run = !session->is_broken;
    EACH_VARIABLE (variable, assignment) {
        const Values *values = &attempt.problem.values[index_of(assignment, variable)];
        if (attempt.has_run && gets_nans(&attempt.problem, variable))
            take_back_nans(variable->type, values);
        if (attempt.has_run && variable->role == ROLE_IN && variable->rank > 0 &&
            memcmp(values->sent, values->got, bytes_of(variable, values)) != 0)
            attempt.changed_input = variable;
        if (attempt.has_run && is_output(variable) && !attempt.wrong &&
            (attempt.wrong = count_wrong(assignment, variable, values)))
            attempt.output = variable;
    }
    if (attempt.wrong && assignment->share_outside > 0 && are_few_outside(assignment, &attempt))
        attempt.wrong = 0, attempt.output = NULL;
    return attempt;
}

// Puts one problem to a host of its own. Gives AC, WA, RE for a bad address, or else no verdict.
static Verdict try_apart(const Exam *exam, const Target *target, ProblemKey key) {
    LaunchPlan *plan = NEW(LaunchPlan);
    Result refusal = {0};
    Session *session = start_session(exam->box, target, exam->submission, plan);
    session->seconds_left = exam->time_limit;
    Attempt attempt = await_plan(session, exam->submission, &refusal)
                          ? attempt_problem(session, key)
                          : (Attempt){0};
    Evidence evidence = end_session(session);
    const bool has_crashed =
        evidence.ending.reason == END_SIGNAL && evidence.ending.number == SIGSEGV;
    const Verdict verdict = !attempt.has_run     ? (has_crashed ? VERDICT_RE : VERDICT_NONE)
                            : is_wrong(&attempt) ? VERDICT_WA
                                                 : VERDICT_AC;
    free_attempt(&attempt);
    free_evidence(&evidence);
    free_result(&refusal);
    free(plan);
    return verdict;
}

#endif
