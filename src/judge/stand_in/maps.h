// A map is a read into the host's memory, which an unmap writes back. After that the program's
// pointer is dead.
#ifndef STAND_IN_MAPS_H
#define STAND_IN_MAPS_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_maps)
#else

#include "memory.h"

// A shadow's first page says where its two views are.
typedef struct {
    char *view;
    size_t size;
} ShadowHead;

static void free_shadow(cl_mem buffer, void *pages) {
    const ShadowHead head = *(ShadowHead *)pages;
    (void)buffer;
    munmap(head.view, head.size);
    munmap(pages, head.size);
}

// The same pages are at two addresses, so the driver can still use those that the program cannot.
static void make_shadow(Object *object) {
    const size_t page = (size_t)getpagesize(), size = object->size + page;
    char *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    char *view = pages == MAP_FAILED ? pages : mremap(pages, 0, size, MREMAP_MAYMOVE);
    if (view == MAP_FAILED)
        return;
    *(ShadowHead *)(void *)pages = (ShadowHead){view, size};
    object->shadow = pages + page;
    object->view = view + page;
    REAL(clSetMemObjectDestructorCallback)(object->handle, free_shadow, pages);
}

// Where the driver is to copy the buffer's first byte. NULL if it is to map the buffer itself.
static char *home_of(Object *object) {
    if (!object || object->size == 0 || object->is_gone)
        return NULL;
    if (object->host_pointer)
        return applies(APART_HOST_POINTER) ? object->host_pointer : NULL;
    lock();
    if (applies(APART_MAP) && !object->shadow)
        make_shadow(object);
    unlock();
    return object->shadow;
}

// Where the program finds that byte.
static char *view_of(const Object *object) {
    return object->host_pointer ? object->host_pointer : object->view;
}

// A user event may hold an unmap back for as long as the program likes.
static void guard_view(const Object *object) {
    if (object->view && applies(APART_UNMAP))
        mprotect(object->view, object->size,
                 object->mappings || has_user_events ? PROT_READ | PROT_WRITE : PROT_NONE);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t at, size_t size, WAITS, cl_int *out) {
    Command command;
    cl_int status = CL_INVALID_OPERATION;
    BEGIN();
    if (!are_events(wait_count, waits))
        return END_WITH(NULL, CL_INVALID_EVENT_WAIT_LIST, out);
    Object *object = use(buffer, MEMORY);
    if ((flags & CL_MAP_READ && is_forbidden(buffer, APART_LATE_READ)) ||
        (flags & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION) &&
         is_forbidden(buffer, APART_LATE_WRITE)))
        return END_WITH(NULL, status, out);
    char *home = home_of(object), *mapped;
    blocks = start_transfer(&command, queue, blocks, APART_LATE_READ, wait_count, waits);
    buffer = touch(buffer, at, size, READS);
    if (!home) {
        mapped = REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, at, size,
                                          command.wait_count, command.waits, event, &status);
    } else {
        status = REAL(clEnqueueReadBuffer)(queue, buffer, blocks, at, size, home + at,
                                           command.wait_count, command.waits, event);
        mapped = status == CL_SUCCESS ? view_of(object) + at : NULL;
    }
    if (home && mapped) {
        Mapping *mapping = allocate(sizeof *mapping);
        lock();
        *mapping = (Mapping){at, size, flags != CL_MAP_READ, object->mappings};
        object->mappings = mapping;
        guard_view(object);
        unlock();
    }
    collect_times(end_command(&command, status, event, CL_COMMAND_MAP_BUFFER));
    return END_WITH(mapped, status, out);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row, size_t *slice,
                        WAITS, cl_int *out) {
    cl_int status;
    BEGIN();
    if (!are_events(wait_count, waits))
        return END_WITH(NULL, CL_INVALID_EVENT_WAIT_LIST, out);
    const Command command = start_command(queue, blocks, wait_count, waits);
    void *mapped = REAL(clEnqueueMapImage)(queue, live(image), blocks, flags, origin, region, row,
                                           slice, wait_count, waits, event, &status);
    end_command(&command, status, event, 0);
    return END_WITH(mapped, status, out);
}

// It is to be freed. NULL if the stand-in has not mapped the buffer there.
static Mapping *take_mapping(Object *object, const char *mapped) {
    if (!object)
        return NULL;
    lock();
    Mapping **link = &object->mappings;
    while (*link && view_of(object) + (*link)->offset != mapped)
        link = &(*link)->next;
    Mapping *mapping = *link;
    *link = mapping ? mapping->next : NULL;
    guard_view(object);
    unlock();
    return mapping;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *mapped, WAITS) {
    BEGIN_COMMAND();
    Object *object = use(buffer, MEMORY);
    Mapping *mapping = take_mapping(object, mapped);
    const Command command = start_command(queue, false, wait_count, waits);
    const cl_int status =
        !mapping
            ? REAL(clEnqueueUnmapMemObject)(queue, live(buffer), mapped, wait_count, waits, event)
        : mapping->is_written
            ? REAL(clEnqueueWriteBuffer)(
                  queue,
                  touch(stored(buffer, mapping->size), mapping->offset, mapping->size, WRITES),
                  CL_FALSE, mapping->offset, mapping->size,
                  (object->shadow ? object->shadow : object->host_pointer) + mapping->offset,
                  wait_count, waits, event)
            : REAL(clEnqueueMarkerWithWaitList)(queue, wait_count, waits, event);
    free(mapping);
    return END(end_command(&command, status, event, CL_COMMAND_UNMAP_MEM_OBJECT));
}

#endif
#endif
