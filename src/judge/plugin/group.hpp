// Running one work-group as a GPU would. Its work-items take each instruction together, and those
// that part at a branch wait for each other where the ways join. The counts are made by warps.
#ifndef __cplusplus
EMBED_THIS_FILE(plugin_group_source)
#elif !defined(PLUGIN_GROUP_HPP)
#define PLUGIN_GROUP_HPP

#include "images.hpp"
#include "inspector.hpp"

// Budgets are in steps, each one instruction of one work-item, so that no count depends on a clock.
constexpr double WINDOW_STEPS = 40e3; // of the rounds that stand for a whole loop
constexpr double MOST_WINDOW_ROUNDS = 32;

using oclgrind::Size3;

// The least and the most by which a comparison's left side lies above its right, over a group.
struct Gaps : std::pair<int64_t, int64_t> {
    int sign() const {
        return first > 0 ? 1 : second < 0 ? -1 : 0;
    }
};
using SeenGaps = std::map<Value, Gaps>;

struct Sample {
    std::vector<Counts> counts; // by location; it has none if its group was cut short
    SeenGaps gaps;
};

class Group;

// What the groups of one launch share.
struct Launch {
    const oclgrind::KernelInvocation *invocation;
    Value kernel;
    Plan plan;
    bool may_skip, is_blank;
    double steps_left;
    const std::set<size_t> &unknown; // the buffers whose contents are not the true ones

    double steps_taken = 0;
    std::map<std::array<size_t, 3>, Sample> samples = {}; // by the group's place
    size_t garbage_tries = 0;
    Findings findings = {{}, Handovers(kernel), unknown.empty()};
    Group *running = nullptr; // which is told of each access
    int local_garbage = 0;    // the byte that a new group's local memory holds

    std::map<size_t, size_t> buffers = {};     // by location
    std::vector<Access> accesses = {};         // of the latest step
    std::map<size_t, Targets> targets = {};    // by location
    std::map<size_t, size_t> array_bytes = {}; // by location
    std::set<size_t> read = {}, written = {}, steered = {}, steered_lines = {};
    size_t local_bytes = 0, private_bytes = 0, groups_run = 0;
    bool has_skipped = false, has_contended_swap = false;
};

class Group {
  public:
    std::vector<Counts> counts; // by location

    SeenGaps gaps; // at the first run of each of the plan's picks
    Journal journal;
    Inspector inspector;

    // A group that is rehearsed is neither counted nor checked.
    enum Role { COUNTED, REHEARSED };

    Group(Launch &of, Size3 place, Role its_role)
        : counts(of.plan.locations.size()), inspector(of.plan, of.findings, of.groups_run),
          launch(of), role(its_role), number(its_role == COUNTED ? of.groups_run++ : 0),
          is_first(place == Size3(0, 0, 0)), group(of.invocation, place) {
        launch.running = this;
        launch.local_bytes = group.getLocalMemory()->getTotalAllocated();
    }

    ~Group() {
        launch.running = nullptr;
    }

    // It runs to its end, or until it has made the comparison `last`.
    void run_until(Value last) {
        const Size3 size = group.getGroupSize();
        Lanes all;
        for (unsigned i = 0; i < size.x * size.y * size.z; i++) {
            items.push_back(group.getWorkItem(Size3(i, size)));
            all.push_back(i);
        }
        last_step = last;
        spend(20.0 * double(all.size())); // making a work-item takes about as long
        run_function(launch.kernel, all);
        if (busy_location)
            (*busy_location)[BUSY_GROUPS] = 1;
        if (storing_location)
            (*storing_location)[STORING_GROUPS] = 1;
    }

    // Oclgrind calls this before it makes the access.
    void note(const Access &access) {
        if (access.use != READS && access.memory->getAddressSpace() == oclgrind::AddrSpaceGlobal &&
            access.memory->isAddressValid(access.address, access.bytes))
            journal.add(access);
        if (role == COUNTED && !current.step->is_register)
            inspector.check(*current.step, access, current.item);
        launch.accesses.push_back(access);
    }

  private:
    Launch &launch;
    Role role;
    size_t number;
    bool is_first;
    oclgrind::WorkGroup group;
    Items items;
    History history;
    Counts *busy_location = nullptr;    // of its first load or store in global memory
    Counts *storing_location = nullptr; // of its first plain store there
    size_t time = 0;                    // in blocks that were run
    Value last_step = nullptr;
    std::set<const Loop *> begun;
    struct {
        const Step *step;
        std::optional<unsigned> item;
    } current = {};

