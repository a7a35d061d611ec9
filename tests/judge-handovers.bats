#!/usr/bin/env bats
# Plain data that one work-group releases and another acquires is no race. With less, it is one.
# The verdicts follow from the memory model of OpenCL 2.0.

load helpers
load judging

LANGUAGE=$ROOT/tests/verdicts/language
TAKE='atomic_fetch_add_explicit\(tickets, 1, memory_order_acq_rel\)'
FENCE='atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order'
RELAXED='atomic_fetch_add_explicit(tickets, 1, memory_order_relaxed)'
ORDERED='atomic_fetch_add(tickets, 1)'
TICKET_LINE='s/if \(l == 0\) ticket = [^;]*;/'
SUM_LINE='s/if \(l == 3\) sums[^;]*;/'
LAST='s/ticket == groups - 1/'

# Reads rows of a name, a verdict, words of its line, and an edit of last-group.c, parted by "@".
variants_hold() {
    local rows row name verdict words edit
    needs_counter
    mapfile -t rows
    cp "$LANGUAGE/frame.h" .
    for row in "${rows[@]}"; do
        IFS=@ read -r name verdict words edit <<<"$row"
        vary "$LANGUAGE/last-group.c" "$name.c" "$edit"
        judge --tests "$LANGUAGE/tests" "$name.c"
        verdict_is "$name.c" "$verdict" "$words"
    done
}

@test "a ticket that releases and acquires hands the sums over, and a relaxed one does not" {
    variants_hold <<END
default@AC@saw no race@s/$TAKE/$ORDERED/
relaxed@UB@race in global memory@s/acq_rel/relaxed/
END
}

# bats test_tags=slow
@test "fences, a lock and a chain of two atomics hand data over too" {
    variants_hold <<END
scoped@AC@^  estimate: @s/acq_rel/seq_cst, memory_scope_device/
fenced@AC@saw no race@$TICKET_LINE if (l == 0) { ${FENCE}_release, memory_scope_device); ticket = $RELAXED; ${FENCE}_acquire, memory_scope_device); }/
one-item@AC@saw no race@s/l == [35]/l == 0/; s/barrier\(CLK_GLOBAL_MEM_FENCE[^;]*;//
lock@AC@saw no race@$SUM_LINE/; $LAST 0/; $TICKET_LINE if (l == 0) { uint free = 0; while (!atomic_compare_exchange_strong_explicit(tickets, \&free, 1, memory_order_acquire, memory_order_relaxed)) free = 0; sums[0] += sum; atomic_store_explicit(tickets, 0, memory_order_release); ticket = 0; }/
spin@AC@no estimate.*wait for each other@$SUM_LINE/; $LAST 0/; $TICKET_LINE if (l == 0) { while (atomic_exchange(tickets, 1)); sums[0] += sum; atomic_store(tickets, 0); ticket = 0; }/
chain@AC@saw no race@$TICKET_LINE if (l == 0) { uint odd = get_group_id(0) % 2; ticket = atomic_fetch_add(tickets + odd, 1) == (groups + 1 - odd) \/ 2 - 1 \&\& atomic_fetch_add(tickets + 2, 1) == 1; }/; $LAST ticket/
END
}

# bats test_tags=slow
@test "half an order, a narrow scope, a missing barrier or another race beside it is still a race" {
    variants_hold <<END
release@UB@race in global memory@s/acq_rel/release/
acquire@UB@race in global memory@s/acq_rel/acquire/
narrow@UB@race in global memory@s/acq_rel/acq_rel, memory_scope_work_group/
old@UB@race in global memory@$TICKET_LINE if (l == 0) { mem_fence(CLK_GLOBAL_MEM_FENCE); ticket = $RELAXED; mem_fence(CLK_GLOBAL_MEM_FENCE); }/
early@UB@race in global memory@s/barrier\(CLK_GLOBAL_MEM_FENCE\);//
unfenced@UB@global memory across a barrier with the wrong fence@s/CLK_GLOBAL_MEM_FENCE \| //
unasked@UB@race in global memory between lines 5 and 7@s/barrier\(CLK_LOCAL_MEM_FENCE\);/if (l == 0) atomic_fetch_add(tickets, 0); barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); if (i * i == 5184) ticket = sums[9];/
late@UB@race in global memory between lines 10 and 14@s/CLK_GLOBAL_MEM_FENCE \| CLK_LOCAL_MEM_FENCE\);/& if (l == 5) sum = sums[0];/
beside@UB@race in global memory at line 3@s/sum = 0;/& if (l == 1) sums[groups + 1] = i;/
copied@UB@race in global memory@s/for \(int k = 0/event_t e = async_work_group_copy(sums + groups + 1, terms, 1, 0); wait_group_events(1, \&e); &/
END
}
