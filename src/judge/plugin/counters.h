// What the plugin tells the judge. The two share this file.
//
// The counter's file has a line for each launch. Under it is a line for each location, which is an
// access to memory or the rest of a source line, and one for each buffer. Counts are of warps,
// summed over the whole launch, and zeros are left out. A launch that has an excuse has no counts.
//
//     launch KERNEL GROUPS ITEMS_IN_A_GROUP LOCAL_BYTES CARRIED_WORDS LONGEST_GROUP PRIVATE_BYTES
//     location LINE ARRAY ARRAY_BYTES COUNTER=COUNT ... in FILE
//     buffer ARGUMENT LOADED_BYTES STORED_BYTES
//     excuse WHY NO COUNTS CAN BE TRUSTED
//     checked
//
// A buffer's bytes are inf if addresses there come from the data. The last line says that the
// launch's first and last groups have run.
//
// Faults and facts go to Oclgrind's log.
#ifndef JUDGE_PLUGIN_COUNTERS_H
#define JUDGE_PLUGIN_COUNTERS_H

enum { WARP = 32, BANKS = 32, WORD_BYTES = 4, SECTOR_BYTES = 32, LINE_BYTES = 128 };
enum { REGION_BYTES = 512 }; // the atomics in one of these queue together

#define FOR_EACH_COUNTER(DO)                                                                       \
    /* Instructions, their active lanes, and those of them that need a certain unit. */            \
    DO(INSTRUCTIONS)                                                                               \
    DO(LANES)                                                                                      \
    DO(INTEGERS)                                                                                   \
    DO(MULTIPLIES)                                                                                 \
    DO(FLOATS)                                                                                     \
    DO(DOUBLES)                                                                                    \
    DO(SPECIALS)  /* conversions, bit counts and native_ functions */                              \
    DO(FUNCTIONS) /* exp, sqrt, a real division and the like */                                    \
    DO(DIVISIONS)                                                                                  \
    DO(LONG_DIVISIONS)                                                                             \
    DO(BARRIERS)                                                                                   \
    /* Requests to global memory, and what they touch. */                                          \
    DO(LOADS)                                                                                      \
    DO(STORES)                                                                                     \
    DO(LINES)                                                                                      \
    DO(SECTORS)                                                                                    \
    DO(SECTORS_NEEDED) /* if the same bytes lay side by side */                                    \
    DO(GLOBAL_TURNS)   /* the first-level cache has banks too */                                   \
    DO(STORED_SECTORS)                                                                             \
    DO(STORED_LINES)                                                                               \
    DO(FRESH_SECTORS) /* loaded by their group for the first time */                               \
    DO(AFTER_4K)      /* used again, after the group has gone through this many bytes or more */   \
    DO(AFTER_16K)                                                                                  \
    DO(AFTER_64K)                                                                                  \
    DO(AFTER_256K)                                                                                 \
    DO(COLD_LINES) /* at addresses from the data, where no group of the sample has been before */  \
    /* Requests to the other memories. */                                                          \
    DO(LOCAL_REQUESTS)                                                                             \
    DO(LOCAL_TURNS)                                                                                \
    DO(FEWEST_TURNS)                                                                               \
    DO(PRIVATE_LINES) /* private arrays lie in the caches, the lanes' words side by side */        \
    DO(PRIVATE_SECTORS)                                                                            \
    /* Atomics. Lanes that change one word take turns, unless a compiler can combine them. */      \
    DO(LOCAL_ATOMICS)                                                                              \
    DO(LOCAL_ATOMIC_TURNS)                                                                         \
    DO(ATOMICS)                                                                                    \
    DO(ATOMIC_TURNS) /* summed over the sectors */                                                 \
    DO(HOT_TURNS)    /* in the busiest region that several groups change */                        \
    /* What a group does one after the other. These count groups, not warps. */                    \
    DO(GROUP_STEPS)                                                                                \
    DO(CHAINED_STEPS) /* that need the result of the one before */                                 \
    DO(NEAR_WAITS)    /* for local memory or the first-level cache */                              \
    DO(FAR_WAITS)                                                                                  \
    DO(MEETINGS) /* at a barrier */                                                                \
    /* What the lanes move in global memory, to test the sample by. */                             \
    DO(LOADED_BYTES)                                                                               \
    DO(STORED_BYTES)                                                                               \
    /* What only the advice needs. */                                                              \
    DO(BUSY_GROUPS)    /* that use global memory at all, where they first do */                    \
    DO(STRIDED)        /* requests in which most neighbours are not side by side */                \
    DO(STEERED)        /* requests whose addresses come from the data */                           \
    DO(STORING_GROUPS) /* that store in global memory at all, where they first do */               \
    DO(SIMPLE_POWERS)  /* calls of pow that products and a root can replace */                     \
    DO(OTHER_POWERS)   /* the rest of those with a constant exponent */                            \
    DO(WIDENINGS)      /* of a float that meets a constant of type double */

