// What a GPU's compiler would make of an instruction: how many of its own, and for which unit.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_prices_source)
#elif !defined(PLUGIN_PRICES_HPP)
#define PLUGIN_PRICES_HPP

#include "code.hpp"
#include "counters.h"

struct Price {
    double count;
    Counter unit; // or INSTRUCTIONS, if it only has to be issued
};

constexpr Price FREE = {0, INSTRUCTIONS}, PLAIN = {1, INSTRUCTIONS};

// How many of a GPU's steps it takes, each of which needs the result of the one before.
inline double length_of(Price price) {
    const Counter unit = price.unit;
    return unit == FUNCTIONS        ? 8 * price.count
           : unit == DIVISIONS      ? 16
           : unit == LONG_DIVISIONS ? 32
                                    : price.count > 0;
}

// Whether it is a function that takes another path for a large argument.
inline bool has_branches(Value value) {
    return is_among(builtin_of(value), " sin cos tan sincos ");
}

inline Price real_price(Value value, double count) {
    return {count, type_kind(operand(value, 0)) == DOUBLE_TYPE ? DOUBLES : FLOATS};
}

inline Price builtin_price(Value call, double count, double words) {
    const std::string name = builtin_of(call);
    if (is_among(name, " get_local_id get_group_id get_global_id "))
        return {name == "get_global_id" ? 3.0 : 1.0, INSTRUCTIONS};
    for (const char *start : {"get_", "write_mem_fence", "__translate_sampler", "llvm.lifetime",
                              "llvm.dbg", "llvm.assume", "llvm.exper"})
        if (starts_with(name, start))
            return FREE;
    if (name.empty() || pointer_of(call) || is_among(name, " barrier work_group_barrier "))
        return PLAIN;
    if (starts_with(name, "native_") || starts_with(name, "half_") ||
        is_among(name, " popcount clz floor ceil rint trunc round "))
        return {count, SPECIALS};
    if (is_among(name, " mul24 mad24 mul_hi mad_hi "))
        return {count * words * words, MULTIPLIES};
    if (!is_real(call))
        return {count * words, INTEGERS};
    if (name == "dot")
        return real_price(call, oclgrind::getValueSize(operand(call, 0)).second);
    if (starts_with(name, "llvm.") || starts_with(name, "convert_") ||
        is_among(name, " fma mad fmin fmax min max fabs clamp mix select shuffle shuffle2 "))
        return real_price(call, count);
    // These are multiples of what exp costs, as bench/card measures them.
    const double weight =
        starts_with(name, "pow")                                                     ? 9
        : starts_with(name, "exp") || is_among(name, " sqrt rsqrt length distance ") ? 1
                                                                                     : 3;
    return {count * words * words * weight, FUNCTIONS};
}

// That of a vector is its first element.
inline std::optional<double> constant_of(Value value) {
    int is_rounded;
    if (LLVMIsAConstantDataVector(value))
        value = LLVMGetElementAsConstant(value, 0);
    if (LLVMIsAConstantFP(value))
        return LLVMConstRealGetDouble(value, &is_rounded);
    return LLVMIsAConstantInt(value) ? std::optional(double(LLVMConstIntGetSExtValue(value)))
                                     : std::nullopt;
}

// Whether it is a call of pow whose exponent is a constant that products and a root can make.
inline bool is_simple_power(Value value) {
    if (!starts_with(builtin_of(value), "pow"))
        return false;
    const double quarters = 4 * constant_of(operand(value, 1)).value_or(NAN);
    return std::abs(quarters) <= 256 && quarters == std::floor(quarters);
}

// Any other constant exponent needs no more than exp and log.
inline bool is_constant_power(Value value) {
    return starts_with(builtin_of(value), "pow") && LLVMIsAConstant(operand(value, 1));
}

inline bool is_widened_for_constant(Value value) {
    for (Handle use = LLVMGetFirstUse(value); use && opcode(value) == FEXT;
         use = LLVMGetNextUse(use))
        for (const Value each : operands(LLVMGetUser(use)))
            if (LLVMIsAConstantFP(each) && opcode(LLVMGetUser(use)) != PHI)
                return true;
    return false;
}

