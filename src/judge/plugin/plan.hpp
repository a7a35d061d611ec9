// What is known about a kernel before it runs: its blocks in order, its loops, and its locations.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_plan_source)
#elif !defined(PLUGIN_PLAN_HPP)
#define PLUGIN_PLAN_HPP

#include "prices.hpp"

// NVIDIA's compiler unrolls a loop without branches four times, and its assembler unrolls a short
// one four times again. That bound was fitted, and so was the rule that a loop is not short if each
// lane works out an address of its own in global memory.
constexpr double UNROLLING = 4, SHORT_LOOP_INSTRUCTIONS = 10;

struct Location {
    std::string file;
    unsigned line, column; // only an access has a column, so that spacing changes no count
    std::string array;     // or "-"
};

struct Step {
    Value value;
    Value pointer, address, callee; // each may be NULL
    Price price;
    size_t location;
    double chained;   // what it adds to its block's longest chain of results
    bool is_indirect; // its address comes from a load in the same block
    bool is_combined; // it is an atomic whose lanes all have one address
    bool is_swap;     // it is a compare-and-swap in a loop
    bool is_copy;     // it starts an asynchronous copy, which a GPU makes at once
    bool is_wait;     // it waits for such copies
    bool is_image;
    bool is_register;      // it is at a fixed place in private memory
    bool stores, is_local; // the latter is true of an asynchronous copy too
    bool may_be_stored;    // the kernel has a store to its array
    bool may_be_guess;     // the kernel has a compare-and-swap there
    bool is_pick;          // it is one of the plan's picks
    bool is_simple_power, is_other_power, is_widening;
    size_t piece_bytes;  // the most that a lane moves in one request
    size_t vector_bytes; // if it takes one component of a vector, the piece that holds it; or 0
    bool has_sibling;    // its block does the same to another component
};

struct Loop;
using Lanes = std::vector<unsigned>; // work-items, by their number in the group

struct Block {
    Value value;
    std::vector<Step> steps;
    std::vector<Block *> from, to;
    Loop *loop = nullptr;  // the innermost that holds it
    Lanes waiting, latest; // those that are to run it, and those that ran it last
    size_t latest_time = 0;

    bool leads_to(const Block *other) const {
        return std::find(to.begin(), to.end(), other) != to.end();
    }

    double unrolling = 1; // how many rounds of its loop a GPU runs as one

    // Whether it is in a loop whose only branch is its test. Oclgrind's compiler leaves that test
    // in a block of its own if it calls a built-in function, as `k < min(16, left)` does.
    bool is_in_plain_loop() const {
        return std::any_of(to.begin(), to.end(), [&](const Block *next) {
            return next == this ||
                   (next->leads_to(this) && (to.size() == 1 || next->to.size() == 1));
        });
    }
};

struct Loop {
    Block *head;
    Loop *outer;
    Values blocks;
    bool has_barrier = false;

    bool holds(Value value) const {
        return opcode(value) != NO_INSTRUCTION && blocks.count(LLVMGetInstructionParent(value));
    }
};

class Plan {
  public:
    std::vector<Location> locations;
    std::map<Value, Block> blocks;
    // Each function's blocks. A block comes after all that lead to it, but for a loop's way back.
    std::map<Value, std::vector<Block *>> functions;
    Values steering;          // what addresses and branches depend on
    Values from_data;         // what depends on the contents of global memory
    Values ending;            // what the ends of loops depend on
    Values stored;            // the arrays that it has a store to
    std::vector<Value> picks; // the comparisons that may single out a work-item by its number
    size_t carried_words = 0; // the most that a nest of loops keeps in registers

    explicit Plan(Value kernel) {
        add_function(kernel);
        find_steering();
        follow_data();
        find_stores();
        find_picks();
    }

    // Whether an address or a branch depends on what the step reads. Oclgrind makes an asynchronous
    // copy when it is waited for.
    bool is_steered_by(const Step &step) const {
        if (step.is_wait)
            return has_steering_copy;
        return steering.count(step.value) &&
               (LLVMGetFirstUse(step.value) || !is_atomic(step.value));
    }

  private:
    std::list<Loop> loops;
    bool has_steering_copy = false;
    Values varying;                       // from lane to lane
    std::multimap<Value, Value> accesses; // each with every array that it may be to

