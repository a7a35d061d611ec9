// Reading a kernel's compiled code, which is LLVM's. Its C interface is stable, and Oclgrind has
// loaded it already. So the few calls that we need are declared here, and LLVM's 270 MB of
// development files need not be installed.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_code_source)
#elif !defined(PLUGIN_CODE_HPP)
#define PLUGIN_CODE_HPP

// These have no guards against being included twice.
#include <oclgrind/Context.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

// An instruction, a block, a function, an argument or a constant.
using Value = const llvm::Value *;
using Values = std::set<Value>;
using Handle = const void *;

extern "C" {
unsigned LLVMGetInstructionOpcode(Value), LLVMGetICmpPredicate(Value), LLVMGetNumSuccessors(Value),
    LLVMCountParams(Value), LLVMGetTypeKind(Handle), LLVMGetPointerAddressSpace(Handle),
    LLVMDILocationGetLine(Handle), LLVMDILocationGetColumn(Handle);
int LLVMGetNumOperands(Value), LLVMIsDeclaration(Value), LLVMGetVolatile(Value),
    LLVMTypeIsSized(Handle);
long long LLVMConstIntGetSExtValue(Value);
double LLVMConstRealGetDouble(Value, int *);
Value LLVMIsAInstruction(Value), LLVMIsAArgument(Value), LLVMIsAConstant(Value),
    LLVMIsAConstantInt(Value), LLVMIsAConstantFP(Value), LLVMIsAConstantDataVector(Value),
    LLVMGetElementAsConstant(Value, unsigned), LLVMIsAConstantExpr(Value),
    LLVMGetOperand(Value, unsigned), LLVMGetParam(Value, unsigned), LLVMGetCalledValue(Value),
    LLVMGetInstructionParent(Value), LLVMGetBasicBlockParent(Value), LLVMGetFirstBasicBlock(Value),
    LLVMGetFirstInstruction(Value), LLVMGetNextInstruction(Value), LLVMGetUser(Handle),
    LLVMGetBasicBlockTerminator(Value), LLVMGetSuccessor(Value, unsigned),
    LLVMGetIncomingBlock(Value, unsigned), LLVMGetNamedFunction(Handle, const char *);
Handle LLVMTypeOf(Value), LLVMGetElementType(Handle), LLVMStructGetTypeAtIndex(Handle, unsigned),
    LLVMGetFirstUse(Value), LLVMGetNextUse(Handle), LLVMInstructionGetDebugLoc(Value),
    LLVMDILocationGetInlinedAt(Handle), LLVMDILocationGetScope(Handle), LLVMDIScopeGetFile(Handle),
    LLVMGetGlobalParent(Value);
const char *LLVMGetValueName2(Value, size_t *), *LLVMDIFileGetFilename(Handle, unsigned *);
void LLVMParseCommandLineOptions(int, const char *const *, const char *);
}

// The numbers are those of llvm-c/Core.h.
// clang-format off
enum Opcode {
    NO_INSTRUCTION, RETURN, BRANCH, SWITCH, ADD = 8, FADD, SUB, FSUB, MUL, FMUL, UDIV, SDIV, FDIV,
    UREM, SREM, FREM, SHL, LSHR, ASHR, AND, OR, XOR, ALLOCA, LOAD, STORE, ADDRESS, TRUNC, ZEXT, SEXT,
    TO_UNSIGNED, TO_SIGNED, FROM_UNSIGNED, FROM_SIGNED, FTRUNC, FEXT, FROM_POINTER, TO_POINTER,
    BITCAST, COMPARE, FCOMPARE, PHI, CALL, SELECT, FREEZE = 68
};
// clang-format on
enum { FLOAT_TYPE = 2, DOUBLE_TYPE, STRUCT_TYPE = 10, POINTER_TYPE = 12, VECTOR_TYPE };
enum { EQUAL = 32, UNEQUAL, ABOVE, NOT_BELOW, BELOW, FIRST_SIGNED_ORDER = 38 };

