// Running one work-group as a GPU would. Its work-items take each instruction together, and those
// that part at a branch wait for each other where the ways join. The counts are made by warps.
#ifndef __cplusplus
EMBED_THIS_FILE(counter_group_source)
#elif !defined(COUNTER_GROUP_HPP)
#define COUNTER_GROUP_HPP

#include "requests.hpp"
#include "skipping.hpp"

#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/WorkGroup.h>

// Budgets are in steps, each one instruction of one work-item, so that no count depends on a clock.
constexpr double WINDOW_STEPS = 40e3; // of the rounds that stand for a whole loop
constexpr double MOST_WINDOW_ROUNDS = 32;

constexpr char TOO_LONG[] = "its work-groups run too long, in loops whose ends cannot be foreseen";

struct Access {
    const oclgrind::Memory *memory;
    Use use;
    size_t address, bytes;
};

// What the groups of one launch share.
struct Launch {
    const oclgrind::KernelInvocation *invocation;
    Value kernel;
    Plan plan;
    bool may_skip, is_blank;
    double &steps_left;
    const std::set<size_t> &unknown; // the buffers whose contents are not the true ones

    std::vector<Access> accesses = {};         // of the latest step
    std::map<size_t, Targets> targets = {};    // by location
    std::map<size_t, size_t> array_bytes = {}; // by location
    std::set<size_t> written = {}, steered_lines = {};
    size_t local_bytes = 0, private_bytes = 0, groups_run = 0;
    bool has_skipped = false;
};

class Group {
  public:
    std::vector<Counts> counts; // by location

    Group(Launch &of, oclgrind::Size3 place)
        : counts(of.plan.locations.size()), launch(of), number(of.groups_run++),
          group(of.invocation, place) {
        const oclgrind::Size3 size = group.getGroupSize();
        Lanes all;
        for (unsigned i = 0; i < size.x * size.y * size.z; i++) {
            items.push_back(group.getWorkItem(oclgrind::Size3(i, size)));
            all.push_back(i);
        }
        launch.local_bytes = group.getLocalMemory()->getTotalAllocated();
        spend(20.0 * double(all.size())); // making a work-item takes about as long
        run_function(launch.kernel, all);
        if (busy_location)
            (*busy_location)[BUSY_GROUPS] = 1;
    }

  private:
    Launch &launch;
    size_t number;
    oclgrind::WorkGroup group;
    Items items;
    History history;
    Counts *busy_location = nullptr; // of its first load or store in global memory
    size_t time = 0;                 // in blocks that were run

    // Loads wait together, until something forbids a compiler to move the next one up to them.
    struct Batch {
        double age = 1; // it is closed at 1
        bool is_far = false;
    } global_batch, local_batch;

    void spend(double steps) {
        if ((launch.steps_left -= steps) < 0)
            throw Excuse{TOO_LONG};
    }

    // ---- the order of the blocks ----------------------------------------------------------------

    void run_function(Value function, const Lanes &lanes) {
        const std::vector<Block *> &order = launch.plan.functions[function];
        order[0]->waiting = lanes;
        run_blocks(order, nullptr);
    }

    // Runs one round of a loop, or all of a function.
    void run_blocks(const std::vector<Block *> &order, const Loop *loop) {
        for (Block *block : order)
            if (block->waiting.empty())
                continue;
            else if (block->loop == loop)
                run_block(*block);
            else if (block->loop && block->loop->head == block && block->loop->outer == loop)
                run_loop(order, *block->loop);
    }

    void run_rounds(const std::vector<Block *> &order, const Loop &loop, double rounds) {
        for (size_t done = 0; double(done) < rounds && !loop.head->waiting.empty(); done++) {
            run_blocks(order, &loop);
            global_batch.age += loop.head->is_unrolled() ? 1 / UNROLLING : 1;
            local_batch.age += loop.head->is_unrolled() ? 1 / UNROLLING : 1;
        }
    }

    void run_loop(const std::vector<Block *> &order, const Loop &loop) {
        for (size_t tries = 0; !loop.head->waiting.empty(); tries++) {
            const size_t since = time + 1;
            const double steps_before = launch.steps_left;
            run_rounds(order, loop, 1);
            if (!launch.may_skip || loop.head->waiting.empty())
                continue;
            std::sort(loop.head->waiting.begin(), loop.head->waiting.end());
            const double alike = rounds_alike(launch.plan, loop, items, since);
            const double affordable = WINDOW_STEPS / (steps_before - launch.steps_left);
            const double window =
                std::exp2(std::floor(std::log2(std::clamp(affordable, 1.0, MOST_WINDOW_ROUNDS))));
            if (alike > 2 * window + 1)
                sample_rounds(order, loop, alike, window, affordable > 0.25);
            else // looking ahead is costly too, so it gets rarer
                run_rounds(order, loop, std::max(alike, std::floor(double(tries) / 4)));
        }
    }

