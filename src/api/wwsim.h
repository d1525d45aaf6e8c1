/* libwwsim: load, edit and step 3D WireWorld circuits.
 * Build with `pkg-config --cflags --libs wwsim`.
 *
 * A circuit belongs to one thread at a time, and separate circuits may be used at once. The library
 * prints nothing, handles no signal, and leaves no thread running between calls. It steps on the
 * CPU.
 *
 * Arrays of cells have a byte a cell, ordered [z][y][x]. */
#ifndef WWSIM_H
#define WWSIM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WWSIM_VERSION "0.3.0"

/* The numbers are the program's exit codes. */
typedef enum {
    WWSIM_OK = 0,
    WWSIM_BAD_INPUT = 2,     /* a bad file, option or argument; nothing has changed */
    WWSIM_SYSTEM_FAILURE = 3 /* memory or a write. If the next call fails too, free the circuit */
} wwsim_status;

enum {
    WWSIM_EMPTY,
    WWSIM_HEAD,
    WWSIM_TAIL,
    WWSIM_CONDUCTOR
};

typedef enum {
    WWSIM_UNDIRECTED,
    WWSIM_INPUT,
    WWSIM_OUTPUT
} wwsim_direction;

typedef struct {
    int32_t x, y, z;
} wwsim_vector;

typedef struct {
    const char *name; /* UTF-8 */
    wwsim_vector at;
    wwsim_direction direction;
} wwsim_port;

typedef struct {
    wwsim_vector size;
    int32_t neighborhood;
    uint64_t generation;
    uint64_t latency, spacing, cycle; /* 0 if the circuit records none */
    size_t ports;
} wwsim_info;

/* A register or wire of the source that a circuit was built from. */
typedef struct {
    const char *name;    /* its path below the top module, such as "cpu.pc" */
    int32_t left, right; /* as declared; the left bit is the most significant */
} wwsim_signal;

/* A RAM or ROM of that source. */
typedef struct {
    const char *name;      /* its path below the top module, such as "cpu.ram" */
    uint32_t width, depth; /* the bits of a word, and the words */
    int32_t first;         /* the address of the first word */
} wwsim_memory;

typedef struct wwsim_circuit wwsim_circuit;

const char *wwsim_version(void);
/* About this thread's last call that returned a status: the error, or else its warnings, a line
 * each, or else "". */
const char *wwsim_message(void);

/* These three store a new circuit, or NULL. `options` is NULL, or words as on the command line and
 * then NULL: "--engine", "graph", NULL. There are --engine, --threads, --memory and --neighborhood,
 * and for wwsim_load all the loading options. */
wwsim_status wwsim_load(const char *path, const char *const *options, wwsim_circuit **circuit);
/* With no `cells` it is empty. */
wwsim_status wwsim_create(wwsim_vector size, const uint8_t *cells, const char *const *options,
                          wwsim_circuit **circuit);
wwsim_status wwsim_copy(wwsim_circuit *original, wwsim_circuit **circuit);
/* It accepts NULL. */
void wwsim_free(wwsim_circuit *circuit);

/* In the format of the extension. The file is replaced atomically. */
wwsim_status wwsim_save(wwsim_circuit *circuit, const char *path);
/* A PNG picture of all the layers, as --sheet draws it. */
wwsim_status wwsim_save_sheet(wwsim_circuit *circuit, const char *path);

wwsim_status wwsim_get_info(const wwsim_circuit *circuit, wwsim_info *info);
/* Ports are numbered from 0. The name lasts until the next wwsim_set_ports, wwsim_sample or
 * wwsim_write_memory. */
wwsim_status wwsim_get_port(const wwsim_circuit *circuit, size_t number, wwsim_port *port);
wwsim_status wwsim_find_port(const wwsim_circuit *circuit, const char *name, size_t *number);
/* Adds each port on a wire cell, after the others, or changes the one of that name. A call costs a
 * copy of the circuit, discards the firings of the last step, and ends any sampling. */
