// The judge's plugin for Oclgrind. With $CLBATCH_COUNTS set it is the counter, and otherwise the
// witness of witness.hpp.
//
// The counter takes each launch over from Oclgrind, checks it, counts what it would make a GPU do,
// and adds that to the file $CLBATCH_COUNTS. If $OCLGRIND_QUICK is set, it runs a sample of the
// work-groups and skips through long loops. That is fast at any size, and leaves wrong results.
// Otherwise it runs everything, until a launch is too long. It then takes a sample of that one, and
// ends the process. $CLBATCH_BLANK says that the buffers do not hold their true contents.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_plugin_source)
#else

#include "intrinsics.hpp"
#include "sampling.hpp"
#include "witness.hpp"

namespace {

// For all the launches of the process. Oclgrind takes 4 to 10 million steps a second.
double sampled_steps_left = 9e6, whole_steps_left = 4e6;

// ---- telling ------------------------------------------------------------------------------------

std::string describe_buffers(const Launch &launch, const Arguments &arguments,
                             const std::vector<Counts> &totals) {
    std::ostringstream out;
    for (const auto &[buffer, argument] : arguments) {
        double read = 0, written = 0;
        for (const auto &[location, its_buffer] : launch.buffers) {
            read += its_buffer == buffer ? totals[location][LOADED_BYTES] : 0;
            written += its_buffer == buffer ? totals[location][STORED_BYTES] : 0;
        }
        if (launch.steered.count(buffer))
            read = written = INFINITY;
        out << "buffer " << argument << ' ' << read << ' ' << written << '\n';
    }
    return out.str();
}

std::string describe_launch(Launch &launch, const Arguments &arguments,
                            const std::vector<Stratum> &strata) {
    std::vector<Counts> totals(launch.plan.locations.size());
    double groups = 0, cost = 0, most = 0;
    for (const Stratum &stratum : strata) {
        add_counts(totals, stratum.sums, stratum.weight() / double(stratum.costs.size()));
        groups += stratum.weight();
        cost += stratum.weight() * stratum.mean();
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
    return out.str() + describe_buffers(launch, arguments, totals);
}

// It has the form of Oclgrind's own messages.
std::string describe_fault(const Plan &plan, const Fault &fault) {
    std::string message = std::string(SAMPLE_SIGN) + fault.sign;
    for (const size_t nth : std::set{fault.first, fault.second})
        message += "\n\tAt line " + std::to_string(plan.locations[nth].line) + " of " +
                   plan.locations[nth].file + ":\n\t";
    return message + '\n';
}

void tell(const std::string &lines) {
    if (FILE *file = fopen(getenv("CLBATCH_COUNTS"), "a")) {
        fputs(lines.c_str(), file);
        fclose(file);
    }
}

// ---- Oclgrind's calls ---------------------------------------------------------------------------

class CountingPlugin : public oclgrind::Plugin {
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
        const Value kernel = kernel_of(*item);
        arguments = find_arguments(*m_context, *item);
        const std::string lines = count_launch(kernel, is_quick);
        const bool is_too_long = !is_quick && lines.find(TOO_LONG) != std::string::npos;
        tell(is_too_long ? count_launch(kernel, true) : lines);
        if (const auto fault = launch ? launch->findings.worst() : std::nullopt)
            m_context->notifyMessage(oclgrind::INFO, describe_fault(launch->plan, *fault).c_str());
        if (starts_with(lines, "excuse") &&
            (!is_quick || lines.find("\nchecked") == std::string::npos))
            _Exit(0); // its results are wrong, so nothing that follows is worth counting
        launch.reset();
        throw oclgrind::FatalError("the counter has run this launch", "", 0);
    }

    void memoryLoad(const oclgrind::Memory *memory, const oclgrind::WorkItem *, size_t address,
                    size_t bytes) override {
        note({memory, READS, address, bytes, nullptr});
    }

    void memoryStore(const oclgrind::Memory *memory, const oclgrind::WorkItem *, size_t address,
                     size_t bytes, const uint8_t *data) override {
        note({memory, WRITES, address, bytes, data});
    }

    void memoryAtomicLoad(const oclgrind::Memory *memory, const oclgrind::WorkItem *,
                          oclgrind::AtomicOp, size_t address, size_t bytes) override {
        note({memory, CHANGES, address, bytes, nullptr});
    }

    void memoryAllocated(const oclgrind::Memory *memory, size_t address, size_t, cl_mem_flags,
                         const uint8_t *) override {
        if (is_blank && memory->getAddressSpace() == oclgrind::AddrSpaceGlobal)
            unknown.insert(memory->extractBuffer(address));
        if (launch && memory->getAddressSpace() == oclgrind::AddrSpaceLocal)
            fill_buffer(*memory, address, launch->local_garbage);
    }

  private:
    const oclgrind::KernelInvocation *invocation = nullptr;
    std::optional<Launch> launch;
    Arguments arguments;
    std::set<size_t> unknown;
    const bool is_quick = oclgrind::checkEnv("OCLGRIND_QUICK");
    const bool is_blank = oclgrind::checkEnv("CLBATCH_BLANK");

    void note(const Access &access) {
        if (launch && launch->running)
            launch->running->note(access);
    }

    // What a sample leaves in the buffers that its kernel may store to is not the launch's result.
    void forget_results() {
        for (const auto &[buffer, argument] : arguments)
            if (launch->written.count(buffer) ||
                launch->plan.stored.count(LLVMGetParam(launch->kernel, argument)))
                unknown.insert(buffer);
    }

    // Returns the lines that tell of it.
    std::string take_sample(Size3 groups) {
        std::string lines;
        try {
            lines = describe_launch(*launch, arguments, sample_groups(*launch, groups));
        } catch (const Excuse &excuse) {
            if (excuse.why == NEEDS_DATA)
                throw;
            lines = "excuse " + excuse.why + "\n";
        }
        sampled_steps_left = std::clamp(launch->steps_left, SAMPLING_STEPS / 4, sampled_steps_left);
        check_more_groups(*launch, groups);
        if (launch->has_skipped || volume(groups) > 1 || !unknown.empty() ||
            starts_with(lines, "excuse"))
            forget_results();
        return lines + "checked\n";
    }

    std::string count_launch(Value kernel, bool may_skip) try {
        const Size3 groups = invocation->getNumGroups();
        launch.emplace(Launch{invocation, kernel, Plan(kernel), may_skip, is_blank,
                              may_skip ? sampled_steps_left : whole_steps_left, unknown});
        for (const auto &[buffer, argument] : arguments)
            launch->findings.has_aliases |= arguments.count(buffer) > 1;
        if (may_skip)
            return take_sample(groups);
        std::string lines = describe_launch(*launch, arguments, run_all_groups(*launch, groups));
        whole_steps_left = launch->steps_left;
        return lines;
    } catch (const Excuse &excuse) {
        return "excuse " + excuse.why + "\n";
    } catch (const oclgrind::FatalError &) {
        return "excuse " CANNOT_RUN "\n";
    }
};

std::map<oclgrind::Context *, std::unique_ptr<oclgrind::Plugin>> plugins;

} // namespace

// A GPU's compiler inlines all calls and unrolls loops of known length, so that private arrays
// become registers. For the counter, Oclgrind's is told to do the same, and not to merge lines that
// look alike.
extern "C" void initializePlugins(oclgrind::Context *context) {
    static bool has_begun;
    const bool counts = getenv("CLBATCH_COUNTS") != nullptr;
    if (counts && !std::exchange(has_begun, true)) {
        const char *options[] = {"counter",
                                 "-unroll-threshold=4000",
                                 "-inline-threshold=100000",
                                 "-inlinehint-threshold=100000",
                                 "-sink-common-insts=false",
                                 "-hoist-common-insts=false"};
        LLVMParseCommandLineOptions(std::size(options), options, "");
        add_intrinsics();
    }
    if (counts)
        plugins[context] = std::make_unique<CountingPlugin>(context);
    else
        plugins[context] = std::make_unique<Witness>(context);
    context->registerPlugin(plugins[context].get());
}

extern "C" void releasePlugins(oclgrind::Context *context) {
    context->unregisterPlugin(plugins.at(context).get());
    plugins.erase(context);
}

#endif
