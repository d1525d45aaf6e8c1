// The calls that read and set the words of memories.
#include "api/handle.h"
#include "sim/dump.h"

static const DebugInfo *debug_of(const wwsim_circuit *circuit)
{
    return &sim_layout(circuit->sim)->debug;
}

static bool check_memory(const wwsim_circuit *circuit, size_t number, Error *error)
{
    return handle_check(circuit, error) &&
           check_number("memory", number, debug_of(circuit)->memories.count, error);
}

EXPORTED wwsim_status wwsim_count_memories(const wwsim_circuit *circuit, size_t *count)
{
    Error error;
    const bool valid = handle_check(circuit, &error) && check_given(count, &error);
    if (valid)
        *count = debug_of(circuit)->memories.count;
    return call_finish(circuit, valid, NULL, &error);
}

EXPORTED wwsim_status wwsim_get_memory(const wwsim_circuit *circuit, size_t number,
                                       wwsim_memory *memory)
{
    Error error;
    const bool valid = check_memory(circuit, number, &error) && check_given(memory, &error);
    if (valid) {
        const MemoryRecord *own = &debug_of(circuit)->memories.items[number];
        *memory =
            (wwsim_memory){own->name, own->packing.width, own->packing.depth, own->packing.first};
    }
    return call_finish(circuit, valid, NULL, &error);
}

EXPORTED wwsim_status wwsim_find_memory(const wwsim_circuit *circuit, const char *name,
                                        size_t *number)
{
    CALL_BEGIN(NULL);
    Error error;
    const bool valid =
        handle_check(circuit, &error) && check_given(name, &error) && check_given(number, &error);
    const MemoryRecord *memory =
        valid ? contents_find(sim_layout(circuit->sim), name, &error) : NULL;
    if (memory)
        *number = (size_t)(memory - debug_of(circuit)->memories.items);
    return call_finish(circuit, memory != NULL, NULL, &error);
}

EXPORTED wwsim_status wwsim_read_memory(wwsim_circuit *circuit, size_t number, uint8_t *words)
{
    CALL_BEGIN(circuit);
    Error error;
    const bool valid = check_memory(circuit, number, &error) && check_given(words, &error);
    const Circuit *cells = valid ? handle_cells(circuit, &error) : NULL;
    const bool read = cells && dump_memory(cells, &cells->debug.memories.items[number],
                                           circuit->pool, words, &error);
    return call_finish(circuit, read, NULL, &error);
}

static bool set_first_words(Circuit *cells, size_t number, const uint8_t *words, size_t count,
                            Error *error)
{
    const MemoryRecord *memory = &cells->debug.memories.items[number];
    if (count > memory->packing.depth)
        return fail_input(error, "%zu words are more than the %u of '%s'", count,
                          memory->packing.depth, memory->name);
    uint8_t *bytes = memory_try(contents_size(memory), 1, error);
    const bool is_read = bytes && contents_check_words(memory, words, count, error) &&
                         contents_read(cells, memory, bytes, error);
    if (is_read && count)
        memcpy(bytes, words, count * contents_word_size(memory));
    const bool is_set = is_read && contents_write(cells, memory, bytes, error);
    free(bytes);
    return is_set;
}

// The Sim is made anew, so no engine goes on with what it knew of the old words.
static bool write_memory(wwsim_circuit *circuit, size_t number, const uint8_t *words, size_t count,
                         Error *error)
{
    if (!check_memory(circuit, number, error) || (count && !check_given(words, error)))
        return false;
    Circuit *copy = handle_copy_cells(circuit, error);
    if (copy && set_first_words(copy, number, words, count, error))
        return handle_restart(circuit, copy, NULL, error);
    circuit_destroy(copy);
    return false;
}

EXPORTED wwsim_status wwsim_write_memory(wwsim_circuit *circuit, size_t number,
                                         const uint8_t *words, size_t count)
{
    CALL_BEGIN(circuit);
    Error error;
    return call_finish(circuit, write_memory(circuit, number, words, count, &error), NULL, &error);
}
