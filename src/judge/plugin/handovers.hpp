// One work-group may hand plain data over to another, if it releases an atomic that the other then
// acquires. That is no race. The groups run one after another here, so an acquire follows every
// release that has been seen. stand_in/language.h says how the orders of OpenCL C 2 get here.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_handovers_source)
#elif !defined(PLUGIN_HANDOVERS_HPP)
#define PLUGIN_HANDOVERS_HPP

#include "shadow.hpp"

class Handovers {
  public:
    bool has_happened = false;

    // Only a kernel whose program has orders is followed.
    explicit Handovers(Value kernel)
        : order_call(LLVMGetNamedFunction(LLVMGetGlobalParent(kernel), "_Z15write_mem_fencej")) {
    }

    bool are_possible() const {
        return order_call != nullptr;
    }

    bool is_order(Value instruction) const {
        return order_call && opcode(instruction) == CALL &&
               LLVMGetCalledValue(instruction) == order_call;
    }

    // Each visit gets its time from here.
    uint32_t tick() {
        return ++time;
    }

    void pass_order(uint64_t order, const Visit &now) {
        Item &item = item_of(now);
        item.release = order & ORDER_RELEASES ? now : item.release;
        item.acquires_next |= (order & ORDER_ACQUIRES_NEXT) != 0;
        if (order & ORDER_ACQUIRES_EARLIER)
            acquire(std::exchange(item.read, {}), now);
    }

    // A work-item that drops an atomic's result cannot know who has come before it.
    void note_atomic(Value call, size_t address, const Visit &now) {
        Item &item = item_of(now);
        if (item.release.group != 0)
            releases[address][{now.group, now.item}] = item.release;
        if (std::exchange(item.acquires_next, false) && LLVMGetFirstUse(call))
            acquire({address}, now);
        else if (LLVMGetFirstUse(call))
            item.read.insert(address);
    }

    // Whether the first is handed over to the second, directly or through other groups.
    bool find(const Visit &from, const Visit &to) {
        std::map<size_t, uint32_t> seen;
        const bool is_handed_over = from.group != to.group && lead(from, to, seen);
        has_happened |= is_handed_over;
        return is_handed_over;
    }

  private:
    struct Item {
        Visit release = {};    // its latest
        std::set<size_t> read; // the atomics that a fence would acquire
        bool acquires_next = false;
    };
    using Worker = std::pair<uint32_t, uint32_t>; // a group, and one of its work-items

    Value order_call;
    uint32_t time = 0, running_group = 0;
    std::map<uint32_t, Item> items;                     // of the running group
    std::map<size_t, std::map<Worker, Visit>> releases; // the latest, by the atomic's address
    std::map<uint32_t, std::map<std::pair<size_t, uint32_t>, Visit>>
        acquires; // the first, by group

    Item &item_of(const Visit &now) {
        if (std::exchange(running_group, now.group) != now.group)
            items.clear();
        return items[now.item];
    }

    void acquire(const std::set<size_t> &addresses, const Visit &now) {
        for (const size_t address : addresses)
            acquires[now.group].try_emplace({address, now.item}, now);
    }

    // Both are in one group.
    static bool is_before(const Visit &first, const Visit &second) {
        return first.item == second.item ? first.time < second.time : first.epoch < second.epoch;
    }

    // `seen` says up to which group each atomic's releases have been followed already.
    bool lead(const Visit &from, const Visit &to, std::map<size_t, uint32_t> &seen) const {
        const auto own = acquires.find(to.group);
        if (own == acquires.end())
            return false;
        for (const auto &[key, acquired] : own->second) {
            const auto all = releases.find(key.first);
            if (all == releases.end() || !is_before(acquired, to) || seen[key.first] >= to.group)
                continue;
            seen[key.first] = to.group;
            for (auto at = all->second.lower_bound({from.group, 0});
                 at != all->second.end() && at->first.first < to.group; ++at)
                if (at->first.first == from.group ? is_before(from, at->second)
                                                  : lead(from, at->second, seen))
                    return true;
        }
        return false;
    }
};

#endif
