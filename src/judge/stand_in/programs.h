// Programs: one real build stands for all the GPUs. The judge is told each text and a failed
// build's log.
#ifndef STAND_IN_PROGRAMS_H
#define STAND_IN_PROGRAMS_H
#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(stand_in_programs)
#else

#include "builds.h"
#include "devices.h"
#include "heap.h"
#include "language.h"

typedef void BuildNotify(cl_program, void *);

// It has the devices that are named, or else its context's.
static cl_program add_program(cl_program program, cl_context context, cl_uint count,
                              const cl_device_id *ids) {
    const Object *owner = use(context, CONTEXT);
    cl_device_id copy[MAX_GPUS] = {device};
    ids = count ? ids : owner ? owner->devices : NULL;
    count = count ? count : owner ? owner->device_count : 1;
    for (cl_uint i = 0; ids && i < count && i < MAX_GPUS; i++)
        copy[i] = ids[i];
    return add_object(
        (Object){program, PROGRAM, .device_count = count < MAX_GPUS ? count : MAX_GPUS, copy});
}

static char *source_of(cl_program program) {
    size_t size = 0;
    if (program)
        REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, NULL, &size);
    char *text = allocate(size);
    if (size > 0)
        REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, size, text, NULL);
    return text;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *sizes, cl_int *out) {
    cl_int status;
    BEGIN();
    size_t *lengths = allocate(count * sizeof *lengths);
    for (cl_uint i = 0; texts && i < count; i++)
        lengths[i] = sizes && sizes[i] ? sizes[i] : texts[i] ? measure_source(texts[i]) : 0;
    cl_program program = REAL(clCreateProgramWithSource)(context, count, texts, lengths, &status);
    free(lengths);
    char *text = source_of(program);
    char *given = source_of(program);
    const char *prelude = prelude_for(notebook, text);
    if (*prelude || (notebook->is_under_oclgrind && simplify_for_oclgrind(text))) {
        const char *parts[] = {prelude, text + (strncmp(text, "\xEF\xBB\xBF", 3) ? 0 : 3)};
        count_reference(program, PROGRAM, false);
        program = REAL(clCreateProgramWithSource)(context, *prelude ? 2 : 1, parts + !*prelude,
                                                  NULL, &status);
    }
    free(text);
    if (program)
        find_object(add_program(program, context, 0, NULL))->source = given;
    else
        free(given);
    return END_WITH(program, status, out);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *ids,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *out) {
    BEGIN();
    cl_int status = count > 0 ? check_devices(count, ids) : CL_INVALID_VALUE;
    cl_program program = status ? NULL
                                : REAL(clCreateProgramWithBinary)(context, 1, &device, sizes,
                                                                  binaries, statuses, &status);
    for (cl_uint i = 0; statuses && i < count; i++)
        statuses[i] = status;
    if (program)
        find_object(add_program(program, context, count, ids))->build =
            find_build_of(*binaries, *sizes);
    return END_WITH(program, status, out);
}

// The program that has been built for it.
static cl_program built_for(cl_program program) {
    const Object *object = use(program, PROGRAM);
    return object && object->twin ? object->twin : program;
}

static cl_int give_binaries(const Object *object, bool only_sizes, ANSWER) {
    size_t sizes[MAX_GPUS] = {0};
    cl_int status = REAL(clGetProgramInfo)(built_for(object->handle), CL_PROGRAM_BINARY_SIZES,
                                           sizeof(size_t), sizes, NULL);
    const size_t bytes = object->device_count * sizeof(size_t);
    unsigned char **places = only_sizes || room < bytes ? NULL : value;
    for (cl_uint i = 0; i < object->device_count && status == CL_SUCCESS; i++) {
        sizes[i] = sizes[0];
        if (places && places[i])
            status = REAL(clGetProgramInfo)(built_for(object->handle), CL_PROGRAM_BINARIES,
                                            sizeof *places, &places[i], NULL);
        if (places && places[i] && status == CL_SUCCESS && object->build)
            object->build->binary = hash_of(0, places[i], sizes[0]);
    }
    return status ? status : give_answer(sizes, bytes, room, places ? NULL : value, size);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, ANSWER) {
    BEGIN();
    const Object *object = use(program, PROGRAM);
    if (object && (name == CL_PROGRAM_NUM_DEVICES || name == CL_PROGRAM_DEVICES))
        return END(give_devices(object, name == CL_PROGRAM_NUM_DEVICES, PASS_ANSWER));
    if (object && (name == CL_PROGRAM_BINARY_SIZES || name == CL_PROGRAM_BINARIES))
        return END(give_binaries(object, name == CL_PROGRAM_BINARY_SIZES, PASS_ANSWER));
    program = name == CL_PROGRAM_SOURCE ? program : built_for(program);
    return END(lend_answer(REAL(clGetProgramInfo)(program, name, PASS_ANSWER), room, value));
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id id, cl_program_build_info name,
                             ANSWER) {
    BEGIN();
    program = built_for(program);
    return END(real_device(id) ? REAL(clGetProgramBuildInfo)(program, device, name, PASS_ANSWER)
                               : CL_INVALID_DEVICE);
}

