#include "engines/graph/delay.h"

enum {
    LEAST_PRUNING = 1024
};

// The clock starts here, so that no electron of a loaded state entered before 0.
#define FIRST_GENERATION (UINT64_C(1) << 32)
#define FOREVER UINT64_MAX

bool delays_create(DelayLines *delays, const Network *network, Error *error)
{
    const size_t lines = 2 * network->chains.count;
    delays->network = network;
    delays->lines = memory_try(lines, sizeof(DelayLine), error);
    if (!delays->lines || !ARRAY_TRY_RESERVE(delays->arrived, lines, error))
        return false;
    uint32_t room = 0;
    for (size_t i = 0; i < lines; i++) {
        const Chain *chain = &network->chains.items[i / 2];
        if (chain->is_loop)
            continue;
        // Electrons that survive are at least three cells apart.
        delays->lines[i] = (DelayLine){.exit = chain->ends[1 - i % 2],
                                       .queue = room,
                                       .length = (uint16_t)chain->length,
                                       .capacity = (uint16_t)(chain->length / 3 + 2)};
        room += delays->lines[i].capacity;
    }
    delays->arrivals = memory_try(room, sizeof *delays->arrivals, error);
    return delays->arrivals != NULL;
}

void delays_free(DelayLines *delays)
{
    free(delays->lines);
    free(delays->arrivals);
    ARRAY_FREE(delays->arrived);
    ARRAY_FREE(delays->strays);
    ARRAY_FREE(delays->loaded_heads);
    ARRAY_FREE(delays->loaded_tails);
}

static size_t ring_index(const DelayLine *line, uint32_t place)
{
    const uint32_t index = line->front + place;
    return line->queue + (index < line->capacity ? index : index - line->capacity);
}

// When the electron at this place in the queue is in the delay line's last cell.
static uint64_t arrival_of(const DelayLines *delays, const DelayLine *line, uint32_t place)
{
    return delays->now + (uint16_t)(delays->arrivals[ring_index(line, place)] - delays->now);
}

static uint64_t entry_of(const DelayLines *delays, const DelayLine *line, uint32_t place)
{
    return arrival_of(delays, line, place) + 1 - line->length;
}

static void dequeue(DelayLine *line)
{
    line->front = line->front + 1 == line->capacity ? 0 : (uint16_t)(line->front + 1);
    line->count--;
}

static void put_on_wheel(DelayLines *delays, uint32_t number, uint64_t generation)
{
    const size_t slot = generation % WHEEL_SLOTS;
    delays->lines[number].on_wheel = true;
    delays->lines[number].next_due = delays->wheel[slot];
    delays->wheel[slot] = number;
    delays->slots_in_use[slot / 64] |= UINT64_C(1) << slot % 64;
}

static void enqueue(DelayLines *delays, uint32_t number, uint64_t entered)
{
    DelayLine *line = &delays->lines[number];
    const uint64_t arrival = entered + line->length - 1;
    delays->arrivals[ring_index(line, line->count++)] = (uint16_t)arrival;
    if (!line->on_wheel)
        put_on_wheel(delays, number, arrival);
}

// Two electrons are `gap` cells apart at a generation, and closing.
static void collide(Stray *one, Stray *other, uint64_t generation, uint64_t gap)
{
    one->last = generation + gap / 2;
    // Across an even gap they merge into one head, which is drawn as the first of them.
    other->last = gap % 2 ? one->last : one->last - 1;
}

void delays_enter(DelayLines *delays, uint32_t number)
{
    DelayLine *line = &delays->lines[number], *opposite = &delays->lines[number ^ 1];
    if (delays->now < line->entrance_free)
        return;
    const uint64_t entered = delays->now + 1;
    line->entrance_free = entered + 2;
    if (!opposite->count) {
        enqueue(delays, number, entered);
        return;
    }
    Stray oncoming = {entry_of(delays, opposite, 0), .line = number ^ 1};
    Stray entering = {entered, .line = number};
    collide(&oncoming, &entering, entered, arrival_of(delays, opposite, 0) - entered);
    dequeue(opposite);
    ARRAY_PUSH(delays->strays, oncoming);
    ARRAY_PUSH(delays->strays, entering);
}

bool delays_make_room(DelayLines *delays, Error *error)
{
    if (delays->strays.count > delays->next_pruning) {
        size_t kept = 0;
        for (size_t i = 0; i < delays->strays.count; i++)
            if (delays->strays.items[i].last >= delays->now - 1)
                delays->strays.items[kept++] = delays->strays.items[i];
        delays->strays.count = kept;
        delays->next_pruning = 2 * kept + LEAST_PRUNING;
    }
    return ARRAY_TRY_RESERVE(delays->strays,
                             delays->strays.count + 4 * delays->network->chains.count, error);
}

