#include "synth/place/schedule.h"

#include "base/heap.h"

enum {
    GATE_PLANES = 4 // that a gate takes, beyond the travel between ideal points
};

typedef struct {
    int32_t earliest, latest;
    uint32_t missing; // inputs that have not been scheduled
    uint32_t unread;  // by so many gates
    bool done;
} Status;

typedef struct {
    const Netlist *netlist;
    Status *statuses;
    Heap due;
    int32_t now;
    uint32_t tracks;
    GateSchedule schedule;
} Scheduler;

static int32_t edge_planes(const Netlist *netlist, uint32_t from, uint32_t to)
{
    const Gate *source = &netlist->gates.items[from], *reader = &netlist->gates.items[to];
    if (source->kind == GATE_ACCESS || reader->kind == GATE_ACCESS)
        return 1;
    return (reader->kind == GATE_DELAY ? delay_line_planes((int32_t)reader->inputs[1])
                                       : GATE_PLANES) +
           grid_point_travel(source->ideal, reader->ideal);
}

static void reset_statuses(const Scheduler *scheduler)
{
    const Netlist *netlist = scheduler->netlist;
    for (uint32_t i = 0; i < netlist->gates.count; i++)
        scheduler->statuses[i] =
            (Status){0, scheduler->statuses[i].latest, gate_arity(&netlist->gates.items[i]),
                     netlist_fanout(netlist, i)};
}

// Returns whether the reader now has all its inputs.
static bool deliver(const Scheduler *scheduler, uint32_t from, int32_t time, uint32_t reader)
{
    Status *status = &scheduler->statuses[reader];
    status->earliest = MAX(status->earliest, time + edge_planes(scheduler->netlist, from, reader));
    return !--status->missing;
}

// The critical path method: forwards for the length, and backwards for each gate's latest time.
static void find_latest_times(const Scheduler *scheduler)
{
    const Netlist *netlist = scheduler->netlist;
    Status *statuses = scheduler->statuses;
    Indices order = {0};
    for (uint32_t i = 0; i < netlist->gates.count; i++)
        if (!statuses[i].missing)
            ARRAY_PUSH(order, i);
    int32_t length = 1;
    for (size_t i = 0; i < order.count; i++) {
        const uint32_t gate = order.items[i];
        length = MAX(length, statuses[gate].earliest + 1);
        for (uint32_t k = 0; k < netlist_fanout(netlist, gate); k++)
            if (deliver(scheduler, gate, statuses[gate].earliest,
                        netlist_readers(netlist, gate)[k]))
                ARRAY_PUSH(order, netlist_readers(netlist, gate)[k]);
    }
    for (size_t i = order.count; i--;) {
        const uint32_t gate = order.items[i];
        // A store must come after all that read its register.
        int32_t latest = length + (netlist->gates.items[gate].kind == GATE_STORE);
        for (uint32_t k = 0; k < netlist_fanout(netlist, gate); k++) {
            const uint32_t reader = netlist_readers(netlist, gate)[k];
            latest = MIN(latest, statuses[reader].latest - edge_planes(netlist, gate, reader));
        }
        statuses[gate].latest = gate_is_source(&netlist->gates.items[gate]) ? 0 : latest;
    }
    ARRAY_FREE(order);
}

static bool has_own_track(const Gate *gate)
{
    return gate->is_output || gate->kind == GATE_REGISTER || gate->kind == GATE_STORE ||
           gate->kind == GATE_ACCESS;
}

static bool may_come_early(const Scheduler *scheduler, uint32_t number)
{
    const Gate *gates = scheduler->netlist->gates.items, *gate = &gates[number];
    const Status *statuses = scheduler->statuses;
    if (statuses[number].missing || statuses[number].done)
        return false;
    if (gate->kind == GATE_ACCESS || gate->kind == GATE_READ)
        return true;
    if (gate->kind == GATE_STORE)
        return !statuses[gate->partner].unread;
    for (uint32_t pin = 0; pin < gate_arity(gate); pin++)
        if (statuses[gate->inputs[pin]].unread == 1 && !has_own_track(&gates[gate->inputs[pin]]))
            return true;
    return false;
}

static void enqueue(Scheduler *scheduler, uint32_t gate, int32_t time)
{
    if (!heap_push(&scheduler->due, (uint64_t)time, gate, &(Error){0}))
        memory_exhausted();
}

static void offer(Scheduler *scheduler, uint32_t gate)
{
    if (may_come_early(scheduler, gate))
        enqueue(scheduler, gate, MAX(scheduler->statuses[gate].earliest, scheduler->now));
}

static void note_reading(Scheduler *scheduler, uint32_t input)
{
    const Netlist *netlist = scheduler->netlist;
    const Gate *gate = &netlist->gates.items[input];
    const uint32_t unread = --scheduler->statuses[input].unread;
    for (uint32_t k = 0; k < netlist_fanout(netlist, input) && unread == 1; k++)
        offer(scheduler, netlist_readers(netlist, input)[k]);
    if (!unread && gate->kind == GATE_REGISTER)
        offer(scheduler, gate->partner);
    if (!unread && !has_own_track(gate))
        scheduler->tracks--;
}

static void appoint(Scheduler *scheduler, uint32_t number)
{
    const Netlist *netlist = scheduler->netlist;
    const Gate *gate = &netlist->gates.items[number];
    scheduler->statuses[number].done = true;
    if (gate->kind == GATE_ACCESS)
        scheduler->tracks += netlist_fanout(netlist, number);
    else
        scheduler->tracks += gate->kind != GATE_STORE && gate->kind != GATE_READ;
    GateSchedule *schedule = &scheduler->schedule;
    schedule->most_tracks = MAX(schedule->most_tracks, scheduler->tracks);
    for (uint32_t pin = 0; pin < gate_arity(gate); pin++)
        note_reading(scheduler, gate_input(gate, pin));
    for (uint32_t k = 0; k < netlist_fanout(netlist, number); k++)
        if (deliver(scheduler, number, scheduler->now, netlist_readers(netlist, number)[k]))
            offer(scheduler, netlist_readers(netlist, number)[k]);
    ARRAY_PUSH(schedule->list, (ScheduledGate){number, scheduler->now, scheduler->tracks});
}

GateSchedule schedule_create(const Netlist *netlist)
{
    Scheduler scheduler = {netlist, memory_zeroed(netlist->gates.count, sizeof(Status))};
    reset_statuses(&scheduler);
    find_latest_times(&scheduler);
    reset_statuses(&scheduler);
    for (uint32_t i = 0; i < netlist->gates.count; i++)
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
