// What the judge and the host of a student's kernels say to each other, over a socket.
//
//     host:   the Signatures, once the kernels are built
//     judge:  an Order, and its arrays      host:  a byte, when they are on the device
//     judge:  a byte                        host:  the launches' seconds, when all have run
//                                           host:  a StrayWrite, and the arrays
//
// On a CPU a kernel can reach all the host's memory. So the host knows no answers, and the judge
// times the exchange in the middle itself. Only on a GPU does it take the host's word, which is
// free of the delays of a busy machine. The host ends if anything fails.
#ifndef JUDGE_KERNEL_PROTOCOL_H
#define JUDGE_KERNEL_PROTOCOL_H

#include "../assignment/assignment.h"

#define HOST_ARGUMENT "--be-kernel-host"

enum { MAX_KERNELS = 64 };

typedef struct {
    uint32_t space; // a cl_kernel_arg_address_qualifier, or 0 if the driver does not tell
    uint32_t is_const;
    char type[28];
} Parameter;

typedef struct {
    char name[MAX_NAME];
    uint32_t group[3]; // its reqd_work_group_size, or zeros
    uint32_t parameter_count;
    Parameter parameters[MAX_ARGUMENTS];
} Signature;

typedef struct {
    uint32_t count;
    Signature at[MAX_KERNELS];
} Signatures;

typedef enum { PASS_VALUE, PASS_ARRAY, PASS_CONSTANT_ARRAY, PASS_LOCAL } Passing;

typedef struct {
    Passing passing;
    uint64_t value; // its bytes, or an array's index
    size_t bytes;   // of a value, or of local memory
} OrderedArgument;

typedef struct {
    uint32_t kernel, dimensions, argument_count;
    size_t items[3], group[3];
    OrderedArgument arguments[MAX_ARGUMENTS];
} OrderedLaunch;

// Scratch arrays are filled by the host, and not sent either way.
typedef enum { ARRAY_NONE, ARRAY_SENT, ARRAY_SCRATCH } ArrayUse;

typedef struct {
    bool is_only_counted; // for an estimate: nothing is sent back after the last byte
    bool has_nans;        // as its scratch arrays' garbage
    size_t guard_bytes;   // on each side of each array
    ArrayUse uses[MAX_VARIABLES];
    bool is_zeroed[MAX_VARIABLES];
    size_t bytes[MAX_VARIABLES];
    size_t launch_count;
    OrderedLaunch launches[MAX_LAUNCHES];
} Order;

// The first write that was found in a guard zone.
typedef struct {
    uint32_t has_happened, array;
    int64_t offset; // in bytes, from the start of the array
} StrayWrite;

#endif
