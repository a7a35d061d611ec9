// Finding the student's kernel in a built program, and checking its parameters.
#ifndef JUDGE_SIGNATURE_H
#define JUDGE_SIGNATURE_H

#include "protocol.h"

// A type of another name may be a typedef for the right one, so only OpenCL's own are refused.
static bool is_other_type(const char *got, const char *wanted) {
    static const char *const types[] = {"char", "uchar", "short", "ushort", "int",    "uint",
                                        "long", "ulong", "half",  "float",  "double", "void"};
    const size_t length = strspn(got, "abcdefghijklmnopqrstuvwxyz");
    const size_t with_lanes = length + strspn(got + length, "0123456789");
    if (got[with_lanes] != '\0' && got[with_lanes] != '*')
        return false;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strlen(types[i]) == length && strncmp(got, types[i], length) == 0)
            return strcmp(types[i], wanted) != 0 || with_lanes > length;
    return false;
}

static void check_parameters(cl_kernel kernel, const Assignment *assignment, Greeting *greeting) {
    const size_t wanted_count = assignment->number_count + assignment->array_count;
    cl_uint count = 0;
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    if (count != wanted_count)
        append(greeting->mismatch, sizeof greeting->mismatch, "it has %u parameters instead of %zu",
               count, wanted_count);
    for (cl_uint i = 0; i < count && !*greeting->mismatch; i++) {
        const bool is_array = i >= assignment->number_count;
        const char *wanted =
            is_array ? assignment->array_types[i - assignment->number_count] : "uint";
        cl_kernel_arg_address_qualifier space = 0;
        char type[64] = "";
        if (clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                               NULL) != CL_SUCCESS)
            return; // this driver does not tell, so a wrong type will fail at the launch
        clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof type - 1, type, NULL);
        if (space != (is_array ? CL_KERNEL_ARG_ADDRESS_GLOBAL : CL_KERNEL_ARG_ADDRESS_PRIVATE) ||
            is_other_type(type, wanted))
            append(greeting->mismatch, sizeof greeting->mismatch,
                   "parameter %u is %s%s instead of %s%s%s", i + 1,
                   space == CL_KERNEL_ARG_ADDRESS_LOCAL      ? "local "
                   : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant "
                                                             : "",
                   type, is_array ? "global " : "", wanted, is_array ? "*" : "");
    }
}

// If there are several known kernels, the file's name decides. Returns NULL if there is none.
static cl_kernel find_kernel(cl_program program, cl_device_id device, const char *file,
                             Greeting *greeting) {
    cl_kernel found = NULL;
    *greeting = (Greeting){.kind = KIND_COUNT};
    for (uint32_t i = 0; i < KIND_COUNT; i++) {
        const char *name = kinds[i].assignment->kernel_name;
        cl_kernel kernel =
            !found || strstr(file, name) ? clCreateKernel(program, name, NULL) : NULL;
        greeting->kind = kernel ? i : greeting->kind;
        found = kernel ? kernel : found;
    }
    if (!found) {
        clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof greeting->mismatch - 1,
                         greeting->mismatch, NULL);
        return NULL;
    }
    size_t group[3] = {0};
    clGetKernelWorkGroupInfo(found, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group, group,
                             NULL);
    for (size_t i = 0; i < 3; i++)
        greeting->group[i] = (uint32_t)group[i];
    check_parameters(found, kinds[greeting->kind].assignment, greeting);
    return found;
}

#endif
