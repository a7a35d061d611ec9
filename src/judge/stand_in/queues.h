// Queues, events and waiting.
//
// A non-blocking transfer happens as late as it may. It waits behind a gate, which is a user event,
// until the program waits for it or for something that comes after it.
#ifndef STAND_IN_QUEUES_H
#define STAND_IN_QUEUES_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_queues)
#else

#include "devices.h"
#include "order.h"

// A driver may take only so many commands that cannot start.
enum { MAX_WAITING_COMMANDS = 200 };

#define EVERY_TURN UINT64_MAX

static struct {
    cl_event event;
    cl_command_queue queue;
    uint64_t turn;
} gates[MAX_WAITING_COMMANDS + 1];
static size_t gate_count;
static uint64_t turns; // how many commands there have been

// Once either is true, a wait of the stand-in's own could be a deadlock.
static bool has_user_events, has_callbacks;

// Opens those of the queue's commands up to that turn, and any gate that has been shut for long.
static void open_gates(cl_command_queue queue, uint64_t turn_reached) {
    lock();
    for (size_t i = 0; i < gate_count; i++) {
        if ((gates[i].queue != queue || gates[i].turn > turn_reached) &&
            gates[i].turn + MAX_WAITING_COMMANDS > turns)
            continue;
        cl_event gate = gates[i].event;
        memmove(gates + i, gates + i + 1, (--gate_count - i) * sizeof *gates);
        unlock();
        REAL(clSetUserEventStatus)(gate, CL_COMPLETE);
        count_reference(gate, EVENT, false);
        lock();
        i = SIZE_MAX; // another thread may have changed the list, so it is read from its start
    }
    unlock();
}

// Lets the events' commands run, unless they are in `queue`, whose own order sees to that.
static void open_gates_of(cl_uint count, const cl_event *events, cl_command_queue queue) {
    for (cl_uint i = 0; events && i < count; i++) {
        const Object *object = use(events[i], EVENT);
        if (object && object->queue && object->queue != queue)
            open_gates(object->queue, object->turn);
    }
}

// ---- commands -----------------------------------------------------------------------------------

typedef struct {
    cl_command_queue queue;
    uint64_t turn;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *own_waits, gate; // or NULL
    bool blocks;
    Ordering ordering;
} Command;

static bool are_events(cl_uint count, const cl_event *events) {
    for (cl_uint i = 0; events && i < count; i++)
        if (!is_handle(events[i]))
            return false;
    return (count == 0) == (events == NULL);
}

#define BEGIN_COMMAND()                                                                            \
    BEGIN();                                                                                       \
    if (!queue || !are_events(wait_count, waits))                                                  \
    return END(queue ? CL_INVALID_EVENT_WAIT_LIST : CL_INVALID_COMMAND_QUEUE)

static Command start_command(cl_command_queue queue, bool blocks, cl_uint wait_count,
                             const cl_event *waits) {
    Object *object = use(queue, QUEUE);
    lock();
    if (object)
        object->user = object->user == 0 || object->user == this_thread() ? this_thread() : -1;
    unlock();
    touched.count = 0;
    open_gates_of(wait_count, waits, queue);
    open_gates(queue, blocks ? EVERY_TURN : 0);
    return (Command){queue, __atomic_add_fetch(&turns, 1, __ATOMIC_SEQ_CST), wait_count, waits,
                     .blocks = blocks};
}