// It is thrown when no count can be trusted, and says why.
struct Excuse {
    std::string why;
};

inline Opcode opcode(Value value) {
    return Opcode(LLVMGetInstructionOpcode(value));
}

inline Value operand(Value value, unsigned nth) {
    return LLVMGetOperand(value, nth);
}

inline std::vector<Value> operands(Value value) {
    std::vector<Value> all;
    for (int i = 0; LLVMIsAInstruction(value) && i < LLVMGetNumOperands(value); i++)
        all.push_back(operand(value, i));
    return all;
}

// Or NULL, if there are several.
inline Value only_user(Value value) {
    const Handle use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : nullptr;
}

inline const llvm::Instruction *as_instruction(Value value) {
    return reinterpret_cast<const llvm::Instruction *>(value);
}

inline bool starts_with(const std::string &text, const char *start) {
    return text.rfind(start, 0) == 0;
}

inline bool is_among(const std::string &name, const char *names) {
    return strstr(names, (" " + name + " ").c_str());
}

inline std::string name_of(Value value) {
    size_t length;
    return LLVMGetValueName2(value, &length);
}

// The work-item has just begun.
inline Value kernel_of(const oclgrind::WorkItem &item) {
    return LLVMGetBasicBlockParent(Value(item.getCurrentBlock()));
}

// A position is written as in Oclgrind's messages.
inline std::string position_of(Value instruction) {
    const Handle at = LLVMInstructionGetDebugLoc(instruction);
    return "At line " + std::to_string(at ? LLVMDILocationGetLine(at) : 0) + " (column " +
           std::to_string(at ? LLVMDILocationGetColumn(at) : 0) + ")";
}

// The name of the built-in function that it calls, such as "rotate" for _Z6rotatejj, or "".
inline std::string builtin_of(Value value) {
    if (opcode(value) != CALL || !LLVMIsDeclaration(LLVMGetCalledValue(value)))
        return "";
    std::string name = name_of(LLVMGetCalledValue(value));
    if (!starts_with(name, "_Z"))
        return name;
    char *start;
    const size_t length = strtoul(name.c_str() + 2, &start, 10);
    return std::string(start).substr(0, length);
}

inline bool is_atomic(Value value) {
    return starts_with(builtin_of(value), "atom");
}

inline bool is_async_copy(Value value) {
    return starts_with(builtin_of(value), "async_work_group");
}

inline bool is_image_access(Value value) {
    return starts_with(builtin_of(value), "read_image") ||
           starts_with(builtin_of(value), "write_image");
}

inline bool is_cast(Value value) {
    const Opcode code = opcode(value);
    return code == TRUNC || code == ZEXT || code == SEXT || code == FREEZE ||
           (code >= FROM_POINTER && code <= BITCAST) ||
           (code == AND && LLVMIsAConstantInt(operand(value, 1)) &&
            LLVMConstIntGetSExtValue(operand(value, 1)) == UINT32_MAX);
}

// For a vector, it is that of the elements.
inline unsigned type_kind(Value value) {
    const Handle type = LLVMTypeOf(value);
    return LLVMGetTypeKind(LLVMGetTypeKind(type) == VECTOR_TYPE ? LLVMGetElementType(type) : type);
}

