// The witness watches Oclgrind's own runs. It adds to the log the faults that Oclgrind does not
// know, and facts about what ran, which counters.h lists. It also makes Oclgrind more like a GPU:
// local memory starts as garbage, and a conversion to an integer saturates.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_witness_source)
#elif !defined(PLUGIN_WITNESS_HPP)
#define PLUGIN_WITNESS_HPP

#include "images.hpp"
#include "referee.hpp"

// By the number of each of the kernel's buffers, the arguments that point into it.
using Arguments = std::multimap<size_t, unsigned>;

inline Arguments find_arguments(const oclgrind::Context &context, const oclgrind::WorkItem &item) {
    Arguments arguments;
    for (unsigned nth = 0; nth < LLVMCountParams(kernel_of(item)); nth++) {
        const Value argument = LLVMGetParam(kernel_of(item), nth);
        if (is_buffer(argument))
            arguments.emplace(
                context.getGlobalMemory()->extractBuffer(item.getOperand(argument).getPointer()),
                nth);
    }
    return arguments;
}

inline void fill_buffer(const oclgrind::Memory &memory, size_t address, int byte) {
    memset(memory.getBuffer(address)->data, byte, memory.getBuffer(address)->size);
}

class Witness : public oclgrind::Plugin {
  public:
    explicit Witness(oclgrind::Context *its_context) : Plugin(its_context), context(its_context) {
    }

    ~Witness() override {
        if (referee)
            context->unregisterPlugin(&*referee);
    }

    bool isThreadSafe() const override {
        return false;
    }

    void kernelBegin(const oclgrind::KernelInvocation *) override {
        kernel_name.clear();
        image_uses.clear();
        calls.clear();
        loads = {};
    }

    void workItemBegin(const oclgrind::WorkItem *item) override {
        if (!kernel_name.empty())
            return;
        kernel_name = name_of(kernel_of(*item));
        unwritten = find_arguments(*m_context, *item);
        // Each plugin slows every instruction down, so this one is added only when it is needed.
        if (!referee && Handovers(kernel_of(*item)).are_possible()) {
            context->registerPlugin(&referee.emplace(context, messages));
            referee->workGroupBegin(item->getWorkGroup());
            referee->workItemBegin(item);
        }
    }

    void memoryAllocated(const oclgrind::Memory *memory, size_t address, size_t, cl_mem_flags,
                         const uint8_t *) override {
        if (memory->getAddressSpace() == oclgrind::AddrSpaceLocal && has_garbage) {
            fill_buffer(*memory, address, 0xFF);
            messages.tell_fact(FACT_LOCAL_MEMORY);
        }
    }

    void workGroupBarrier(const oclgrind::WorkGroup *, uint32_t flags) override {
        if (!(flags & CLK_LOCAL_MEM_FENCE))
            messages.tell_fact(FACT_NO_LOCAL_FENCE);
        if (!(flags & CLK_GLOBAL_MEM_FENCE))
            messages.tell_fact(FACT_NO_GLOBAL_FENCE);
    }

    void memoryLoad(const oclgrind::Memory *memory, const oclgrind::WorkItem *item, size_t address,
                    size_t) override {
        if (memory->getAddressSpace() != oclgrind::AddrSpacePrivate)
            loads[load_count++ % loads.size()] = {memory, item, address,
                                                  Value(item->getCurrentInstruction())};
    }

    void memoryStore(const oclgrind::Memory *memory, const oclgrind::WorkItem *, size_t address,
                     size_t, const uint8_t *) override {
        note_write(*memory, address);
    }

    void memoryStore(const oclgrind::Memory *memory, const oclgrind::WorkGroup *, size_t address,
                     size_t, const uint8_t *) override {
        note_write(*memory, address);
    }

    void memoryAtomicStore(const oclgrind::Memory *memory, const oclgrind::WorkItem *item,
                           oclgrind::AtomicOp operation, size_t address, size_t) override {
        note_write(*memory, address);
        if (operation == oclgrind::AtomicXchg)
            messages.tell_fact(FACT_EXCHANGE);
        for (const Load &load : loads)
            if (operation == oclgrind::AtomicCmpXchg && load.memory == memory &&
                load.item == item && load.address == address)
                messages.tell_fact(FACT_FIRST_GUESS + position_of(load.instruction));
    }

    void instructionExecuted(const oclgrind::WorkItem *item, const llvm::Instruction *instruction,
                             const oclgrind::TypedValue &result) override {
        const auto value = reinterpret_cast<Value>(instruction);
        const Opcode code = opcode(value);
        if (code == TO_UNSIGNED || code == TO_SIGNED)
            saturate(item->getOperand(operand(value, 0)), result, code == TO_SIGNED);
        if (code != CALL)
            return;
        auto [known, is_new] = calls.try_emplace(value);
        const std::string &name = is_new ? known->second = name_if_watched(value) : known->second;
        if (starts_with(name, "convert_"))
            saturate(item->getOperand(operand(value, 0)), result, !starts_with(name, "convert_u"));
        else if (is_misleading(name))
            messages.tell_fact(FACT_MISLEADING);
        else if (!name.empty())
            check_image(*item, value, name);
    }

