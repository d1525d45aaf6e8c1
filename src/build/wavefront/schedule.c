#include "build/wavefront/schedule.h"

#include "base/heap.h"

enum {
    NODE_PLANES = 4 // that a node takes, beyond the travel between ideal spots
};

typedef struct {
    int32_t earliest, latest;
    uint32_t missing; // inputs that have not been scheduled
    uint32_t unread;  // by so many nodes
    bool done;
} Status;

typedef struct {
    const Logic *logic;
    Status *statuses;
    Heap due;
    int32_t now;
    uint32_t lanes;
    NodeSchedule schedule;
} Scheduler;

static int32_t edge_planes(const Logic *logic, uint32_t from, uint32_t to)
{
    return NODE_PLANES + spot_travel(logic->nodes.items[from].ideal, logic->nodes.items[to].ideal);
}

static void reset_statuses(const Scheduler *scheduler)
{
    const Logic *logic = scheduler->logic;
    for (uint32_t i = 0; i < logic->nodes.count; i++)
        scheduler->statuses[i] =
            (Status){0, scheduler->statuses[i].latest, node_arity(&logic->nodes.items[i]),
                     logic_fanout(logic, i)};
}

// Returns whether the reader now has all its inputs.
static bool deliver(const Scheduler *scheduler, uint32_t from, int32_t time, uint32_t reader)
{
    Status *status = &scheduler->statuses[reader];
    status->earliest = MAX(status->earliest, time + edge_planes(scheduler->logic, from, reader));
    return !--status->missing;
}

// The critical path method: forwards for the length, and backwards for each node's latest time.
static void find_latest_times(const Scheduler *scheduler)
{
    const Logic *logic = scheduler->logic;
    Status *statuses = scheduler->statuses;
    Indices order = {0};
    for (uint32_t i = 0; i < logic->nodes.count; i++)
        if (!statuses[i].missing)
            ARRAY_PUSH(order, i);
    int32_t length = 1;
    for (size_t i = 0; i < order.count; i++) {
        const uint32_t node = order.items[i];
        length = MAX(length, statuses[node].earliest + 1);
        for (uint32_t k = 0; k < logic_fanout(logic, node); k++)
            if (deliver(scheduler, node, statuses[node].earliest, logic_readers(logic, node)[k]))
                ARRAY_PUSH(order, logic_readers(logic, node)[k]);
    }
    for (size_t i = order.count; i--;) {
        const uint32_t node = order.items[i];
        // A store must come after all that read its register.
        int32_t latest = length + (logic->nodes.items[node].kind == NODE_STORE);
        for (uint32_t k = 0; k < logic_fanout(logic, node); k++) {
            const uint32_t reader = logic_readers(logic, node)[k];
            latest = MIN(latest, statuses[reader].latest - edge_planes(logic, node, reader));
        }
        statuses[node].latest = node_is_source(&logic->nodes.items[node]) ? 0 : latest;
    }
    ARRAY_FREE(order);
}

static bool has_own_lane(const Node *node)
{
    return node->is_output || node->kind == NODE_REGISTER || node->kind == NODE_STORE;
}

static bool may_come_early(const Scheduler *scheduler, uint32_t number)
{
    const Node *nodes = scheduler->logic->nodes.items, *node = &nodes[number];
    const Status *statuses = scheduler->statuses;
    if (statuses[number].missing || statuses[number].done)
        return false;
    if (node->kind == NODE_STORE)
        return !statuses[node->partner].unread;
    for (uint32_t pin = 0; pin < node_arity(node); pin++)
        if (statuses[node->inputs[pin]].unread == 1 && !has_own_lane(&nodes[node->inputs[pin]]))
            return true;
    return false;
}

static void enqueue(Scheduler *scheduler, uint32_t node, int32_t time)
{
    if (!heap_push(&scheduler->due, (uint64_t)time, node, &(Error){0}))
        memory_exhausted();
}

static void offer(Scheduler *scheduler, uint32_t node)
{
    if (may_come_early(scheduler, node))
        enqueue(scheduler, node, MAX(scheduler->statuses[node].earliest, scheduler->now));
}

static void note_reading(Scheduler *scheduler, uint32_t input)
{
    const Logic *logic = scheduler->logic;
    const Node *node = &logic->nodes.items[input];
    const uint32_t unread = --scheduler->statuses[input].unread;
    for (uint32_t k = 0; k < logic_fanout(logic, input) && unread == 1; k++)
        offer(scheduler, logic_readers(logic, input)[k]);
    if (!unread && node->kind == NODE_REGISTER)
        offer(scheduler, node->partner);
    if (!unread && !has_own_lane(node))
        scheduler->lanes--;
}

static void appoint(Scheduler *scheduler, uint32_t number)
{
    const Logic *logic = scheduler->logic;
    const Node *node = &logic->nodes.items[number];
    scheduler->statuses[number].done = true;
    scheduler->lanes += node->kind != NODE_STORE;
    NodeSchedule *schedule = &scheduler->schedule;
    schedule->most_lanes = MAX(schedule->most_lanes, scheduler->lanes);
    for (uint32_t pin = 0; pin < node_arity(node); pin++)
        note_reading(scheduler, node->inputs[pin]);
    for (uint32_t k = 0; k < logic_fanout(logic, number); k++)
        if (deliver(scheduler, number, scheduler->now, logic_readers(logic, number)[k]))
            offer(scheduler, logic_readers(logic, number)[k]);
    ARRAY_PUSH(schedule->list, (ScheduledNode){number, scheduler->now, scheduler->lanes});
}

NodeSchedule schedule_create(const Logic *logic)
{
    Scheduler scheduler = {logic, memory_zeroed(logic->nodes.count, sizeof(Status))};
    reset_statuses(&scheduler);
    find_latest_times(&scheduler);
    reset_statuses(&scheduler);
    for (uint32_t i = 0; i < logic->nodes.count; i++)
        enqueue(&scheduler, i, scheduler.statuses[i].latest);
    while (scheduler.due.count) {
        const HeapEntry entry = heap_pop(&scheduler.due);
        if (scheduler.statuses[entry.value].done)
            continue;
        scheduler.now = (int32_t)entry.key;
        appoint(&scheduler, (uint32_t)entry.value);
    }
    scheduler.schedule.length = scheduler.now;
    free(scheduler.statuses);
    ARRAY_FREE(scheduler.due);
    return scheduler.schedule;
}