static cl_context context_of(cl_command_queue queue) {
    cl_context context = NULL;
    REAL(clGetCommandQueueInfo)(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    return context;
}

// Returns whether the transfer is to block. Oclgrind runs nothing until it must, so it needs no
// gate.
static cl_bool start_transfer(Command *command, cl_command_queue queue, cl_bool blocks,
                              Apartness lateness, cl_uint wait_count, const cl_event *waits) {
    const bool is_late = !blocks && applies(lateness);
    blocks = blocks || (!is_late && !has_user_events);
    *command = start_command(queue, blocks, wait_count, waits);
    if (is_late && !notebook->is_under_oclgrind && queue)
        command->gate = REAL(clCreateUserEvent)(context_of(queue), NULL);
    if (command->gate) {
        command->waits = command->own_waits = allocate((wait_count + 1) * sizeof(cl_event));
        for (cl_uint i = 0; i < wait_count; i++)
            command->own_waits[i] = waits[i];
        command->own_waits[command->wait_count++] = command->gate;
    }
    return blocks;
}

// The event is said to be of `type`, unless that is 0.
static cl_int end_command(const Command *command, cl_int status, cl_event *event,
                          cl_command_type type) {
    const Object *queue = find_object(command->queue);
    if (status == CL_SUCCESS && event)
        add_object((Object){*event, EVENT, .queue = command->queue, command->turn, type,
                            .is_unprofiled = queue && queue->is_unprofiled});
    // A user event or a callback can order commands in ways that are not followed here.
    if (status == CL_SUCCESS && queue && needs_order && !has_user_events && !has_callbacks) {
        lock();
        const uint64_t chain =
            add_pending(queue, command->turn, command->ordering,
                        command->wait_count - (command->gate != NULL), command->waits);
        forget_commands(command->blocks ? chain : 0);
        unlock();
    }
    free(command->own_waits);
    if (!command->gate)
        return status;
    lock();
    // In a queue that threads share, one might already be waiting behind this gate.
    const bool is_kept =
        status == CL_SUCCESS && queue && queue->user > 0 && gate_count < MAX_WAITING_COMMANDS;
    gates[gate_count].event = command->gate;
    gates[gate_count].queue = command->queue;
    gates[gate_count].turn = command->turn;
    gate_count += is_kept;
    unlock();
    if (!is_kept) {
        REAL(clSetUserEventStatus)(command->gate, CL_COMPLETE);
        count_reference(command->gate, EVENT, false);
    }
    return status;
}

#define UNBRACKET(...) __VA_ARGS__

// For a command that needs nothing of its own. Its first parameter is its queue.
#define PASS_ON_COMMAND(name, blocks, parameters, arguments)                                       \
    cl_int name(cl_command_queue queue, UNBRACKET parameters WAITS) {                              \
        BEGIN_COMMAND();                                                                           \
        const Command command = start_command(queue, blocks, wait_count, waits);                   \
        return END(end_command(                                                                    \
            &command, REAL(name)(queue, UNBRACKET arguments wait_count, waits, event), event, 0)); \
    }

#define PASS_ON_ORDERING(name, kind)                                                               \
    cl_int name(cl_command_queue queue, WAITS) {                                                   \
        BEGIN_COMMAND();                                                                           \
        Command command = start_command(queue, false, wait_count, waits);                          \
        command.ordering = kind;                                                                   \
        return END(end_command(&command, REAL(name)(queue, wait_count, waits, event), event, 0));  \
    }

PASS_ON_ORDERING(clEnqueueMarkerWithWaitList, ORDER_MARKER)
PASS_ON_ORDERING(clEnqueueBarrierWithWaitList, ORDER_BARRIER)

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    return clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events) {
    return clEnqueueBarrierWithWaitList(queue, count, events, NULL);
}

// ---- the time in kernels ------------------------------------------------------------------------

static cl_event timed_launches[4096]; // a ring
static size_t launches_kept, launches_timed;

