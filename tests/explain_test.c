// The judge's words for saved evidence, and its arithmetic. No process is started.
#pragma GCC diagnostic ignored "-Wunused-function"
#include "../src/judge/diagnose/causes.h"
#include "../src/judge/diagnose/oclgrind.h"
#include "../src/judge/explain/build_log.h"
#include "../src/judge/report/summary.h"
#include "../src/judge/timing.h"

static int failures;

static void expect(bool is_true, int line, const char *fact) {
    if (!is_true)
        fprintf(stderr, "line %d: %s\n", line, fact);
    failures += !is_true;
}

#define EXPECT(fact) expect(fact, __LINE__, #fact)

static const char kernel[] = "kernel void k(global uint *s) {\n    *s += 1;\n    s[9] = *s;\n}\n";

// These are as Oclgrind 21.10 writes them, with shorter instructions.
#define AT(line, text) "\tAt line " #line " (column 5) of input.cl:\n\t  " text "\n\t\n"
#define SEEN(words)                                                                                \
    "\n" words                                                                                     \
    "\n\tKernel: k\n\tEntity: Global(0,0,0) Local(0,0,0) Group(0,0,0)\n" AT(3, "s[9] = *s;")
#define RACE(space, first, second)                                                                 \
    "\nRead-write data race at " space " memory address 0x1000000000000\n\tKernel: k\n\t\n"        \
    "\tFirst entity:  Global(1,0,0)\n\t  " first                                                   \
    "\n" AT(3, "s[9] = *s;") "\tSecond entity: Global(0,0,0)\n\t  " second "\n" AT(2, "*s += 1;")

static const struct {
    const char *log;
    const char *fault; // as the verdict's line has it
    bool has_more, is_complete;
} logs[] = {
    {"", "", false, true},
    {RACE("global", "%1 = load i32", "store i32"),
     "a data race in global memory between lines 2 and 3", false, true},
    {RACE("local", "%1 = load i32", "store i32"),
     "a data race in local memory between lines 2 and 3, as when a barrier is missing", false,
     true},
    {RACE("global", "%1 = load i32", "call @_Z14atomic_cmpxchg"),
     "a data race in global memory between lines 2 and 3", false, true},
    {RACE("global", "%1 = load i32", "call @_Z14atomic_cmpxchg") "\n" FACT_SIGN FACT_FIRST_GUESS
                                                                 "At line 3 (column 5)\n",
     "", false, true},
    {SEEN("Invalid write of size 4 at global memory address 0x1000000000024"),
     "a write out of range at line 3", false, true},
    {SEEN("Invalid read of size 4 at global memory address 0x1000000000024")
         SEEN("Write-write data race"),
     "a data race in global memory at line 3", false, true},
    {SEEN("Invalid read of size 4 at global memory address 0x24"),
     "an access through a null pointer at line 3", false, true},
    {SEEN("Controlflow depends on uninitialized value"),
     "a use of an uninitialised value at line 3", false, true},
    {SEEN("Invalid read from write-only buffer"), "", true, true},
    {SEEN("A message of a later release"), "", true, false},
    {SEEN("OCLGRIND FATAL ERROR (./src/plugins/Uninitialized.cpp:194)"), "", false, false},
    {"\nOclgrind: 5000 errors generated - suppressing further errors\n", "", false, false},
};

static void test_oclgrind_logs(void) {
    SourceFile file = {.name = "k.cl"};
    add_text(&file.text, "%s", kernel);
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        Evidence evidence = {.notebook = NEW(Notebook)};
        Result result = {.sources = {&file, 1}};
        Text fault = {0}, facts = {0};
        note_source(evidence.notebook, kernel);
        add_text(&evidence.log, "%s", logs[i].log);
        EXPECT(!read_oclgrinds_log(&result, &facts, &evidence) == logs[i].is_complete);
        if (first_fault(&result))
            show_fault(&fault, first_fault(&result));
        EXPECT(strcmp(text_of(&fault), logs[i].fault) == 0);
        EXPECT(result.finding_count == (size_t)logs[i].has_more + (*logs[i].fault != '\0'));
        evidence.notebook->status = CL_INVALID_WORK_GROUP_SIZE;
        EXPECT(read_oclgrinds_log(&result, &facts, &evidence));
        free(fault.bytes);
        free(facts.bytes);
        free_result(&result);
        free_evidence(&evidence);
    }
    free(file.text.bytes);
}