    bool has_stopped() const {
        return last_step && gaps.count(last_step);
    }

    // Loads wait together, until something forbids a compiler to move the next one up to them.
    struct Batch {
        double age = 1; // it is closed at 1
        bool is_far = false;
    } global_batch, local_batch;

    void spend(double steps) {
        launch.steps_taken += steps;
        if ((launch.steps_left -= steps) < 0)
            throw Excuse{TOO_LONG};
    }

    // ---- the order of the blocks ----------------------------------------------------------------

    void run_function(Value function, const Lanes &lanes) {
        const std::vector<Block *> &order = launch.plan.functions[function];
        for (Block *block : order) { // an earlier group may have been cut short
            block->waiting.clear();
            block->latest_time = 0;
        }
        order[0]->waiting = lanes;
        run_blocks(order, nullptr);
    }

    // Runs one round of a loop, or all of a function.
    void run_blocks(const std::vector<Block *> &order, const Loop *loop) {
        for (Block *block : order)
            if (block->waiting.empty() || has_stopped())
                block->waiting.clear();
            else if (block->loop == loop)
                run_block(*block);
            else if (block->loop && block->loop->head == block && block->loop->outer == loop)
                run_loop(order, *block->loop);
    }

    void run_rounds(const std::vector<Block *> &order, const Loop &loop, double rounds) {
        for (size_t done = 0; double(done) < rounds && !loop.head->waiting.empty(); done++) {
            run_blocks(order, &loop);
            global_batch.age += 1 / loop.head->unrolling;
            local_batch.age += 1 / loop.head->unrolling;
        }
    }