static cl_int state_of(cl_event event) {
    cl_int state = -1;
    REAL(clGetEventInfo)(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state;
}

// Adds up the times of the launches that have ended.
static cl_int collect_times(cl_int status) {
    static pthread_mutex_t collecting = PTHREAD_MUTEX_INITIALIZER;
    if (pthread_mutex_trylock(&collecting) != 0)
        return status;
    while (launches_timed < __atomic_load_n(&launches_kept, __ATOMIC_SEQ_CST)) {
        cl_event event = timed_launches[launches_timed % 4096];
        cl_ulong start = 0, end = 0;
        if (state_of(event) > CL_COMPLETE)
            break;
        REAL(clGetEventProfilingInfo)
        (event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
        REAL(clGetEventProfilingInfo)(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
        notebook->kernel_nanoseconds += start && end > start ? end - start : 0;
        count_reference(event, EVENT, false);
        __atomic_add_fetch(&launches_timed, 1, __ATOMIC_SEQ_CST);
    }
    pthread_mutex_unlock(&collecting);
    return status;
}

static void time_launch(cl_event event) {
    collect_times(CL_SUCCESS);
    lock();
    if (launches_kept - launches_timed < 4096 && !notebook->is_under_oclgrind) {
        count_reference(event, EVENT, true);
        timed_launches[launches_kept % 4096] = event;
        __atomic_add_fetch(&launches_kept, 1, __ATOMIC_SEQ_CST);
    }
    unlock();
}

// ---- queues -------------------------------------------------------------------------------------

static cl_command_queue create_queue(cl_context context, cl_device_id id,
                                     cl_command_queue_properties properties, cl_int *status) {
    const Object *owner = use(context, CONTEXT);
    bool is_member = !owner && real_device(id);
    for (cl_uint i = 0; owner && i < owner->device_count; i++)
        is_member |= owner->devices[i] == id;
    *status = context ? CL_INVALID_DEVICE : CL_INVALID_CONTEXT;
    cl_command_queue queue =
        is_member ? REAL(clCreateCommandQueue)(context, device,
                                               properties | CL_QUEUE_PROFILING_ENABLE, status)
                  : NULL;
    static unsigned made;
    const bool is_out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    needs_order |= __atomic_add_fetch(&made, 1, __ATOMIC_SEQ_CST) > 1 || is_out_of_order;
    return add_object((Object){queue, QUEUE, .device_count = 1, &id,
                               .is_out_of_order = is_out_of_order,
                               .is_unprofiled = !(properties & CL_QUEUE_PROFILING_ENABLE)});
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id id,
                                      cl_command_queue_properties properties, cl_int *out) {
    cl_int status;
    BEGIN();
    cl_command_queue queue = create_queue(context, id, properties, &status);
    return END_WITH(queue, status, out);
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id id,
                                                    const cl_queue_properties *list, cl_int *out) {
    cl_int status;
    BEGIN();
    while (list && *list && *list != CL_QUEUE_PROPERTIES)
        list += 2;
    cl_command_queue queue = create_queue(context, id, list && *list ? list[1] : 0, &status);
    return END_WITH(queue, status, out);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, ANSWER) {
    BEGIN();
    const Object *object = use(queue, QUEUE);
    if (object && name == CL_QUEUE_DEVICE)
        return END(give_devices(object, false, PASS_ANSWER));
    const cl_int status = REAL(clGetCommandQueueInfo)(queue, name, PASS_ANSWER);
    if (status == CL_SUCCESS && name == CL_QUEUE_PROPERTIES && value && object &&
        object->is_unprofiled)
        *(cl_command_queue_properties *)value &=
            ~(cl_command_queue_properties)CL_QUEUE_PROFILING_ENABLE;
    return END(lend_answer(status, room, value));
}

// Oclgrind runs a queue when it is flushed, and would wait there for ever for a user event.
static cl_uint unset_user_events;

static cl_int flush(cl_command_queue queue) {
    return notebook->is_under_oclgrind && unset_user_events > 0 ? CL_SUCCESS : REAL(clFlush)(queue);
}

cl_int clFlush(cl_command_queue queue) {
    BEGIN();
    use(queue, QUEUE);
    return END(flush(queue));
}

cl_int clFinish(cl_command_queue queue) {
    BEGIN();
    start_command(queue, true, 0, NULL);
    const cl_int status = REAL(clFinish)(queue);
    learn_of_end(queue, 0, NULL);
    return END(collect_times(status));
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
    BEGIN();
    return END(retain(queue, QUEUE));
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
    BEGIN();
    const Object *object = find_object(queue);
    if (object && object->references == 1 && !is_exiting) {
        open_gates(queue, EVERY_TURN);
        flush(queue);
        learn_of_end(queue, 0, NULL); // a later queue may get the same handle
    }
    return END(release(queue, QUEUE));
}

// ---- events -------------------------------------------------------------------------------------

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    BEGIN();
    if (count > 0 && events && !are_events(count, events))
        return END(CL_INVALID_EVENT);
    open_gates_of(count, events, NULL);
    const cl_int status = REAL(clWaitForEvents)(count, events);
    learn_of_end(NULL, count, events);
    return END(collect_times(status));
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, ANSWER) {
    BEGIN();
    const Object *object = use(event, EVENT);
    if (object && object->command && name == CL_EVENT_COMMAND_TYPE)
        return END(GIVE(cl_command_type, object->command));
    if (name == CL_EVENT_COMMAND_EXECUTION_STATUS) {
        open_gates_of(1, &event, NULL);
        learn_of_end(NULL, 1, &event); // it may be polling
    }
    return END(is_handle(event)
                   ? lend_answer(REAL(clGetEventInfo)(event, name, PASS_ANSWER), room, value)
                   : CL_INVALID_EVENT);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, ANSWER) {
    BEGIN();
    const Object *object = use(event, EVENT);
    learn_of_end(NULL, 1, &event);
    return END(!is_handle(event) ? CL_INVALID_EVENT
               : object && object->is_unprofiled
                   ? CL_PROFILING_INFO_NOT_AVAILABLE
                   : REAL(clGetEventProfilingInfo)(event, name, PASS_ANSWER));
}

cl_int clSetEventCallback(cl_event event, cl_int state, void (*notify)(cl_event, cl_int, void *),
                          void *data) {
    BEGIN();
    has_callbacks = true;
    open_gates_of(1, &event, NULL);
    lend_answer(CL_SUCCESS, sizeof(cl_event), &event);
    return END(REAL(clSetEventCallback)(event, state, notify, data));
}

cl_event clCreateUserEvent(cl_context context, cl_int *out) {
    cl_int status;
    BEGIN();
    use(context, CONTEXT);
    has_user_events = true;
    unset_user_events++;
    cl_event event =
        add_object((Object){.handle = REAL(clCreateUserEvent)(context, &status), EVENT});
    return END_WITH(event, status, out);
}

cl_int clSetUserEventStatus(cl_event event, cl_int state) {
    BEGIN();
    use(event, EVENT);
    unset_user_events--;
    return END(REAL(clSetUserEventStatus)(event, state));
}

#endif
#endif