inline unsigned space_of(Value pointer) {
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

inline bool is_real(Value value) {
    return type_kind(value) == FLOAT_TYPE || type_kind(value) == DOUBLE_TYPE;
}

// Whether a kernel's argument is a buffer. An image is a pointer too, to a type that has no size.
inline bool is_buffer(Value argument) {
    return type_kind(argument) == POINTER_TYPE &&
           LLVMTypeIsSized(LLVMGetElementType(LLVMTypeOf(argument))) &&
           (space_of(argument) == oclgrind::AddrSpaceGlobal ||
            space_of(argument) == oclgrind::AddrSpaceConstant);
}

// The pointer or the image that an instruction reads or writes through, or NULL.
inline Value pointer_of(Value value) {
    if (opcode(value) == LOAD || opcode(value) == STORE)
        return operand(value, opcode(value) == STORE);
    if (opcode(value) != CALL || starts_with(builtin_of(value), "llvm.lifetime") ||
        starts_with(builtin_of(value), "get_image"))
        return nullptr;
    for (const Value each : operands(value))
        if (each != LLVMGetCalledValue(value) && type_kind(each) == POINTER_TYPE)
            return builtin_of(value).empty() ? nullptr : each;
    return nullptr;
}

// Whether an instruction that has such a pointer may change what is there.
inline bool writes(Value access) {
    const std::string name = builtin_of(access);
    return opcode(access) != LOAD && !starts_with(name, "vload") && name != "prefetch" &&
           !starts_with(name, "read_image");
}

// What says where it does so: its pointer, or its coordinates in an image.
inline Value address_of(Value value) {
    if (!is_image_access(value))
        return pointer_of(value);
    return operand(value, writes(value) ? 1 : LLVMGetNumOperands(value) - 2);
}

// The size of the vector of which an instruction loads or stores one fixed component, or else 0.
inline size_t vector_bytes_around(Value access) {
    const Value pointer = pointer_of(access);
    if ((opcode(access) != LOAD && opcode(access) != STORE) || opcode(pointer) != ADDRESS ||
        !LLVMIsAConstantInt(operands(pointer).back()))
        return 0;
    Handle type = LLVMTypeOf(operand(pointer, 0));
    for (int i = 1; i + 1 < LLVMGetNumOperands(pointer); i++)
        type = LLVMGetTypeKind(type) == STRUCT_TYPE
                   ? LLVMStructGetTypeAtIndex(
                         type, unsigned(LLVMConstIntGetSExtValue(operand(pointer, i))))
                   : LLVMGetElementType(type);
    return LLVMGetTypeKind(type) == VECTOR_TYPE
               ? oclgrind::getTypeSize(static_cast<const llvm::Type *>(type))
               : 0;
}

// The argument or variable that a pointer points into, as far as that is plain.
inline Value array_of(Value pointer) {
    for (int steps = 0; steps < 32; steps++)
        if (opcode(pointer) == ADDRESS || opcode(pointer) == PHI || is_cast(pointer) ||
            LLVMIsAConstantExpr(pointer))
            pointer = operand(pointer, 0);
    return pointer;
}

// A copy touches two, and a condition or a loop may choose among more.
inline Values arrays_touched_by(Value access) {
    Values seen, arrays;
    std::vector<Value> wanted = operands(access);
    if (opcode(access) == CALL)
        wanted.pop_back(); // the function
    while (!wanted.empty()) {
        const Value at = wanted.back();
        wanted.pop_back();
        if (type_kind(at) != POINTER_TYPE || !seen.insert(at).second)
            continue;
        if (opcode(at) == PHI || opcode(at) == SELECT)
            for (const Value each : operands(at))
                wanted.push_back(each);
        else if (opcode(at) == ADDRESS || opcode(at) == BITCAST || LLVMIsAConstantExpr(at))
            wanted.push_back(operand(at, 0));
        else
            arrays.insert(at);
    }
    return arrays;
}

// Adds to `found` these values, and all that they are computed from.
inline void add_sources(std::vector<Value> wanted, Values &found) {
    while (!wanted.empty()) {
        const Value value = wanted.back();
        wanted.pop_back();
        if (found.insert(value).second)
            for (const Value each : operands(value))
                wanted.push_back(each);
    }
}

// The same, the other way: these values, and all that are computed from them.
inline void add_results(std::vector<Value> wanted, Values &found) {
    while (!wanted.empty()) {
        const Value value = wanted.back();
        wanted.pop_back();
        if (found.insert(value).second)
            for (Handle use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
                wanted.push_back(LLVMGetUser(use));
    }
}

#endif