wwsim_status wwsim_set_ports(wwsim_circuit *circuit, const wwsim_port *ports, size_t count);

/* The box of `size` from `origin` must be inside the circuit. */
wwsim_status wwsim_read(wwsim_circuit *circuit, wwsim_vector origin, wwsim_vector size,
                        uint8_t *cells);
wwsim_status wwsim_write(wwsim_circuit *circuit, wwsim_vector origin, wwsim_vector size,
                         const uint8_t *cells);
/* Makes ports heads now. Each of `names` is a port, or a bus with a value, as in "a=5". */
wwsim_status wwsim_pulse(wwsim_circuit *circuit, const char *const *names, size_t count);

/* Chooses the ports whose firings wwsim_step records. At first there are none. */
wwsim_status wwsim_probe(wwsim_circuit *circuit, const size_t *ports, size_t count);
/* Advances so many generations. If `seconds` is above 0, it returns early after about that long,
 * and wwsim_get_info tells how far it came. */
wwsim_status wwsim_step(wwsim_circuit *circuit, uint64_t generations, double seconds);
/* The generations at which a probed port was a head in the last wwsim_step. Both ends count, except
 * for a firing that the step before has counted. It stores the first `capacity` of them, and how
 * many there are. */
wwsim_status wwsim_firings(const wwsim_circuit *circuit, size_t port, uint64_t *generations,
                           size_t capacity, uint64_t *count);

wwsim_status wwsim_count_signals(const wwsim_circuit *circuit, size_t *count);
/* Signals are numbered from 0. The name lasts as a port's does. */
wwsim_status wwsim_get_signal(const wwsim_circuit *circuit, size_t number, wwsim_signal *signal);
/* Chooses the signals, buses and ports that wwsim_step reads once in each clock cycle, from the
 * next cycle to start, and stores the bits of each in `widths` unless that is NULL. No names end
 * the sampling. A call costs a copy of the circuit, and discards the firings of the last step. */
wwsim_status wwsim_sample(wwsim_circuit *circuit, const char *const *names, size_t count,
                          uint32_t *widths);
/* Takes up to `capacity` of the rows that are complete, and stores how many it took. A row is
 * complete about a latency after its cycle has started. It has the number of its cycle, and then
 * each value in (width + 63) / 64 words, the least significant first. */
wwsim_status wwsim_take_rows(wwsim_circuit *circuit, uint64_t *rows, size_t capacity,
                             size_t *count);

wwsim_status wwsim_count_memories(const wwsim_circuit *circuit, size_t *count);
/* Memories are numbered from 0. The name lasts as a port's does. */
wwsim_status wwsim_get_memory(const wwsim_circuit *circuit, size_t number, wwsim_memory *memory);
/* The end of a path, such as "ram", will do if only one memory has it. */
wwsim_status wwsim_find_memory(const wwsim_circuit *circuit, const char *name, size_t *number);
/* Stores all its words, each in (width + 7) / 8 bytes, the least significant first. In the middle
 * of a cycle they are those that the cycle leaves. */
wwsim_status wwsim_read_memory(wwsim_circuit *circuit, size_t number, uint8_t *words);
/* Sets the first `count` words, which it can do only at the start of a cycle. A call costs a copy
 * of the circuit, discards the firings of the last step, and ends any sampling. */
wwsim_status wwsim_write_memory(wwsim_circuit *circuit, size_t number, const uint8_t *words,
                                size_t count);

/* Steps `count` separate circuits of one size, which lie one after another in `cells`. For each
 * circuit, each of the `probes` and each generation from 0 to `generations`, in that order, `fired`
 * gets a byte that is 1 if the cell was a head. Without probes, both may be NULL. */
wwsim_status wwsim_step_many(uint8_t *cells, size_t count, wwsim_vector size, int32_t neighborhood,
                             uint64_t generations, const wwsim_vector *probes, size_t probe_count,
                             uint8_t *fired);

#ifdef __cplusplus
}
#endif

#endif