    void add_function(Value function) {
        std::vector<Block *> &order = functions[function];
        visit(LLVMGetFirstBasicBlock(function), order);
        std::reverse(order.begin(), order.end());
        for (auto head = order.begin(); head != order.end(); ++head)
            find_loop(*head, std::vector<Block *>(head, order.end()));
        for (Block *block : order)
            for (Value at = LLVMGetFirstInstruction(block->value); at;
                 at = LLVMGetNextInstruction(at))
                if (is_among(builtin_of(at), " get_local_id get_global_id ") || is_atomic(at))
                    add_results({at}, varying);
        for (Block *block : order) {
            block->unrolling =
                block->loop && block->is_in_plain_loop() ? unrolling_of(*block->loop) : 1;
            add_steps(*block);
        }
    }

    double unrolling_of(const Loop &loop) const {
        double instructions = 0;
        for (const Value block : loop.blocks)
            for (Value at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
                if (has_branches(at))
                    return 1;
                instructions += price_of(at).count * std::max(length_of(price_of(at)), 1.0);
                if (varying.count(address_of(at)) &&
                    space_of(pointer_of(at)) == oclgrind::AddrSpaceGlobal)
                    instructions += SHORT_LOOP_INSTRUCTIONS;
            }
        return instructions <= SHORT_LOOP_INSTRUCTIONS ? UNROLLING * UNROLLING : UNROLLING;
    }