// Whether a compiler can prove that a number, or a pointer's offset, is a multiple of n.
inline bool is_multiple(Value value, long long n) {
    const Opcode code = opcode(value);
    if (LLVMIsAConstantInt(value))
        return LLVMConstIntGetSExtValue(value) % n == 0;
    if (is_cast(value))
        return is_multiple(operand(value, 0), n);
    if (code == SHL && LLVMIsAConstantInt(operand(value, 1)))
        return (1LL << (LLVMConstIntGetSExtValue(operand(value, 1)) & 31)) % n == 0;
    if (code == MUL || code == AND)
        return is_multiple(operand(value, 0), n) || is_multiple(operand(value, 1), n);
    if (code == ADD || code == OR || code == ADDRESS)
        return is_multiple(operand(value, 0), n) && is_multiple(operands(value).back(), n);
    return LLVMIsAArgument(value) && type_kind(value) == POINTER_TYPE;
}

// The most that a lane moves in one request. vload4 promises only one element's alignment, so it
// takes four requests unless the compiler can prove more.
inline size_t piece_bytes_of(Value value) {
    const std::string name = builtin_of(value);
    if (!starts_with(name, "vload") && !starts_with(name, "vstore"))
        return 16;
    const auto [bytes, elements] =
        oclgrind::getValueSize(starts_with(name, "vload") ? value : operand(value, 0));
    return elements != 3 && is_multiple(pointer_of(value), elements) ? 16 : bytes;
}

// A load from local memory adds a constant to its address for nothing.
inline bool is_local_offset(Value value) {
    if ((opcode(value) != ADD && opcode(value) != OR) || !LLVMIsAConstant(operand(value, 1)))
        return false;
    do
        value = only_user(value);
    while (value && is_cast(value));
    return value && opcode(value) == ADDRESS && space_of(value) == oclgrind::AddrSpaceLocal;
}

inline Price address_price(Value address) {
    Value index = operands(address).back();
    while (is_cast(index))
        index = operand(index, 0);
    return LLVMIsAConstant(index) || is_local_offset(index) ? FREE : Price{1, MULTIPLIES};
}

// One instruction does a * b + c, or (a << b) + c.
inline bool is_fused(Value sum) {
    for (const Value term : operands(sum))
        if (only_user(term) && (opcode(term) == MUL || opcode(term) == SHL || opcode(term) == FMUL))
            return true;
    return false;
}

// A vector takes an instruction for each element, and a 64-bit integer one for each half.
inline Price price_of(Value value) {
    const Opcode code = opcode(value);
    const auto [bytes, elements] =
        oclgrind::getValueSize(code == COMPARE ? operand(value, 0) : value);
    const double count = std::max(elements, 1U), words = bytes == 8 ? 2 : 1;
    if (is_cast(value) || is_local_offset(value) ||
        ((code == ADD || code == FADD) && is_fused(value)))
        return FREE;
    if (code == BRANCH || code == SWITCH)
        return LLVMGetNumSuccessors(value) > 1 ? PLAIN : FREE;
    if (code == LOAD || code == STORE || code == RETURN)
        return PLAIN;
    if (code == CALL)
        return builtin_price(value, count, words);
    if (code == ADDRESS)
        return address_price(value);
    if (code == FADD || code == FSUB || code == FMUL || code == FCOMPARE)
        return real_price(value, count);
    if (code == FDIV || code == FREM)
        return {count * words, FUNCTIONS};
    if (code >= UDIV && code <= SREM && bytes < 8 && LLVMIsAArgument(operand(value, 1)))
        return {5 * count, INTEGERS}; // its reciprocal is formed only once
    if (code >= UDIV && code <= SREM && !LLVMIsAConstant(operand(value, 1)))
        return {count, bytes == 8 ? LONG_DIVISIONS : DIVISIONS};
    if (code >= MUL && code <= SREM) // a division by a constant is a multiplication and a shift
        return {count * words * words * (code == MUL ? 1 : 2), MULTIPLIES};
    if (code >= TO_UNSIGNED && code <= FEXT)
        return {count, SPECIALS};
    if (code >= AND && code <= SELECT && code != COMPARE && bytes == 1)
        return FREE; // a comparison takes in the truth of another
    const bool is_integer = (code >= ADD && code <= XOR) || code == COMPARE || code == SELECT;
    return is_integer ? Price{count * words, INTEGERS} : FREE;
}

#endif
