// Commands that nothing orders, on two queues or on an out-of-order one, may not share a buffer
// that one of them writes. This is judged from the calls alone, so timing cannot hide it.
//
// A command is pending until the program knows that it has ended. Wherever its order is in doubt,
// it is forgotten, which can only hide a fault.
#ifndef STAND_IN_ORDER_H
#define STAND_IN_ORDER_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_order)
#else

#include "objects.h"

// Only a run under Oclgrind tells whether a kernel writes.
typedef enum { READS, MAY_WRITE, WRITES } Access;

// Some bytes of a buffer, and what a command does with them.
typedef struct {
    uint64_t serial;
    size_t start, end;
    Access access;
    ArgumentName argument; // through which a kernel may write them
} Touch;

typedef struct {
    size_t count;
    Touch at[TRACKED_ARGUMENTS];
} Touches;

typedef enum { ORDER_PLAIN, ORDER_MARKER, ORDER_BARRIER } Ordering;

// A set of these has one bit for each.
static struct {
    cl_command_queue queue; // or NULL if the place is free
    uint64_t turn;
    uint64_t chain;  // the set of itself and all that come before it
    bool holds_back; // the later commands of its queue
    Touches touches;
} pending[64];

static __thread Touches touched; // by the command that this thread is making
static bool needs_order;         // there is more than one queue, or one that is out of order

// Returns the buffer, as live() does. A size of 0 says that the bytes are not known.
static cl_mem touch(cl_mem buffer, size_t at, size_t size, Access access) {
    const Object *object = find_object(buffer);
    if (object && object->serial && size > 0 && touched.count < TRACKED_ARGUMENTS)
        touched.at[touched.count++] =
            (Touch){object->serial, object->origin + at, object->origin + at + size, access, {""}};
    return live(buffer);
}

static void touch_argument(cl_kernel kernel, size_t index, const Object *buffer) {
    const size_t before = touched.count;
    touch(buffer->handle, 0, buffer->size, MAY_WRITE);
    if (touched.count > before)
        touched.at[before].argument = name_argument(kernel, index);
}

static void note_clash(const Touch *a, const Touch *b) {
    if (a->serial != b->serial || a->start >= b->end || b->start >= a->end)
        return;
    if (a->access == WRITES || b->access == WRITES)
        note_seen(SEEN_UNORDERED);
    if (a->access == MAY_WRITE && b->access != WRITES)
        note_if_written(SEEN_UNORDERED, &a->argument);
    if (b->access == MAY_WRITE && a->access != WRITES)
        note_if_written(SEEN_UNORDERED, &b->argument);
}

static void forget_commands(uint64_t set) {
    for (size_t i = 0; i < 64; i++) {
        pending[i].queue = set >> i & 1 ? NULL : pending[i].queue;
        pending[i].chain &= ~set;
    }
}

// All that have ended once these events have.
static uint64_t chain_of_events(cl_uint count, const cl_event *events) {
    uint64_t set = 0;
    for (cl_uint nth = 0; events && nth < count; nth++) {
        const Object *event = find_object(events[nth]);
        for (size_t i = 0; i < 64; i++)
            if (!event || (pending[i].queue && pending[i].turn == event->turn))
                set |= event ? pending[i].chain : UINT64_MAX;
    }
    return set;
}

static uint64_t chain_of_queue(cl_command_queue queue, bool takes_all) {
    uint64_t set = 0;
    for (size_t i = 0; i < 64; i++)
        if (pending[i].queue == queue && (takes_all || pending[i].holds_back))
            set |= pending[i].chain;
    return set;
}

// The program now knows that these have ended: all of a queue that is not NULL, and the events.
static void learn_of_end(cl_command_queue queue, cl_uint count, const cl_event *events) {
    lock();
    forget_commands((queue ? chain_of_queue(queue, true) : 0) | chain_of_events(count, events));
    unlock();
}

// Adds the command that has made this thread's touches. Returns the set of it and its forerunners.
static uint64_t add_pending(const Object *queue, uint64_t its_turn, Ordering ordering,
                            cl_uint wait_count, const cl_event *waits) {
    const size_t place = its_turn % 64;
    if (pending[place].queue)
        forget_commands(pending[place].chain);
    const uint64_t before = chain_of_events(wait_count, waits) |
                            chain_of_queue(queue->handle, ordering != ORDER_PLAIN && !wait_count);
    for (size_t i = 0; i < 64; i++)
        for (size_t a = 0; pending[i].queue && !(before >> i & 1) && a < touched.count; a++)
            for (size_t b = 0; b < pending[i].touches.count; b++)
                note_clash(&touched.at[a], &pending[i].touches.at[b]);
    pending[place].queue = queue->handle;
    pending[place].turn = its_turn;
    pending[place].holds_back = !queue->is_out_of_order || ordering == ORDER_BARRIER;
    pending[place].touches = touched;
    return pending[place].chain = before | UINT64_C(1) << place;
}

#endif
#endif