    // A window in the middle stands for all the rounds. That is right too if their cost grows
    // steadily, as in a triangle. A round before it warms the history up, if there is time.
    void sample_rounds(const std::vector<Block *> &order, const Loop &loop, double rounds,
                       double window, bool warms_up) {
        const double skipped = rounds - window - warms_up, before = std::floor(skipped / 2);
        launch.has_skipped = true;
        skip_rounds(loop, items, before);
        run_rounds(order, loop, warms_up);
        std::vector<Counts> start = counts;
        const double start_clock = history.clock;
        run_rounds(order, loop, window);
        if (loop.head->waiting.empty())
            throw Excuse{"a loop ends earlier than its counter says"};
        skip_rounds(loop, items, skipped - before);
        history.clock += (history.clock - start_clock) * skipped / window;
        add_counts(start, counts, -1);
        add_counts(counts, start, -skipped / window);
    }

    void run_block(Block &block) {
        block.latest.swap(block.waiting);
        block.waiting.clear();
        block.latest_time = ++time;
        loaded.clear();
        const Lanes &lanes = block.latest;
        std::sort(block.latest.begin(), block.latest.end());
        spend(double(lanes.size() * block.steps.size()));
        for (const Step &step : block.steps)
            run_step(step, lanes);
        for (const unsigned lane : lanes)
            for (Block *next : block.to)
                if (Handle(next->value) == items[lane]->getCurrentBlock()) {
                    next->waiting.push_back(lane);
                    break;
                }
    }

    // ---- one instruction ------------------------------------------------------------------------

    void run_step(const Step &step, const Lanes &lanes) {
        Counts &location = counts[step.location];
        double warps = 0, active = 0, short_divisions = 0;
        if (step.price.unit == LONG_DIVISIONS && launch.is_blank &&
            launch.plan.from_data.count(step.value))
            throw Excuse{NEEDS_DATA}; // its price depends on how wide the operands are
        for (size_t i = 0; i < lanes.size();) {
            const size_t first = i;
            std::vector<Request> requests;
            bool is_short = step.price.unit == LONG_DIVISIONS;
            for (const unsigned warp = lanes[i] / WARP; i < lanes.size() && lanes[i] / WARP == warp;
                 i++) {
                launch.accesses.clear();
                items[lanes[i]]->step();
                if (!step.is_register)
                    gather(step, requests);
                is_short = is_short && has_short_operands(step, *items[lanes[i]]);
            }
            short_divisions += is_short ? step.price.count : 0;
            if (is_repeated(step, requests, lanes[first] / WARP))
                continue;
            warps++;
            active += double(i - first);
            for (Request &request : requests)
                count_request(step, request);
        }
        location[INSTRUCTIONS] += step.price.count * warps;
        location[LANES] += step.price.count * active;
        location[step.price.unit] += step.price.unit == INSTRUCTIONS ? 0 : step.price.count * warps;
        location[LONG_DIVISIONS] -= short_divisions;
        location[DIVISIONS] += short_divisions;
        location[NEAR_WAITS] += step.is_copy;
        location[FAR_WAITS] += step.is_copy;
        location[GROUP_STEPS] += warps > 0 ? step.price.count : 0;
        location[CHAINED_STEPS] += step.chained;
        location[SMALL_POWERS] += step.is_small_power ? step.price.count * warps : 0;
        location[WIDENINGS] += step.is_widening ? warps : 0;
        if (step.callee)
            run_function(step.callee, lanes);
        else if (items[lanes[0]]->getState() == oclgrind::WorkItem::BARRIER)
            pass_barrier(step, lanes, warps);
    }

    // A GPU's compiler drops a load that the same block has made already, with no store since.
    // Oclgrind's misses many of those in an unrolled loop.
    bool is_repeated(const Step &step, const std::vector<Request> &requests, unsigned warp) {
        if (requests.empty() || requests[0].space == oclgrind::AddrSpacePrivate)
            return false;
        const Request &request = requests[0];
        if (opcode(step.value) == LOAD && !LLVMGetVolatile(step.value))
            return !loaded.emplace(warp, request.space, request.bytes, request.addresses).second;
        loaded.clear();
        return false;
    }
    std::set<std::tuple<unsigned, unsigned, size_t, Numbers>> loaded;

    // A 64-bit division takes a short cut if both operands fit in 32 bits, as indices do.
    static bool has_short_operands(const Step &step, const oclgrind::WorkItem &item) {
        return (item.getOperand(operand(step.value, 0)).getUInt() |
                item.getOperand(operand(step.value, 1)).getUInt()) <= UINT32_MAX;
    }