    void visit(Value value, std::vector<Block *> &order) {
        Block &block = blocks[value];
        block.value = value;
        const Value end = LLVMGetBasicBlockTerminator(value);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
            const Value next = LLVMGetSuccessor(end, i);
            if (!blocks.count(next))
                visit(next, order);
            block.to.push_back(&blocks[next]);
            blocks[next].from.push_back(&block);
        }
        order.push_back(&block);
    }

    // A loop is all that leads back to its head from later on.
    void find_loop(Block *head, const std::vector<Block *> &later) {
        const auto is_later = [&](Block *block) {
            return std::find(later.begin(), later.end(), block) != later.end();
        };
        std::vector<Block *> wanted;
        std::copy_if(head->from.begin(), head->from.end(), std::back_inserter(wanted), is_later);
        if (wanted.empty())
            return;
        Loop &loop = loops.emplace_back(Loop{head, head->loop, {head->value}});
        head->loop = &loop;
        for (size_t i = 0; i < wanted.size(); i++) {
            Block *block = wanted[i];
            if (!is_later(block))
                throw Excuse{"a jump leads into the middle of a loop"};
            if (loop.blocks.insert(block->value).second)
                wanted.insert(wanted.end(), block->from.begin(), block->from.end());
            block->loop = &loop;
        }
        size_t words = 0;
        for (const Loop *nest = &loop; nest; nest = nest->outer)
            words = std::max(words, words_kept_by(*nest));
        carried_words = std::max(carried_words, words);
    }

    static size_t words_kept_by(const Loop &loop) {
        size_t words = 0;
        for (Value at = LLVMGetFirstInstruction(loop.head->value); opcode(at) == PHI;
             at = LLVMGetNextInstruction(at)) {
            const auto [bytes, elements] = oclgrind::getValueSize(at);
            words += (bytes * elements + WORD_BYTES - 1) / WORD_BYTES;
        }
        return words;
    }

    void add_steps(Block &block) {
        std::map<Value, double> depths;
        Values loaded;
        double deepest = 0;
        for (Value at = LLVMGetFirstInstruction(block.value); at; at = LLVMGetNextInstruction(at)) {
            Step step = describe(at, block);
            for (const Value each : opcode(at) == PHI ? std::vector<Value>() : operands(at)) {
                depths[at] = std::max(depths[at], depths[each] + length_of(step.price));
                if (loaded.count(each))
                    loaded.insert(at);
            }
            if (has_branches(at)) // nothing overlaps with it
                depths[at] = deepest + length_of(step.price);
            // The rounds of an unrolled loop overlap.
            step.chained =
                std::max(depths[at] - deepest, 0.0) * (block.unrolling > 1 ? 2 / UNROLLING : 1);
            deepest = std::max(deepest, depths[at]);
            step.is_indirect = loaded.count(step.address);
            if (step.pointer) {
                loaded.insert(at);
                for (const Value array : arrays_touched_by(at))
                    accesses.emplace(at, array);
            }
            block.steps.push_back(step);
            if (step.callee && !functions.count(step.callee))
                add_function(step.callee);
        }
        find_siblings(block);
    }

    // Oclgrind's compiler takes `y[i] = (float4)(a, b, c, d)` apart, and often a vector's load too.
    // A GPU's makes one request of the components.
    static void find_siblings(Block &block) {
        std::map<std::pair<bool, std::vector<Value>>, Step *> firsts;
        for (Step &step : block.steps) {
            if (step.vector_bytes == 0)
                continue;
            std::vector<Value> vector = operands(step.pointer);
            vector.pop_back();
            Step &first = *firsts.try_emplace({step.stores, vector}, &step).first->second;
            if (operands(first.pointer).back() != operands(step.pointer).back())
                first.has_sibling = step.has_sibling = true;
        }
    }

    static bool has_only_fixed_indices(Value pointer) {
        for (Handle use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
            const Value user = LLVMGetUser(use);
            if (opcode(user) != ADDRESS && !is_cast(user))
                continue;
            for (int i = 1; i < LLVMGetNumOperands(user); i++)
                if (!LLVMIsAConstant(operand(user, i)))
                    return false;
            if (!has_only_fixed_indices(user))
                return false;
        }
        return true;
    }

    // Oclgrind's compiler leaves an array in memory once it is passed to vstore4, say. A GPU's does
    // so only if an index is not known, and then all its accesses go there.
    static bool is_fixed_private(Value access, Value pointer) {
        while (opcode(pointer) == ADDRESS || is_cast(pointer))
            pointer = operand(pointer, 0);
        return !starts_with(builtin_of(access), "llvm.memcpy") && opcode(pointer) == ALLOCA &&
               has_only_fixed_indices(pointer);
    }

    Step describe(Value value, const Block &block) {
        const std::string name = builtin_of(value);
        Step step = {};
        step.value = value;
        step.pointer = pointer_of(value);
        step.address = address_of(value);
        step.is_image = is_image_access(value);
        step.callee = opcode(value) == CALL && name.empty() ? LLVMGetCalledValue(value) : nullptr;
        step.location = location_of(value, step.pointer);
        step.is_swap = block.loop && name.find("cmpxchg") != std::string::npos;
        step.is_combined = is_atomic(value) && !varying.count(step.pointer) &&
                           name.find("xchg") == std::string::npos;
        step.piece_bytes = piece_bytes_of(value);
        step.vector_bytes = std::min(vector_bytes_around(value), step.piece_bytes);
        step.is_simple_power = is_simple_power(value);
        step.is_other_power = is_constant_power(value) && !step.is_simple_power;
        step.stores = step.pointer && writes(value);
        step.is_local = step.pointer && (space_of(step.pointer) == oclgrind::AddrSpaceLocal ||
                                         is_async_copy(value));
        for (Loop *loop = block.loop; loop; loop = loop->outer)
            loop->has_barrier |=
                name.find("barrier") != std::string::npos || name == "wait_group_events";
        step.is_widening = is_widened_for_constant(value);
        step.is_copy = is_async_copy(value);
        step.is_wait = name == "wait_group_events";
        step.is_register = step.pointer && is_fixed_private(value, step.pointer);
        step.price = step.is_register ? FREE : price_of(value);
        if (step.price.unit == INTEGERS && !varying.count(value) && opcode(value) != CALL)
            step.price.unit = INSTRUCTIONS; // it is done once for the whole warp
        if (block.loop && starts_with(name, "get_"))
            step.price = FREE;
        const Value end = LLVMGetBasicBlockTerminator(block.value);
        if (value == end || only_user(value) == end)
            step.price.count /= std::min(block.unrolling, UNROLLING);
        return step;
    }

    // The line is the innermost in the text that was built, so `encrypt` counts for its caller.
    size_t location_of(Value value, Value pointer) {
        Location location = latest_location;
        for (Handle at = LLVMInstructionGetDebugLoc(value); at;
             at = LLVMDILocationGetInlinedAt(at)) {
            unsigned length;
            const char *file =
                LLVMDIFileGetFilename(LLVMDIScopeGetFile(LLVMDILocationGetScope(at)), &length);
            if (LLVMDILocationGetLine(at) == 0)
                continue;
            location = {std::string(file, length), LLVMDILocationGetLine(at),
                        LLVMDILocationGetColumn(at), ""};
            if (location.file == "input.cl")
                break;
        }
        location.array = pointer ? array_name(pointer) : "-";
        latest_location = location;
        location.column = pointer ? location.column : 0;
        for (size_t i = locations.size(); i-- > 0;)
            if (locations[i].line == location.line && locations[i].column == location.column &&
                locations[i].array == location.array && locations[i].file == location.file)
                return i;
        locations.push_back(location);
        return locations.size() - 1;
    }
    Location latest_location = {"input.cl", 0, 0,
                                "-"}; // it stands in where the compiler has lost the line

    // A local array is called "kernel.name", and a private one "name" or "name.i".
    static std::string array_name(Value pointer) {
        const Value array = array_of(pointer);
        const std::string name = name_of(array);
        if (name.empty() || (opcode(array) != NO_INSTRUCTION && opcode(array) != ALLOCA))
            return "-";
        const size_t start = LLVMIsAConstant(array) ? name.find('.') + 1 : 0;
        return name.substr(start, name.find('.', start) - start);
    }

    void find_steering() {
        for (const auto &[value, block] : blocks) {
            const Value end = LLVMGetBasicBlockTerminator(value);
            add_sources({end}, steering);
            for (const Block *next : block.to)
                if (block.loop && !block.loop->blocks.count(next->value))
                    add_sources({end}, ending);
            for (const Step &step : block.steps)
                if (step.pointer || step.callee)
                    add_sources({step.callee ? step.value : step.address}, steering);
        }
        spread_through_arrays(steering, add_sources, LOAD, STORE);
        has_steering_copy = std::any_of(steering.begin(), steering.end(), is_async_copy);
    }

    void find_stores() {
        Values swapped;
        for (const auto &[access, array] : accesses) {
            const bool is_copy =
                is_async_copy(access) || starts_with(builtin_of(access), "llvm.memcpy");
            if (is_copy ? space_of(array) == space_of(pointer_of(access)) : writes(access))
                stored.insert(array);
            if (builtin_of(access).find("cmpxchg") != std::string::npos)
                swapped.insert(array);
        }
        for (auto &[value, block] : blocks)
            for (Step &step : block.steps)
                for (const Value array : step.pointer ? arrays_touched_by(step.value) : Values()) {
                    step.may_be_stored |= stored.count(array) > 0;
                    step.may_be_guess |= swapped.count(array) > 0;
                }
    }

    // The optimiser writes a test for a short range as one unsigned comparison with a constant.
    void find_picks() {
        Values numbered;
        for (const auto &[function, order] : functions)
            for (Block *block : order)
                for (Step &step : block->steps) {
                    const Value at = step.value;
                    if (is_among(builtin_of(at), " get_global_id get_group_id "))
                        add_results({at}, numbered);
                    const unsigned test = opcode(at) == COMPARE ? LLVMGetICmpPredicate(at) : 0;
                    step.is_pick = (test == EQUAL || test == UNEQUAL ||
                                    ((test == BELOW || test == ABOVE) &&
                                     LLVMIsAConstantInt(operand(at, 1)))) &&
                                   numbered.count(at) && !from_data.count(at);
                    if (step.is_pick)
                        picks.push_back(at);
                }
    }

    // Once a marked access of the kind `from` is to an array, `add` marks that array's accesses of
    // the kind `to`. A call, such as an atomic, may be of either kind.
    void spread_through_arrays(Values &marked, decltype(add_sources) add, Opcode from, Opcode to) {
        Values reached;
        for (size_t known = SIZE_MAX; known != marked.size();) {
            known = marked.size();
            for (const auto &[access, array] : accesses)
                if (opcode(access) != to && marked.count(access))
                    reached.insert(array);
            for (const auto &[access, array] : accesses)
                if (opcode(access) != from && reached.count(array))
                    add({access}, marked);
        }
    }

    // A value also depends on the branch that chose it, as the bounds of a search do.
    void follow_data() {
        for (const auto &[access, array] : accesses)
            if (space_of(array) == oclgrind::AddrSpaceGlobal)
                add_results({access}, from_data);
        spread_through_arrays(from_data, add_results, STORE, LOAD);
        for (const auto &[value, block] : blocks)
            for (const Block *way : block.to)
                for (const Block *join : way->to)
                    for (const Step &step : join->steps)
                        if (opcode(step.value) == PHI &&
                            !(join->loop && join->loop->head == join) &&
                            from_data.count(LLVMGetBasicBlockTerminator(value)))
                            add_results({step.value}, from_data);
    }
};

#endif
