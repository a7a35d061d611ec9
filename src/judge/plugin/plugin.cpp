// The counter: a plugin for Oclgrind that counts what a launch would make a GPU do.
//
// It takes each launch over from Oclgrind, and adds its counts to the file $CLBATCH_COUNTS. If
// $OCLGRIND_QUICK is set, it runs a sample of the work-groups and skips through long loops. That is
// fast at any size, and leaves wrong results. Otherwise it runs everything, until a launch is too
// long. It then takes a sample of that one, and ends the process. $CLBATCH_BLANK says that the
// buffers do not hold their true contents.
#ifndef __cplusplus
EMBED_THIS_FILE(counter_plugin_source)
#else

#include "intrinsics.hpp"
#include "sampling.hpp"

#include <oclgrind/Context.h>
#include <oclgrind/Plugin.h>

namespace {

// For all the launches of the process. Oclgrind takes 4 to 10 million steps a second.
double sampled_steps_left = 9e6, whole_steps_left = 4e6;

// ---- telling ------------------------------------------------------------------------------------

std::string describe_launch(Launch &launch, const std::vector<Stratum> &strata) {
    std::vector<Counts> totals(launch.plan.locations.size());
    double groups = 0, cost = 0, most = 0;
    for (const Stratum &stratum : strata) {
        add_counts(totals, stratum.sums, double(stratum.size) / double(stratum.costs.size()));
        groups += double(stratum.size);
        cost += double(stratum.size) * stratum.mean();
        most = std::max(most, stratum.most());
    }
    for (const auto &[location, targets] : launch.targets)
        totals[location][HOT_TURNS] = targets.hot_share() * totals[location][ATOMIC_TURNS];

    std::ostringstream out;
    out.precision(10);
    out << "launch " << name_of(launch.kernel) << ' ' << groups << ' '
        << volume(launch.invocation->getLocalSize()) << ' ' << launch.local_bytes << ' '
        << launch.plan.carried_words << ' ' << most * groups / cost << ' ' << launch.private_bytes
        << '\n';
    for (size_t location = 0; location < totals.size(); location++) {
        if (totals[location][INSTRUCTIONS] == 0)
            continue;
        out << "location " << launch.plan.locations[location].line << ' '
            << launch.plan.locations[location].array << ' ' << launch.array_bytes[location];
        for (size_t i = 0; i < COUNTER_COUNT; i++)
            if (totals[location][i] != 0)
                out << ' ' << counter_names[i] << '=' << totals[location][i];
        out << " in " << launch.plan.locations[location].file << '\n';
    }
    return out.str();
}

void tell(const std::string &lines) {
    const char *path = getenv("CLBATCH_COUNTS");
    if (FILE *file = fopen(path ? path : "/dev/stdout", "a")) {
        fputs(lines.c_str(), file);
        fclose(file);
    }
}

// ---- Oclgrind's calls ---------------------------------------------------------------------------

class CounterPlugin : public oclgrind::Plugin {
  public:
    using Plugin::Plugin;

    bool isThreadSafe() const override {
        return false;
    }

    void kernelBegin(const oclgrind::KernelInvocation *begun) override {
        invocation = begun;
    }

    // Oclgrind reports accesses only while a work-item of its own is running. So all is done when
    // its first begins, and an error then keeps it from running the launch again.
    void workItemBegin(const oclgrind::WorkItem *item) override {
        if (launch)
            return;
        const Value kernel = LLVMGetBasicBlockParent(Value(item->getCurrentBlock()));
        const std::string lines = count_launch(kernel, is_quick);
        const bool is_too_long = !is_quick && lines.find(TOO_LONG) != std::string::npos;
        tell(is_too_long ? count_launch(kernel, true) : lines);
        if (starts_with(lines, "excuse"))
            _Exit(0); // its results are wrong, so nothing that follows is worth counting
        launch.reset();
        throw oclgrind::FatalError("the counter has run this launch", "", 0);
    }

    void memoryLoad(const oclgrind::Memory *memory, const oclgrind::WorkItem *, size_t address,
                    size_t bytes) override {
        note({memory, READS, address, bytes});
    }

    void memoryStore(const oclgrind::Memory *memory, const oclgrind::WorkItem *, size_t address,
                     size_t bytes, const uint8_t *) override {
        note({memory, WRITES, address, bytes});
    }

    void memoryAtomicLoad(const oclgrind::Memory *memory, const oclgrind::WorkItem *,
                          oclgrind::AtomicOp, size_t address, size_t bytes) override {
        note({memory, CHANGES, address, bytes});
    }

    void memoryAllocated(const oclgrind::Memory *memory, size_t address, size_t, cl_mem_flags,
                         const uint8_t *) override {
        if (is_blank && memory->getAddressSpace() == oclgrind::AddrSpaceGlobal)
            unknown.insert(memory->extractBuffer(address));
    }

  private:
    const oclgrind::KernelInvocation *invocation = nullptr;
    std::optional<Launch> launch;
    std::set<size_t> unknown;
    const bool is_quick = oclgrind::checkEnv("OCLGRIND_QUICK");
    const bool is_blank = oclgrind::checkEnv("CLBATCH_BLANK");

    void note(const Access &access) {
        if (launch)
            launch->accesses.push_back(access);
    }

    // Returns the lines that tell of it.
    std::string count_launch(Value kernel, bool may_skip) try {
        const Size3 groups = invocation->getNumGroups();
        launch.emplace(Launch{invocation, kernel, Plan(kernel), may_skip, is_blank,
                              may_skip ? sampled_steps_left : whole_steps_left, unknown});
        const auto strata = (may_skip ? sample_groups : run_all_groups)(*launch, groups);
        if (may_skip && (launch->has_skipped || volume(groups) > 1))
            unknown.insert(launch->written.begin(), launch->written.end());
        return describe_launch(*launch, strata);
    } catch (const Excuse &excuse) {
        return "excuse " + excuse.why + "\n";
    } catch (const oclgrind::FatalError &) {
        return "excuse Oclgrind cannot run its optimised code\n";
    }
};

std::map<oclgrind::Context *, CounterPlugin> plugins;

} // namespace

// A GPU's compiler inlines all calls and unrolls loops of known length, so that private arrays
// become registers. Oclgrind's is told to do the same, and not to merge lines that look alike.
extern "C" void initializePlugins(oclgrind::Context *context) {
    static bool has_begun;
    if (!std::exchange(has_begun, true)) {
        const char *options[] = {"counter",
                                 "-unroll-threshold=4000",
                                 "-inline-threshold=100000",
                                 "-inlinehint-threshold=100000",
                                 "-sink-common-insts=false",
                                 "-hoist-common-insts=false"};
        LLVMParseCommandLineOptions(std::size(options), options, "");
        add_intrinsics();
    }
    context->registerPlugin(&plugins.try_emplace(context, context).first->second);
}

extern "C" void releasePlugins(oclgrind::Context *context) {
    context->unregisterPlugin(&plugins.at(context));
    plugins.erase(context);
}

#endif
