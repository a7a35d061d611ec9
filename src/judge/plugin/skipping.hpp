// Skipping a loop's rounds. A counter that grows by the same step in every round can be moved on,
// and a comparison of such counters tells how far that is safe: until its outcome would change.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_skipping_source)
#elif !defined(PLUGIN_SKIPPING_HPP)
#define PLUGIN_SKIPPING_HPP

#include "plan.hpp"

using Items = std::vector<oclgrind::WorkItem *>;

// One lane, at the end of a round of a loop.
class Course {
  public:
    Course(const Loop &of, const oclgrind::WorkItem &lane) : loop(of), item(lane) {
    }

    // How much a value grows in each round, if that is always the same.
    std::optional<int64_t> slope(Value value) const {
        if (is_fixed(value))
            return 0;
        if (opcode(value) == PHI)
            return is_counter(value) ? std::optional(step_of(value)) : std::nullopt;
        if (is_cast(value))
            return slope(operand(value, 0));
        const Opcode code = opcode(value);
        if (code == ADDRESS && LLVMGetNumOperands(value) == 2 && is_fixed(operand(value, 1)))
            return slope(operand(value, 0));
        if (!is_sum(value) && code != MUL && code != SHL && code != ASHR)
            return std::nullopt;
        const Value left = operand(value, 0), right = operand(value, 1);
        const auto a = slope(left), b = a ? slope(right) : a;
        if (!b || (code == MUL && *a && *b) || ((code == SHL || code == ASHR) && *b))
            return std::nullopt;
        if (code == MUL)
            return *a * number(right) + *b * number(left);
        if (code == SHL || code == ASHR) {
            const int64_t factor = int64_t(1) << (number(right) & 63);
            if (code == ASHR && *a % factor)
                return std::nullopt;
            return code == SHL ? *a * factor : *a / factor;
        }
        return code == SUB ? *a - *b : *a + *b;
    }

    // For how many more rounds a comparison's left side stays below, or above, its right.
    std::optional<double> steady_rounds(Value comparison) const {
        const Value left = operand(comparison, 0), right = operand(comparison, 1);
        const auto a = slope(left), b = slope(right);
        if (!a || !b)
            return std::nullopt;
        const unsigned order = LLVMGetICmpPredicate(comparison);
        const bool is_signed = order <= UNEQUAL || order >= FIRST_SIGNED_ORDER;
        const long double gap = is_signed ? (long double)number(left) - number(right)
                                          : (long double)item.getOperand(left).getUInt() -
                                                item.getOperand(right).getUInt();
        const auto closing = (long double)(*b - *a);
        if (closing == 0 || gap * closing < 0)
            return INFINITY;
        return double(std::max(std::ceil(gap / closing) - 1, 0.0L));
    }

    // Whether a variable of the loop's head gets something fixed added in each round.
    bool is_counter(Value phi) const {
        if (LLVMGetInstructionParent(phi) != loop.head->value || is_real(phi))
            return false;
        Value at = next_of(phi);
        while (at != phi && loop.holds(at)) {
            const bool is_address = opcode(at) == ADDRESS && LLVMGetNumOperands(at) == 2;
            if (is_cast(at) || ((is_sum(at) || is_address) && is_fixed(operand(at, 1))))
                at = operand(at, 0);
            else if (opcode(at) == ADD && is_fixed(operand(at, 0)))
                at = operand(at, 1);
            else
                break;
        }
        return at == phi && next_of(phi) != phi;
    }

    // The counters' steps are read before any of them is moved.
    std::vector<std::pair<oclgrind::TypedValue, int64_t>> counters() const {
        std::vector<std::pair<oclgrind::TypedValue, int64_t>> all;
        for (const Step &step : loop.head->steps)
            if (opcode(step.value) == PHI && is_counter(step.value))
                all.emplace_back(item.getOperand(next_of(step.value)), step_of(step.value));
        return all;
    }

  private:
    const Loop &loop;
    const oclgrind::WorkItem &item;

    // The compiler writes x | 1 for x + 1 where it knows that x is even.
    static bool is_sum(Value value) {
        return opcode(value) == ADD || opcode(value) == SUB ||
               (opcode(value) == OR && LLVMIsAConstantInt(operand(value, 1)));
    }

    // A load from a fixed address counts too: a loop's bound is often read again and again.
    bool is_fixed(Value value, int depth = 0) const {
        if (!loop.holds(value))
            return true;
        if (opcode(value) == PHI || is_atomic(value) || depth > 8 ||
            (opcode(value) == LOAD && space_of(operand(value, 0)) != oclgrind::AddrSpaceGlobal))
            return false;
        const std::vector<Value> all = operands(value);
        return std::all_of(all.begin(), all.end(),
                           [&](Value each) { return is_fixed(each, depth + 1); });
    }

    int64_t number(Value value) const {
        return item.getOperand(value).getSInt();
    }

    // The value that a variable of the loop's head is about to get.
    Value next_of(Value phi) const {
        unsigned nth = 0;
        while (Handle(LLVMGetIncomingBlock(phi, nth)) != item.getPreviousBlock())
            nth++;
        return operand(phi, nth);
    }

    int64_t step_of(Value phi) const {
        const unsigned unused = 64 - 8 * item.getOperand(phi).size;
        return int64_t((uint64_t(number(next_of(phi))) - uint64_t(number(phi))) << unused) >>
               unused;
    }
};

// How many more rounds will go the way of the one that began at `since`, for all lanes.
inline double rounds_alike(const Plan &plan, const Loop &loop, const Items &items, size_t since) {
    const Lanes &staying = loop.head->waiting;
    const Course first(loop, *items[staying[0]]);
    double rounds = INFINITY;
    for (const Value value : loop.blocks) {
        const Block &block = plan.blocks.at(value);
        if (block.loop != &loop || block.latest_time < since)
            continue;
        for (const Step &step : block.steps) {
            const bool is_ending = plan.ending.count(step.value);
            if (is_ending && (opcode(step.value) == FCOMPARE ||
                              (opcode(step.value) == PHI && &block == loop.head &&
                               !first.is_counter(step.value))))
                return 0;
            if (opcode(step.value) != COMPARE)
                continue;
            for (const unsigned lane : block.latest) {
                if (!std::binary_search(staying.begin(), staying.end(), lane))
                    continue;
                const auto steady = Course(loop, *items[lane]).steady_rounds(step.value);
                if (steady ? *steady == 0 : is_ending)
                    return 0;
                rounds = std::min(rounds, steady.value_or(INFINITY));
            }
        }
    }
    return std::isinf(rounds) ? 0 : rounds;
}

// Moves the loop's counters on. Its other variables, such as sums, stay as they are.
inline void skip_rounds(const Loop &loop, const Items &items, double rounds) {
    for (const unsigned lane : loop.head->waiting)
        for (auto [next, step] : Course(loop, *items[lane]).counters())
            for (unsigned i = 0; i < next.num; i++)
                next.setUInt(next.getUInt(i) + uint64_t(step) * uint64_t(rounds), i);
}

#endif