void delays_collect_arrivals(DelayLines *delays)
{
    const size_t slot = delays->now % WHEEL_SLOTS;
    uint32_t next = delays->wheel[slot];
    delays->wheel[slot] = NO_LINE;
    delays->slots_in_use[slot / 64] &= ~(UINT64_C(1) << slot % 64);
    delays->arrived.count = 0;
    delays->arrived_at = delays->now;
    while (next != NO_LINE) {
        const uint32_t number = next;
        DelayLine *line = &delays->lines[number];
        next = line->next_due;
        line->on_wheel = false;
        if (line->count && arrival_of(delays, line, 0) == delays->now) {
            dequeue(line);
            delays->lines[number ^ 1].entrance_free = delays->now + 2;
            delays->arrived.items[delays->arrived.count++] = number;
        }
        if (line->count)
            put_on_wheel(delays, number, arrival_of(delays, line, 0));
    }
}

uint64_t delays_time_to_arrival(const DelayLines *delays, uint64_t most)
{
    for (uint64_t wait = 0; wait < MIN(most, WHEEL_SLOTS);) {
        const size_t slot = (delays->now + wait) % WHEEL_SLOTS;
        const uint64_t ahead = delays->slots_in_use[slot / 64] >> slot % 64;
        if (ahead)
            return MIN(wait + (uint64_t)__builtin_ctzll(ahead), most);
        wait += 64 - slot % 64;
    }
    return most;
}

// Loading one chain. Its electrons are appended to the strays in the order of their cells, and are
// paired like brackets: one that moves forwards meets the next unpaired one that moves back.
typedef struct {
    DelayLines *delays;
    const Chain *chain;
    uint32_t forwards;                          // the delay line
    ARRAY(size_t) moving_forwards, moving_back; // the strays that are still unpaired
} LineLoader;

// The cell where a stray is now, counted from the chain's first.
static uint64_t place_on_line(const LineLoader *loader, const Stray *stray)
{
    const uint64_t travelled = loader->delays->now - stray->entered;
    return stray->line == loader->forwards ? travelled : loader->chain->length - 1 - travelled;
}

// `extra` is the length of a loop, if they meet across its seam.
static void pair_with_last_forwards(LineLoader *loader, size_t back_number, uint64_t extra)
{
    Stray *strays = loader->delays->strays.items, *back = &strays[back_number];
    Stray *forwards = &strays[loader->moving_forwards.items[--loader->moving_forwards.count]];
    collide(forwards, back, loader->delays->now,
            place_on_line(loader, back) + extra - place_on_line(loader, forwards));
}

// Whether a head at `place` sends an electron towards the cell `step` further on. One at the end of
// a chain always does, and leaves it to the junction what comes of that.
static bool sends(const LineLoader *loader, const Circuit *circuit, int64_t place, int64_t step)
{
    const int64_t length = loader->chain->length, next = place + step;
    if (!loader->chain->is_loop && (next < 0 || next == length))
        return true;
    const Location *cells = loader->delays->network->cells + loader->chain->first;
    return location_cell(circuit, cells[(next + length) % length]) == CELL_CONDUCTOR;
}

static bool load_head(LineLoader *loader, const Circuit *circuit, uint32_t place, Error *error)
{
    DelayLines *delays = loader->delays;
    if (!ARRAY_TRY_RESERVE(delays->strays, delays->strays.count + 2, error))
        return false;
    if (sends(loader, circuit, place, -1)) {
        const uint64_t travelled = loader->chain->length - 1 - place;
        ARRAY_PUSH(delays->strays, (Stray){delays->now - travelled, FOREVER, loader->forwards + 1});
        if (loader->moving_forwards.count)
            pair_with_last_forwards(loader, delays->strays.count - 1, 0);
        else if (!ARRAY_TRY_PUSH(loader->moving_back, error, delays->strays.count - 1))
            return false;
    }
    if (!sends(loader, circuit, place, 1))
        return true;
    ARRAY_PUSH(delays->strays, (Stray){delays->now - place, FOREVER, loader->forwards});
    return ARRAY_TRY_PUSH(loader->moving_forwards, error, delays->strays.count - 1);
}

static void enqueue_stray(DelayLines *delays, size_t number)
{
    Stray *stray = &delays->strays.items[number];
    enqueue(delays, stray->line, stray->entered);
    stray->last = 0;
}

static void open_lane(DelayLines *delays, uint32_t number, Cell entrance)
{
    static const uint64_t waits[CELL_STATES] = {[CELL_HEAD] = 2, [CELL_TAIL] = 1};
    DelayLine *line = &delays->lines[number];
    line->entrance_free = delays->now + waits[entrance];
    line->count = 0;
    line->on_wheel = false;
}