// ---- building -----------------------------------------------------------------------------------

// A real GPU keeps its own default.
static bool gets_default_language(const char *options) {
    return !notebook->is_real_gpu && !(options && strstr(options, "-cl-std="));
}

// To be freed. NVIDIA looks for #include files in the current folder, and has options of its own.
static char *extend_options(const char *options) {
    char *all = NULL;
    options = options ? options : "";
    if (asprintf(&all, "%s %s -I . -cl-kernel-arg-info %s", options,
                 gets_default_language(options) ? DEFAULT_LANGUAGE : "",
                 notebook->build_options) < 0)
        abort();
    for (char *at = all; !notebook->is_real_gpu && (at = strstr(at, "-cl-nv-"));)
        memset(at, ' ', strcspn(at, " "));
    return all;
}

static bool needs_failed_build; // it has asked for a kernel of one

// A program may try one text and then another, so a build that works cancels one that failed.
static void note_build(const char *call, cl_program program, const char *options, cl_int status) {
    Object *object = find_object(program);
    const char *own = object && object->source ? object->source : "";
    if (object && *own && notebook->file_bytes)
        object->build = keep_build(own, options ? options : "");
    lock();
    const uint32_t place = note_source(notebook, own);
    if (status == CL_SUCCESS && is_build_failure(notebook->status) && !needs_failed_build)
        notebook->status = CL_SUCCESS;
    if (has_failed_first(call, status) && program) {
        notebook->failed_source = place;
        snprintf(notebook->detail, sizeof notebook->detail, "%s",
                 options && strstr(options, "-Werror") ? WERROR_DETAIL : "");
        note_build_log(notebook, built_for(program), device);
    }
    unlock();
}

static cl_int tell_of_build(cl_int status, cl_program program, BuildNotify *notify, void *data) {
    if (notify && (status == CL_SUCCESS || is_build_failure(status)))
        notify(program, data);
    return status;
}

// Oclgrind builds generic pointers and then cannot run them, so there the twin is tried first.
static cl_int build(cl_program program, char *options) {
    Object *object = use(program, PROGRAM);
    char *source = source_of(program);
    cl_int status = CL_SUCCESS;
    cl_program twin =
        object && notebook->is_under_oclgrind ? find_twin(program, source, options, &status) : NULL;
    for (bool tries = !twin; tries;
         tries = mend_version(program, options, status) || mend_warnings(program, options, status))
        status = REAL(clBuildProgram)(program, 1, &device, options, NULL, NULL);
    if (object && is_build_failure(status) && !notebook->is_under_oclgrind)
        twin = find_twin(program, source, options, &status);
    if (object && object->twin)
        count_reference(object->twin, PROGRAM, false);
    if (object)
        object->twin = twin;
    free(source);
    return status;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids,
                      const char *options, BuildNotify *notify, void *data) {
    BEGIN();
    char *all = extend_options(options);
    cl_int status = check_devices(count, count ? ids : NULL);
    if (status == CL_SUCCESS) {
        status = build(program, all);
        if (gets_default_language(options) && mend_default(program, all, status) &&
            (status = build(program, all)) == CL_SUCCESS)
            note_seen(SEEN_LATER_FEATURE);
        note_build(__func__, program, options, status);
    }
    free(all);
    return tell_of_build(END(status), program, notify, data);
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id *ids,
                        const char *options, cl_uint header_count, const cl_program *headers,
                        const char **names, BuildNotify *notify, void *data) {
    BEGIN();
    use(program, PROGRAM);
    char *all = extend_options(options);
    cl_int status = check_devices(count, ids);
    if (status == CL_SUCCESS)
        do
            status = REAL(clCompileProgram)(program, 1, &device, all, header_count, headers, names,
                                            NULL, NULL);
        while (mend_version(program, all, status) ||
               (gets_default_language(options) && mend_default(program, all, status)));
    note_build(__func__, program, options, status);
    free(all);
    return tell_of_build(END(status), program, notify, data);
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id *ids,
                         const char *options, cl_uint input_count, const cl_program *inputs,
                         BuildNotify *notify, void *data, cl_int *out) {
    BEGIN();
    cl_int status = check_devices(count, ids);
    cl_program program = status ? NULL
                                : REAL(clLinkProgram)(context, 1, &device, options, input_count,
                                                      inputs, NULL, NULL, &status);
    if (program)
        find_object(add_program(program, context, count, ids))->build =
            join_builds(input_count, inputs);
    if (status != CL_SUCCESS)
        note_build(__func__, program, options, status);
    tell_of_build(end_call(__func__, status, out), program, notify, data);
    return program;
}

#endif
#endif
