// The circuits are bit-sliced: a cell is a vector with one bit for each circuit of a group, so one
// pass over the box steps the whole group. The box has a margin of one empty cell, which saves
// every test for an edge.
#include "engines/stack.h"

#include "engines/vector/count.h"

enum {
    GROUP = 64 * LANES // circuits
};

typedef struct {
    Bits wire, heads, tails;
    Count row;            // the heads among this cell and the two beside it on x
    Count same, adjacent; // what its layer adds to its own count, and to those above and below
} Site;

typedef struct {
    const Stack *stack;
    Box margined;
    size_t volume, tasks;
    uint32_t *places; // of each cell's site
    Site *sites;      // a margined box for each task
} Job;

typedef struct {
    const Job *job;
    Site *sites;
    size_t first, count; // circuits
} Group;

static void gather(const Group *group)
{
    const Job *job = group->job;
    const uint8_t *cells = job->stack->cells + group->first * job->volume;
    for (size_t cell = 0; cell < job->volume; cell++) {
        Bits low = {0}, high = {0};
        for (size_t i = 0; i < group->count; i++) {
            const uint64_t state = cells[i * job->volume + cell];
            low[i / 64] |= (state & 1) << i % 64;
            high[i / 64] |= (state >> 1) << i % 64;
        }
        group->sites[job->places[cell]] = (Site){low | high, low & ~high, high & ~low};
    }
}

static uint8_t bit_of(Bits bits, size_t circuit)
{
    return bits[circuit / 64] >> circuit % 64 & 1;
}

static void scatter(const Group *group)
{
    const Job *job = group->job;
    uint8_t *cells = job->stack->cells + group->first * job->volume;
    for (size_t cell = 0; cell < job->volume; cell++) {
        const Site *site = &group->sites[job->places[cell]];
        const Bits low = site->wire & ~site->tails, high = site->wire & ~site->heads;
        for (size_t i = 0; i < group->count; i++)
            cells[i * job->volume + cell] = (uint8_t)(bit_of(low, i) | bit_of(high, i) << 1);
    }
}

// The count is separable: along x, then y, then z.
static void step(const Group *group)
{
    const Job *job = group->job;
    const Neighborhood neighborhood = job->stack->neighborhood;
    const ptrdiff_t y = box_size(job->margined).x, z = y * box_size(job->margined).y;
    for (size_t cell = 0; cell < job->volume; cell++) {
        Site *site = &group->sites[job->places[cell]];
        site->row = count_bits(site[-1].heads, site->heads, site[1].heads);
    }
    for (size_t cell = 0; cell < job->volume; cell++) {
        Site *site = &group->sites[job->places[cell]];
        const Count square = add(site[-y].row, site->row, site[y].row),
                    plus = add(single(site[-y].heads), site->row, single(site[y].heads));
        site->same = count_in_same(neighborhood, square, plus);
        site->adjacent = count_in_adjacent(neighborhood, square, plus, site->heads);
    }
    for (size_t cell = 0; cell < job->volume; cell++) {
        Site *site = &group->sites[job->places[cell]];
        const Bits conductors = site->wire & ~(site->heads | site->tails);
        site->tails = site->heads;
        site->heads = fire(conductors, site[-z].adjacent, site->same, site[z].adjacent);
    }
}

static void record(const Group *group, uint64_t generation)
{
    const Stack *stack = group->job->stack;
    for (size_t probe = 0; probe < stack->probes.count; probe++) {
        const Site *site =
            &group->sites[box_index(group->job->margined, stack->probes.items[probe])];
        for (size_t i = 0; i < group->count; i++) {
            const size_t waveform = (group->first + i) * stack->probes.count + probe;
            stack->fired[waveform * (stack->generations + 1) + generation] = bit_of(site->heads, i);
        }
    }
}

static void step_share(void *context, size_t task)
{
    const Job *job = context;
    const Stack *stack = job->stack;
    Site *sites = job->sites + task * vec3_volume(box_size(job->margined));
    for (size_t first = task * GROUP; first < stack->count; first += job->tasks * GROUP) {
        const Group group = {job, sites, first, MIN(stack->count - first, GROUP)};
        gather(&group);
        record(&group, 0);
        for (uint64_t generation = 1; generation <= stack->generations; generation++) {
            step(&group);
            record(&group, generation);
        }
        scatter(&group);
    }
}

bool stack_step(const Stack *stack, Pool *pool, Error *error)
{
    const Box box = box_of_size(stack->size);
    Job job = {stack, box_grow(box, 1), vec3_volume(stack->size),
               MIN(howmany(stack->count, GROUP), (size_t)pool_threads(pool))};
    job.places = memory_try(job.volume, sizeof *job.places, error);
    job.sites = memory_try(job.tasks * vec3_volume(box_size(job.margined)), sizeof(Site), error);
    const bool ready = job.places && job.sites;
    if (ready) {
        for (size_t cell = 0; cell < job.volume; cell++)
            job.places[cell] = (uint32_t)box_index(job.margined, box_cell(box, cell));
        pool_run(pool, job.tasks, step_share, &job);
    }
    free(job.places);
    free(job.sites);
    return ready;
}
