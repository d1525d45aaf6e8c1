#include "render/exposure.h"

#include <math.h>

#define FADES_A_LENGTH 3.0F // time constants

void exposure_free(Exposure *exposure)
{
    wiring_free(&exposure->wiring);
    free(exposure->cells);
    exposure->cells = NULL;
    exposure->wiring = (Wiring){0};
    exposure->time = 0;
}

float exposure_level(const Exposure *exposure, uint32_t node)
{
    const Afterglow cell = exposure->cells[node];
    const uint32_t age = exposure->time - cell.time;
    if (cell.level == 0 || age >= exposure->length)
        return 0;
    return cell.level * expf(-FADES_A_LENGTH * (float)age / (float)exposure->length);
}

static bool begin(Exposure *exposure, const Circuit *circuit, Error *error)
{
    exposure_free(exposure);
    exposure->revision = circuit->revision;
    if (wiring_create(&exposure->wiring, circuit, error))
        exposure->cells = memory_try(exposure->wiring.nodes + 1, sizeof(Afterglow), error);
    return exposure->cells != NULL;
}

bool exposure_add(Exposure *exposure, const Circuit *circuit, Error *error)
{
    const bool is_current = exposure->cells && exposure->revision == circuit->revision;
    if (!is_current && !begin(exposure, circuit, error))
        return false;
    exposure->time++;
    for (size_t i = 0; i < circuit->bricks.count; i++) {
        const Brick *brick = &circuit->bricks.items[i];
        for (int32_t layer = 0; layer < BRICK_SIDE; layer++) {
            for (uint64_t heads = brick_heads(brick, layer); heads; heads &= heads - 1) {
                const uint32_t node =
                    wiring_node_in(&exposure->wiring, brick, layer, __builtin_ctzll(heads));
                exposure->cells[node] =
                    (Afterglow){exposure_level(exposure, node) + 1, exposure->time};
            }
        }
    }
    return true;
}

static bool add_present(Exposure *exposure, Sim *sim, Error *error)
{
    const Circuit *circuit = sim_cells(sim, error);
    return circuit && exposure_add(exposure, circuit, error);
}

bool exposure_advance(Exposure *exposure, Sim *sim, uint64_t target, Error *error)
{
    if (target - sim_generation(sim) > exposure->length) {
        exposure_free(exposure);
        if (!sim_advance(sim, target - exposure->length, error))
            return false;
    }
    if (!exposure->cells && !add_present(exposure, sim, error))
        return false;
    while (sim_generation(sim) < target)
        if (!sim_advance(sim, sim_generation(sim) + 1, error) || !add_present(exposure, sim, error))
            return false;
    return true;
}
