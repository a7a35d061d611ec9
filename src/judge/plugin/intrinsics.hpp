// Operations that LLVM's optimiser makes out of ordinary code, and that Oclgrind 21.10 lacks.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_intrinsics_source)
#elif !defined(PLUGIN_INTRINSICS_HPP)
#define PLUGIN_INTRINSICS_HPP

#include "code.hpp"

// The operands are zero-extended from `bits`, and the result is cut to it.
struct Intrinsic {
    const char *name;
    uint64_t (*apply)(uint64_t a, uint64_t b, uint64_t c, unsigned bits);
};

#define OPERATION(name, result)                                                                    \
    {                                                                                              \
        name,                                                                                      \
            [](uint64_t a [[maybe_unused]], uint64_t b [[maybe_unused]],                           \
               uint64_t c [[maybe_unused]],                                                        \
               unsigned bits [[maybe_unused]]) -> uint64_t { return result; }                      \
    }

inline Intrinsic intrinsics[] = {
    OPERATION("llvm.fshl.", c % bits ? a << c % bits | b >> (bits - c % bits) : a),
    OPERATION("llvm.fshr.", c % bits ? a << (bits - c % bits) | b >> c % bits : b),
    OPERATION("llvm.abs.", a >> (bits - 1) ? -a : a),
    OPERATION("llvm.usub.sat.", a > b ? a - b : 0),
    OPERATION("llvm.uadd.sat.", (a + b) << (64 - bits) < a << (64 - bits) ? UINT64_MAX : a + b),
    OPERATION("llvm.ctpop.", __builtin_popcountll(a)),
    OPERATION("llvm.assume", 0),
    OPERATION("llvm.experimental.noalias", 0)};

inline void run_intrinsic(oclgrind::WorkItem *item, const llvm::CallInst *call, const std::string &,
                          const std::string &, oclgrind::TypedValue &result, void *intrinsic) {
    const auto value = reinterpret_cast<Value>(call);
    for (unsigned i = 0; result.size > 0 && i < result.num; i++) {
        uint64_t in[3] = {};
        for (int nth = 0; nth < 3 && nth < LLVMGetNumOperands(value) - 1; nth++) {
            const oclgrind::TypedValue each = item->getOperand(operand(value, nth));
            in[nth] = each.getUInt(i % each.num);
        }
        const auto apply = static_cast<Intrinsic *>(intrinsic)->apply;
        result.setUInt(apply(in[0], in[1], in[2], 8 * result.size), i);
    }
}

inline void add_intrinsics() {
    for (Intrinsic &each : intrinsics)
        oclgrind::workItemPrefixBuiltins.emplace_back(
            each.name, oclgrind::BuiltinFunction(run_intrinsic, &each));
}

#endif
