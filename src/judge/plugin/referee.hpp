// Oclgrind's own search for races knows nothing of handovers. So where a program has orders, the
// referee searches global memory too, and its facts say which of Oclgrind's messages stand.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_referee_source)
#elif !defined(PLUGIN_REFEREE_HPP)
#define PLUGIN_REFEREE_HPP

#include "handovers.hpp"
#include "log.hpp"

class Referee : public oclgrind::Plugin {
  public:
    Referee(const oclgrind::Context *context, Log &shared) : Plugin(context), messages(shared) {
    }

    bool isThreadSafe() const override {
        return false;
    }

    void kernelBegin(const oclgrind::KernelInvocation *) override {
        launch.reset();
    }

    void workGroupBegin(const oclgrind::WorkGroup *) override {
        group++;
    }

    void workItemBegin(const oclgrind::WorkItem *item) override {
        if (!launch)
            launch.emplace(Launch{name_of(kernel_of(*item)), Handovers(kernel_of(*item))});
    }

    void workGroupBarrier(const oclgrind::WorkGroup *, uint32_t flags) override {
        epoch += (flags & ~CLK_LOCAL_MEM_FENCE) != 0;
    }

    void memoryLoad(const oclgrind::Memory *memory, const oclgrind::WorkItem *item, size_t address,
                    size_t bytes) override {
        check({memory, READS, address, bytes, nullptr}, *item);
    }

    void memoryStore(const oclgrind::Memory *memory, const oclgrind::WorkItem *item, size_t address,
                     size_t bytes, const uint8_t *data) override {
        check({memory, WRITES, address, bytes, data}, *item);
    }

    void memoryAtomicLoad(const oclgrind::Memory *memory, const oclgrind::WorkItem *item,
                          oclgrind::AtomicOp, size_t address, size_t bytes) override {
        check({memory, CHANGES, address, bytes, nullptr}, *item);
    }

    void instructionExecuted(const oclgrind::WorkItem *item, const llvm::Instruction *instruction,
                             const oclgrind::TypedValue &) override {
        const auto value = reinterpret_cast<Value>(instruction);
        if (launch->handovers.is_order(value))
            launch->handovers.pass_order(item->getOperand(operand(value, 0)).getUInt(),
                                         visit_of(*item, READS));
    }

  private:
    struct Launch {
        std::string kernel;
        Handovers handovers;
        Shadow global = {};
        // No more handovers are sought for these accesses, since a search that fails is slow.
        Values raced = {};
    };
    Log &messages;
    std::optional<Launch> launch;
    uint32_t group = 0, epoch = 0;

    Visit visit_of(const oclgrind::WorkItem &item, Use use) {
        const oclgrind::Size3 at = item.getLocalID(), size = item.getWorkGroup()->getGroupSize();
        const auto number = uint32_t(at.x + size.x * (at.y + size.y * at.z));
        return {group, number, epoch, 0, 0, use, launch->handovers.tick()};
    }

    void check(const Access &access, const oclgrind::WorkItem &item) {
        if (!launch->handovers.are_possible() ||
            access.memory->getAddressSpace() != oclgrind::AddrSpaceGlobal ||
            !access.memory->isAddressValid(access.address, access.bytes))
            return;
        const auto instruction = Value(item.getCurrentInstruction());
        const Visit visit = visit_of(item, access.use);
        const auto is_handed_over = [&](const Visit &earlier) {
            if (launch->raced.count(instruction) || !launch->handovers.find(earlier, visit))
                return false;
            messages.tell_fact(FACT_HANDOVER + launch->kernel);
            return true;
        };
        if (launch->global.add(access, visit, false, is_handed_over) &&
            launch->raced.insert(instruction).second)
            messages.tell_fact(FACT_RACE + position_of(instruction));
        if (access.use == CHANGES)
            launch->handovers.note_atomic(instruction, access.address, visit);
    }
};

#endif