    void run_loop(const std::vector<Block *> &order, const Loop &loop) {
        for (size_t tries = 0; !loop.head->waiting.empty(); tries++) {
            const size_t since = time + 1;
            const double steps_before = launch.steps_left;
            run_rounds(order, loop, 1);
            // A barrier that is missing between two rounds shows only if both are run.
            const bool wants_second = is_first && loop.has_barrier && begun.insert(&loop).second;
            if (!launch.may_skip || loop.head->waiting.empty() || wants_second || has_stopped())
                continue;
            std::sort(loop.head->waiting.begin(), loop.head->waiting.end());
            const double alike = rounds_alike(launch.plan, loop, items, since);
            // Loads wait once for all the rounds that are unrolled, so no window is shorter.
            const double affordable = WINDOW_STEPS / (steps_before - launch.steps_left);
            const double window = std::exp2(std::floor(
                std::log2(std::clamp(affordable, loop.head->unrolling, MOST_WINDOW_ROUNDS))));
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
        skip(loop, before);
        run_rounds(order, loop, warms_up);
        std::vector<Counts> start = counts;
        const double start_clock = history.clock;
        run_rounds(order, loop, window);
        if (has_stopped())
            return;
        if (loop.head->waiting.empty())
            throw Excuse{"a loop ends earlier than its counter says"};
        skip(loop, skipped - before);
        history.clock += (history.clock - start_clock) * skipped / window;
        add_counts(start, counts, -1);
        add_counts(counts, start, -skipped / window);
    }

    void skip(const Loop &loop, double rounds) {
        inspector.skip_rounds_of(loop, Course(loop, *items[loop.head->waiting[0]]));
        skip_rounds(loop, items, rounds);
    }

    void run_block(Block &block) {
        block.latest.swap(block.waiting);
        block.waiting.clear();
        block.latest_time = ++time;
        loaded.clear();
        stored.clear();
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
                current = {&step, lanes[i]};
                if (step.is_image && role == COUNTED &&
                    writes_outside_image(*items[lanes[i]], step.value))
                    inspector.note_stray_write(step);
                items[lanes[i]]->step();
                if (step.is_image)
                    gather_pixels(step, image_of(*items[lanes[i]], step.value), requests);
                else if (!step.is_register)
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
        location[SIMPLE_POWERS] += step.is_simple_power ? step.price.count * warps : 0;
        location[OTHER_POWERS] += step.is_other_power ? step.price.count * warps : 0;
        location[WIDENINGS] += step.is_widening ? warps : 0;
        if (role == COUNTED && launch.findings.handovers.is_order(step.value))
            for (const unsigned lane : lanes)
                inspector.pass_order(
                    step, items[lane]->getOperand(operand(step.value, 0)).getUInt(), lane);
        if (step.is_pick && !gaps.count(step.value))
            measure_gaps(step.value, lanes);
        if (step.callee)
            run_function(step.callee, lanes);
        else if (items[lanes[0]]->getState() == oclgrind::WorkItem::BARRIER)
            pass_barrier(step, lanes, warps);
    }

    void measure_gaps(Value comparison, const Lanes &lanes) {
        Gaps &seen = gaps[comparison] = {{INT64_MAX, INT64_MIN}};
        for (const unsigned lane : lanes) {
            const auto gap =
                int64_t(uint64_t(items[lane]->getOperand(operand(comparison, 0)).getSInt()) -
                        uint64_t(items[lane]->getOperand(operand(comparison, 1)).getSInt()));
            seen = {{std::min(seen.first, gap), std::max(seen.second, gap)}};
        }
    }

    // A GPU's compiler drops a load that the same block has made already, with no store since.
    // Oclgrind's misses many of those in an unrolled loop. A vector's components go together.
    bool is_repeated(const Step &step, std::vector<Request> &requests, unsigned warp) {
        if (requests.empty() || requests[0].space == oclgrind::AddrSpacePrivate)
            return false;
        const bool is_load = opcode(step.value) == LOAD && !LLVMGetVolatile(step.value);
        (is_load ? stored : loaded).clear();
        if (!is_load && opcode(step.value) != STORE)
            return false;
        if (step.vector_bytes) {
            const Request whole = requests[0].widened(step.vector_bytes);
            if (!is_load && stored.count(key_of(whole, warp)))
                return true;
            if (step.has_sibling)
                requests[0] = whole;
        }
        if (is_load)
            return !loaded.insert(key_of(requests[0], warp)).second;
        for (const Request &request : requests)
            stored.insert(key_of(request, warp));
        return false;
    }

    using RequestKey = std::tuple<unsigned, unsigned, size_t, Numbers>;
    std::set<RequestKey> loaded, stored;

    static RequestKey key_of(const Request &request, unsigned warp) {
        return {warp, request.space, request.bytes, request.addresses};
    }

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

    // Oclgrind loads each channel of each pixel that a filter blends. A GPU makes one request.
    void gather_pixels(const Step &step, const oclgrind::Image &image,
                       std::vector<Request> &requests) {
        spend(double(launch.accesses.size()));
        for (const Access &access : launch.accesses) {
            note_buffer(step, access);
            if (requests.empty())
                requests.push_back({oclgrind::AddrSpaceGlobal,
                                    access.use,
                                    pixel_bytes(image, *access.memory),
                                    {}});
            requests[0].addresses.push_back(
                tiled_address(image, requests[0].bytes, access.address));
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
        else
            launch.read.insert(buffer);
        if (access.use != WRITES && launch.unknown.count(buffer) && launch.plan.is_steered_by(step))
            throw Excuse{NEEDS_DATA};
        launch.buffers[step.location] = buffer;
        counts[step.location][LOADED_BYTES] += access.use != WRITES ? double(access.bytes) : 0;
        counts[step.location][STORED_BYTES] += access.use != READS ? double(access.bytes) : 0;
        if (access.use == WRITES && !storing_location)
            storing_location = &counts[step.location];
        if (launch.plan.from_data.count(step.address) || step.is_wait)
            launch.steered.insert(buffer);
        launch.array_bytes[step.location] = access.memory->getBuffer(access.address)->size;
    }

    void count_request(const Step &step, Request &request) {
        if (role == REHEARSED)
            return;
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
            launch.has_contended_swap |=
                step.is_swap && launch.targets[step.location].hot_share() > 0;
            is_far = true;
        } else {
            (step.is_image ? count_pixels : count_global)(request, location);
            location[STEERED] += double(launch.plan.from_data.count(step.address));
            if (!busy_location)
                busy_location = &location;
            is_far = history.add(request, location);
        }
        if (request.space == oclgrind::AddrSpaceGlobal && launch.plan.from_data.count(step.address))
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
        current = {&step, std::nullopt};
        group.clearBarrier();
        inspector.pass_barrier(step.is_wait
                                   ? CLK_LOCAL_MEM_FENCE
                                   : items[0]->getOperand(operand(step.value, 0)).getUInt());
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
        stored.clear();
    }
};

#endif
