// Checking the work-groups of a sample as they run: bounds, races, and local memory that was never
// written. A sample skips rounds of loops and may have blank arrays, so a fault counts only where
// the addresses and the path to them are the true ones.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_inspector_source)
#elif !defined(PLUGIN_INSPECTOR_HPP)
#define PLUGIN_INSPECTOR_HPP

#include "handovers.hpp"
#include "skipping.hpp"

// A race has two locations.
struct Fault {
    const char *sign;
    size_t first, second;
};

// What the inspectors of one launch share.
struct Findings {
    Shadow global;
    Handovers handovers;
    bool has_true_values;     // no buffer is blank, or holds a part of an earlier launch's results
    bool has_aliases = false; // two arguments are one buffer
    std::optional<Fault> fault = {}; // the first, after which nothing is checked
    // The first race that a barrier's fence would cure. The check goes on, for one that it would
    // not.
    std::optional<Fault> wrong_fence = {};

    std::optional<Fault> worst() const {
        return fault ? fault : wrong_fence;
    }
};

class Inspector {
  public:
    std::optional<size_t> unwritten_read; // the location of the first, in local memory

    Inspector(const Plan &of, Findings &shared, size_t group)
        : plan(of), findings(shared), number(group + 1) {
    }

    // It is called while Oclgrind makes the access. `item` is empty for an asynchronous copy.
    void check(const Step &step, const Access &access, std::optional<unsigned> item) {
        const bool is_stale = stale.count(step.value),
                   is_local = space(access) == oclgrind::AddrSpaceLocal;
        if (!can_check(step))
            return;
        if (!access.memory->isAddressValid(access.address, access.bytes)) {
            findings.fault = {access.use == READS ? READ_RANGE_SIGN : WRITE_RANGE_SIGN,
                              step.location, step.location};
            return;
        }
        // An optimiser may move a load from a fixed address out of the branch that guards it.
        if (space(access) == oclgrind::AddrSpacePrivate ||
            (!is_local && !step.may_be_stored && !findings.has_aliases) ||
            (access.use == READS && (!item || LLVMIsAConstant(step.pointer) || step.may_be_guess)))
            return;
        if (is_local && access.use != WRITES && !unwritten_read && !has_skipped_stores &&
            !local.was_written(access.address))
            unwritten_read = step.location;
        const Visit visit = visit_of(step, item, is_local, access.use);
        const auto is_settled = [&](const Visit &earlier) {
            if (earlier.group != visit.group || earlier.barriers == visit.barriers)
                return findings.handovers.find(earlier, visit);
            if (!findings.wrong_fence)
                findings.wrong_fence = {is_local ? LOCAL_FENCE_SIGN : GLOBAL_FENCE_SIGN,
                                        earlier.location, step.location};
            return true;
        };
        const bool may_be_same = is_stale || has_skipped ||
                                 (!findings.has_true_values && plan.from_data.count(step.value));
        if (const Visit *rival =
                (is_local ? local : findings.global).add(access, visit, may_be_same, is_settled))
            findings.fault = {is_local ? LOCAL_RACE_SIGN : GLOBAL_RACE_SIGN, rival->location,
                              step.location};
        if (access.use == CHANGES && !is_local && findings.handovers.are_possible())
            findings.handovers.note_atomic(step.value, access.address, visit);
    }

    void pass_order(const Step &step, uint64_t order, unsigned item) {
        findings.handovers.pass_order(order, visit_of(step, item, false, READS));
    }

    void note_stray_write(const Step &step) {
        if (can_check(step))
            findings.fault = {WRITE_RANGE_SIGN, step.location, step.location};
    }

    // The fence for images counts as one for global memory.
    void pass_barrier(uint32_t fences) {
        barriers++;
        epochs[0] += (fences & ~CLK_LOCAL_MEM_FENCE) != 0;
        epochs[1] += (fences & CLK_LOCAL_MEM_FENCE) != 0;
    }

    // Only the loop's counters move on, so all that comes from its other variables is stale now.
    // If that or a skipped store can change the path, nothing more is checked in this group.
    void skip_rounds_of(const Loop &loop, const Course &course) {
        has_skipped = true;
        if (loop.has_barrier)
            pass_barrier(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);
        if (!skipped.insert(&loop).second)
            return;
        for (const Step &step : loop.head->steps)
            if (opcode(step.value) == PHI && !course.is_counter(step.value))
                add_results({step.value}, stale);
        for (const auto &[value, block] : plan.blocks) {
            is_lost |= stale.count(LLVMGetBasicBlockTerminator(value)) > 0;
            for (const Step &step : block.steps) {
                const bool is_skipped = step.stores && loop.blocks.count(value),
                           is_local = is_skipped && step.is_local && !is_atomic(step.value);
                is_lost |= (is_skipped || (step.stores && stale.count(step.value))) &&
                           plan.is_steered_by(step);
                has_skipped_stores |= is_local;
                if (is_local && !loop.has_barrier) // it may have been what initialises an array
                    unwritten_read.reset();
            }
        }
    }

  private:
    const Plan &plan;
    Findings &findings;
    uint32_t number;
    Shadow local;
    uint32_t epochs[2] = {}; // the first is for global memory
    uint32_t barriers = 0, copies = 0;
    Values stale;
    std::set<const Loop *> skipped;
    bool has_skipped = false, has_skipped_stores = false, is_lost = false;

    Visit visit_of(const Step &step, std::optional<unsigned> item, bool is_local, Use use) {
        const uint32_t epoch = item ? epochs[is_local] : UINT32_MAX - copies++;
        return {number, item.value_or(0),         epoch, barriers, uint32_t(step.location),
                use,    findings.handovers.tick()};
    }

    bool can_check(const Step &step) const {
        return !is_lost && !findings.fault &&
               !(stale.count(step.value) && (!step.address || stale.count(step.address)));
    }

    static unsigned space(const Access &access) {
        return access.memory->getAddressSpace();
    }
};

#endif