static bool load_line(LineLoader *loader, const Circuit *circuit, Error *error)
{
    DelayLines *delays = loader->delays;
    const Chain *chain = loader->chain;
    const Location *cells = delays->network->cells + chain->first;
    loader->moving_forwards.count = loader->moving_back.count = 0;
    for (uint32_t place = 0; place < chain->length; place++) {
        const Cell cell = location_cell(circuit, cells[place]);
        if (cell == CELL_CONDUCTOR)
            continue;
        Indices *loaded = cell == CELL_HEAD ? &delays->loaded_heads : &delays->loaded_tails;
        if (!ARRAY_TRY_PUSH(*loaded, error, chain->first + place))
            return false;
        if (cell == CELL_HEAD && !load_head(loader, circuit, place, error))
            return false;
    }
    if (chain->is_loop) {
        for (size_t i = 0; i < loader->moving_back.count && loader->moving_forwards.count; i++)
            pair_with_last_forwards(loader, loader->moving_back.items[i], chain->length);
        return true;
    }
    open_lane(delays, loader->forwards, location_cell(circuit, cells[0]));
    open_lane(delays, loader->forwards + 1, location_cell(circuit, cells[chain->length - 1]));
    for (size_t i = 0; i < loader->moving_back.count; i++)
        enqueue_stray(delays, loader->moving_back.items[i]);
    for (size_t i = loader->moving_forwards.count; i > 0; i--)
        enqueue_stray(delays, loader->moving_forwards.items[i - 1]);
    return true;
}

bool delays_load(DelayLines *delays, const Circuit *circuit, Error *error)
{
    delays->now = delays->loaded = FIRST_GENERATION;
    delays->arrived.count = delays->strays.count = delays->next_pruning = 0;
    delays->loaded_heads.count = delays->loaded_tails.count = 0;
    for (size_t slot = 0; slot < WHEEL_SLOTS; slot++)
        delays->wheel[slot] = NO_LINE;
    memset(delays->slots_in_use, 0, sizeof delays->slots_in_use);

    LineLoader loader = {delays};
    bool loaded = true;
    for (uint32_t i = 0; i < delays->network->chains.count && loaded; i++) {
        loader.chain = &delays->network->chains.items[i];
        loader.forwards = 2 * i;
        loaded = load_line(&loader, circuit, error);
    }
    ARRAY_FREE(loader.moving_forwards);
    ARRAY_FREE(loader.moving_back);
    return loaded;
}

typedef struct {
    const DelayLines *delays;
    ElectronVisitor *visit;
    void *context;
} Drawing;

// An electron is a head where it is now, and a tail where it was a generation ago.
static void draw(const Drawing *drawing, Stray electron)
{
    const DelayLines *delays = drawing->delays;
    const Chain *chain = &delays->network->chains.items[electron.line / 2];
    for (uint64_t age = 0; age < 2; age++) {
        const uint64_t generation = delays->now - age;
        if (generation <= delays->loaded || generation < electron.entered ||
            generation > electron.last)
            continue;
        const uint64_t travelled = (generation - electron.entered) % chain->length;
        const uint64_t place = electron.line % 2 ? chain->length - 1 - travelled : travelled;
        drawing->visit(drawing->context, chain->first + (uint32_t)place,
                       age ? CELL_TAIL : CELL_HEAD);
    }
}

static void draw_all(const Drawing *drawing, const Indices *cells, Cell cell)
{
    for (size_t i = 0; i < cells->count; i++)
        drawing->visit(drawing->context, cells->items[i], cell);
}

static void draw_slot(const Drawing *drawing, size_t slot)
{
    const DelayLines *delays = drawing->delays;
    for (uint32_t number = delays->wheel[slot]; number != NO_LINE;
         number = delays->lines[number].next_due) {
        const DelayLine *line = &delays->lines[number];
        for (uint32_t place = 0; place < line->count; place++)
            draw(drawing, (Stray){entry_of(delays, line, place), FOREVER, number});
    }
}

void delays_visit(const DelayLines *delays, ElectronVisitor *visit, void *context)
{
    const Drawing drawing = {delays, visit, context};
    if (delays->now == delays->loaded) {
        draw_all(&drawing, &delays->loaded_heads, CELL_HEAD);
        draw_all(&drawing, &delays->loaded_tails, CELL_TAIL);
        return;
    }
    if (delays->now == delays->loaded + 1)
        draw_all(&drawing, &delays->loaded_heads, CELL_TAIL);

    for (size_t word = 0; word < COUNT_OF(delays->slots_in_use); word++)
        for (uint64_t slots = delays->slots_in_use[word]; slots; slots &= slots - 1)
            draw_slot(&drawing, word * 64 + (size_t)__builtin_ctzll(slots));
    for (size_t i = 0; i < delays->arrived.count; i++) {
        const uint32_t line = delays->arrived.items[i];
        const uint64_t last = delays->arrived_at;
        draw(&drawing, (Stray){last + 1 - delays->lines[line].length, last, line});
    }
    for (size_t i = 0; i < delays->strays.count; i++)
        draw(&drawing, delays->strays.items[i]);
}