// The host has put two lines before the file.
static void test_build_log(void) {
    SourceFile file = {.name = "k.cl"};
    Result result = {.sources = {&file, 1}};
    Text built = {0};
    add_text(&file.text, "%s", kernel);
    add_text(&built, "#define A 1\n#define B 2\n%s", kernel);
    explain_build_log(&result, "it", "<kernel>:4:5: error: no such thing\n", built.bytes);
    EXPECT(strcmp(text_of(&result.outcome),
                  "it does not compile: k.cl:2:5: error: no such thing") == 0);
    free_result(&result);
    free(built.bytes);
    free(file.text.bytes);
}

static bool names_cause(Pattern pattern, const char *words) {
    Result result = {0};
    weigh_pattern(&result, &pattern);
    const bool is_there =
        *words ? strstr(text_of(&result.cause), words) != NULL : result.cause.length == 0;
    free_result(&result);
    return is_there;
}

static void test_causes(void) {
    EXPECT(names_cause((Pattern){.all = {6, 26}, .squares = {5, 0}}, "sizes are equal"));
    EXPECT(names_cause((Pattern){.all = {24, 8}, .squares = {5, 0}}, ""));
    EXPECT(names_cause((Pattern){.all = {2, 30}, .has_overrun = true}, "edge guard"));
    EXPECT(names_cause(
        (Pattern){.all = {0, 32}, .overruns_exact_launch = true, .has_overrun = true}, ""));
}

static void test_verdicts(void) {
    Result result = {0};
    EXPECT(verdict_of(&result) == VERDICT_NONE);
    plan_test(&result, "first")->verdict = VERDICT_AC;
    TestOutcome *second = plan_test(&result, "second");
    EXPECT(verdict_of(&result) == VERDICT_NONE);
    second->verdict = VERDICT_AC;
    EXPECT(verdict_of(&result) == VERDICT_AC && share_passed(&result) == 1);
    add_finding(&result, FAULT_READ_RANGE);
    EXPECT(verdict_of(&result) == VERDICT_UB && share_passed(&result) == 2.0 / 3);
    second->verdict = VERDICT_TLE;
    EXPECT(verdict_of(&result) == VERDICT_TLE && share_passed(&result) == 1.0 / 3);
    add_finding(&result, FAULT_GLOBAL_RACE);
    EXPECT(verdict_of(&result) == VERDICT_UB && share_passed(&result) == 0);
    result.has_strayed = true;
    EXPECT(verdict_of(&result) == VERDICT_WA && share_passed(&result) == 0);
    free_result(&result);
}

static void test_times(void) {
    EXPECT(share_of_best(&(Times){
               .own.seconds = 8, .template_kernel.seconds = 4, .clbatch.seconds = 2}) == 0.25);
    EXPECT(share_of_best(&(Times){.own.seconds = 1, .template_kernel.seconds = 2}) == 2);
    Turns turns = {0};
    for (const double *at = (const double[]){4, 3, 2, 2.01, 0};
         wants_another_turn(&turns) && *at > 0; at++)
        add_turn(&turns, *at / 4);
    EXPECT(!wants_another_turn(&turns) && turns.count == 4);
    EXPECT(timing_of(&turns).seconds == 0.5 && timing_of(&turns).spread == 0.5);
}

int main(void) {
    test_oclgrind_logs();
    test_build_log();
    test_causes();
    test_verdicts();
    test_times();
    return failures > 0;
}