    // Adds the latest lane's accesses to its warp's requests, the nth piece to the nth request.
    void gather(const Step &step, std::vector<Request> &requests) {
        size_t nth = 0;
        for (const Access &access : launch.accesses) {
            note_buffer(step, access);
            for (size_t done = 0; done < access.bytes; done += step.piece_bytes, nth++) {
                if (nth == requests.size())
                    requests.push_back({access.memory->getAddressSpace(),
                                        access.use,
                                        std::min(access.bytes - done, step.piece_bytes),
                                        {}});
                requests[nth].addresses.push_back(access.address + done);
            }
        }
    }

    void note_buffer(const Step &step, const Access &access) {
        if (access.memory->getAddressSpace() == oclgrind::AddrSpacePrivate)
            launch.private_bytes =
                std::max(launch.private_bytes, access.memory->getTotalAllocated());
        if (access.memory->getAddressSpace() != oclgrind::AddrSpaceGlobal)
            return;
        const size_t buffer = access.memory->extractBuffer(access.address);
        if (!access.memory->isAddressValid(access.address, access.bytes))
            throw Excuse{"it reaches outside an array"};
        if (access.use != READS)
            launch.written.insert(buffer);
        if (access.use != WRITES && launch.unknown.count(buffer) && launch.plan.is_steered_by(step))
            throw Excuse{NEEDS_DATA};
        launch.array_bytes[step.location] = access.memory->getBuffer(access.address)->size;
    }

    void count_request(const Step &step, Request &request) {
        Counts &location = counts[step.location];
        const bool is_local = request.space == oclgrind::AddrSpaceLocal;
        Batch &batch = is_local ? local_batch : global_batch;
        bool is_far = false;
        if (step.is_combined)
            request.addresses.resize(1);
        if (request.space == oclgrind::AddrSpacePrivate) {
            count_private(request, location);
        } else if (is_local) {
            (request.use == CHANGES ? count_local_atomic : count_local)(request, location);
        } else if (request.use == CHANGES) {
            launch.targets[step.location].change(
                request, number, launch.invocation->getNumGroups() == oclgrind::Size3(1, 1, 1),
                location);
            if (step.is_swap && launch.may_skip && launch.targets[step.location].hot_share() > 0)
                throw Excuse{"work-groups race in a compare-and-swap loop, for an unknown time"};
            is_far = true;
        } else {
            count_global(request, location);
            location[STEERED] += double(launch.plan.from_data.count(step.pointer));
            if (!busy_location)
                busy_location = &location;
            is_far = history.add(request, location);
        }
        if (request.space == oclgrind::AddrSpaceGlobal && launch.plan.from_data.count(step.pointer))
            for (const size_t line : request.units(LINE_BYTES))
                location[COLD_LINES] += launch.steered_lines.insert(line).second;
        if (request.use == READS || (request.use == CHANGES && LLVMGetFirstUse(step.value)))
            wait_for(step, batch, is_far);
        else if (request.use == WRITES && request.space != oclgrind::AddrSpacePrivate)
            batch.age = 1;
        if (request.use == CHANGES) // no load is moved across an atomic
            global_batch.age = 1;
    }

    void wait_for(const Step &step, Batch &batch, bool is_far) {
        Counts &location = counts[step.location];
        if (batch.age >= 1 || (step.is_indirect && latest_wait != std::pair(time, &step))) {
            batch = {0, false};
            location[NEAR_WAITS]++;
        }
        location[FAR_WAITS] += is_far && !batch.is_far;
        batch.is_far |= is_far;
        latest_wait = {time, &step};
    }
    std::pair<size_t, const Step *> latest_wait; // so that a group waits once, and not each warp

    // Oclgrind makes the group's asynchronous copies here. They count as if warps had made them.
    void pass_barrier(const Step &step, const Lanes &lanes, double warps) {
        if (lanes.size() != items.size())
            throw Excuse{"only a part of a work-group reaches a barrier"};
        launch.accesses.clear();
        group.clearBarrier();
        const std::vector<Access> &copied = launch.accesses;
        for (size_t first = 0; first < copied.size(); first += first % 2 ? 2 * WARP - 1 : 1) {
            Request request = {copied[first].memory->getAddressSpace(),
                               copied[first].use,
                               copied[first].bytes,
                               {}};
            for (size_t i = first; i < copied.size() && i < first + 2 * WARP; i += 2)
                request.addresses.push_back(copied[i].address);
            note_buffer(step, copied[first]);
            count_request(step, request);
        }
        counts[step.location][BARRIERS] += warps;
        counts[step.location][MEETINGS]++;
        global_batch.age = local_batch.age = 1;
        loaded.clear();
    }
};

#endif