  private:
    const bool has_garbage = !oclgrind::checkEnv(NO_LOCAL_GARBAGE);
    const bool saturates = !oclgrind::checkEnv(NO_SATURATION);
    oclgrind::Context *context;
    Log messages{context};
    std::optional<Referee> referee;
    std::string kernel_name;
    Arguments unwritten;
    std::map<size_t, std::string> image_uses; // how each was first used in this launch
    std::map<Value, std::string> calls;       // as name_if_watched has them

    // The latest few, since a loop of compare-and-swaps may load other things after its guess.
    struct Load {
        const oclgrind::Memory *memory;
        const oclgrind::WorkItem *item;
        size_t address;
        Value instruction;
    };
    std::array<Load, 16> loads = {};
    size_t load_count = 0;

    void note_write(const oclgrind::Memory &memory, size_t address) {
        if (memory.getAddressSpace() != oclgrind::AddrSpaceGlobal)
            return;
        const auto [first, end] = unwritten.equal_range(memory.extractBuffer(address));
        for (auto argument = first; argument != end; ++argument)
            messages.tell_fact(FACT_WROTE + kernel_name + ' ' + std::to_string(argument->second));
        unwritten.erase(first, end);
    }

    // Oclgrind marks only the first component of these functions' results as set, and it marks the
    // wrong entries for a strided copy.
    static bool is_misleading(const std::string &name) {
        return is_among(name,
                        " sincos fract modf frexp lgamma_r remquo async_work_group_strided_copy ");
    }

    // The name of such a function, of one for images, or of a conversion from a real to an integer
    // that does not saturate; or else "".
    static std::string name_if_watched(Value call) {
        const std::string name = builtin_of(call);
        const bool converts = starts_with(name, "convert_") && is_real(operand(call, 0)) &&
                              !is_real(call) && name.find("_sat") == std::string::npos;
        return converts || is_image_access(call) || is_misleading(name) ? name : "";
    }

    // An H100 gives 0 for a negative number that becomes unsigned, and the nearest value for one
    // that is too large for 32 or 64 bits. A CPU wraps around. Other cases are left as they are.
    void saturate(const oclgrind::TypedValue &from, oclgrind::TypedValue to, bool is_signed) {
        const uint64_t most = UINT64_MAX >> (64 - 8 * to.size + is_signed);
        for (unsigned i = 0; i < to.num && saturates; i++) {
            const bool is_negative = !is_signed && from.getFloat(i) <= -1;
            if (!is_negative && !(to.size >= 4 && from.getFloat(i) >= double(most) + 1))
                continue;
            to.setUInt(is_negative ? 0 : most, i);
            messages.tell_fault(CONVERSION_SIGN);
        }
    }

    static bool suits_channels(const std::string &function, cl_channel_type type) {
        const bool is_signed = type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32,
                   is_unsigned = type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32;
        const std::string ending = function.substr(function.find("image") + 5);
        return ending == "ui"  ? is_unsigned
               : ending == "i" ? is_signed
                               : !is_signed && !is_unsigned;
    }

    // The rules are those of the OpenCL C specification, under "Image Read and Write Functions".
    void check_image(const oclgrind::WorkItem &item, Value call, const std::string &name) {
        const oclgrind::Image &image = image_of(item, call);
        const std::string mangled = name_of(LLVMGetCalledValue(call)), use = name.substr(0, 4);
        if (mangled.find("_rw") == std::string::npos &&
            image_uses.try_emplace(image.address, use).first->second != use)
            messages.tell_fault(IMAGE_IN_PLACE_SIGN);
        if (!suits_channels(name, image.format.image_channel_data_type))
            messages.tell_fault(IMAGE_TYPE_SIGN);
        if (writes_outside_image(item, call))
            messages.tell_fault(WRITE_RANGE_SIGN);
        if (mangled.find("sampler") == std::string::npos)
            return;
        const uint64_t sampler = sampler_of(item, operand(call, 1));
        const uint64_t edges = sampler & CLK_ADDRESS_MASK;
        const bool is_normalised = sampler & CLK_NORMALIZED_COORDS_TRUE,
                   is_linear = sampler & CLK_FILTER_LINEAR,
                   repeats = edges == CLK_ADDRESS_REPEAT || edges == CLK_ADDRESS_MIRRORED_REPEAT;
        if ((is_linear && !is_real(call)) || (repeats && !is_normalised) ||
            (!is_real(operand(call, 2)) && (is_linear || is_normalised)))
            messages.tell_fault(SAMPLER_SIGN);
    }

    // Oclgrind keeps a sampler as the address of a constant.
    static uint64_t sampler_of(const oclgrind::WorkItem &item, Value sampler) {
        return LLVMConstIntGetSExtValue(*reinterpret_cast<Value *>(item.getOperand(sampler).data));
    }
};

#endif