#define AS_ENUMERATOR(name) name,
#define AS_TEXT(name) #name,
typedef enum { FOR_EACH_COUNTER(AS_ENUMERATOR) COUNTER_COUNT } Counter;
static const char *const counter_names[] = {FOR_EACH_COUNTER(AS_TEXT)};

// The distance of AFTER_4K. Each of the next counters has four times that of the one before.
enum { FIRST_DISTANCE = 4096, DISTANCES = 4 };

// This excuse is also given for an array that the host has not filled.
#define NEEDS_DATA "its addresses or branches depend on an earlier launch's results"

#define TOO_LONG "its work-groups run too long, in loops whose ends cannot be foreseen"
#define CANNOT_RUN "Oclgrind cannot run its optimised code"

// The plugin's messages on faults hold these. Those of the counter start with the first.
#define SAMPLE_SIGN "In the sample: "
#define READ_RANGE_SIGN "Read out of range"
#define WRITE_RANGE_SIGN "Write out of range"
#define LOCAL_RACE_SIGN "A data race in local memory"
#define GLOBAL_RACE_SIGN "A data race in global memory"
#define LOCAL_FENCE_SIGN "No local fence at the barrier between two accesses"
#define GLOBAL_FENCE_SIGN "No global fence at the barrier between two accesses"
#define UNWRITTEN_LOCAL_SIGN "Results depend on unwritten local memory"
#define CONVERSION_SIGN "Conversion out of range"
#define SAMPLER_SIGN "Sampler does not suit the read"
#define IMAGE_TYPE_SIGN "Function does not suit the image"
#define IMAGE_IN_PLACE_SIGN "Image is both read and written"

// A fact is a message of one line, which starts with the first of these.
#define FACT_SIGN "Fact: "
#define FACT_LOCAL_MEMORY "local memory started as garbage"
#define FACT_NO_LOCAL_FENCE "a barrier had no local fence"
#define FACT_NO_GLOBAL_FENCE "a barrier had no global fence"
#define FACT_EXCHANGE "an atomic exchange ran"
#define FACT_MISLEADING "a function ran whose results Oclgrind takes for uninitialised"
#define FACT_FIRST_GUESS "a compare-and-swap followed the load " // and its position
#define FACT_WROTE "there was a write by " // a kernel, and its argument's index
#define FACT_HANDOVER "one group handed data over to another in " // a kernel
#define FACT_RACE "no handover led to the access "                // and its position

// An order is a call of write_mem_fence with these bits. stand_in/language.h has the same numbers.
enum { ORDER_RELEASES = 0x100, ORDER_ACQUIRES_NEXT = 0x200, ORDER_ACQUIRES_EARLIER = 0x400 };

// Each of these variables switches off one thing that the witness does.
#define NO_LOCAL_GARBAGE "CLBATCH_NO_LOCAL_GARBAGE"
#define NO_SATURATION "CLBATCH_NO_SATURATION"

#ifdef EMBED_THIS_FILE
EMBED_THIS_FILE(counters_source)
#endif

#endif
