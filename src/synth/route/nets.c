#include "synth/route/nets.h"

Nets nets_create(size_t count)
{
    return (Nets){.newest = memory_zeroed(count + 1, sizeof(size_t))};
}

void nets_free(Nets *nets)
{
    ARRAY_FREE(nets->cells);
    free(nets->newest);
    map_free(&nets->places);
}

bool nets_push(Nets *nets, uint32_t net, Vec3 at, int64_t age, Error *error)
{
    if (!ARRAY_TRY_PUSH(nets->cells, error, (NetCell){at, net, age, nets->newest[net]}))
        return false;
    nets->newest[net] = nets->cells.count;
    return map_try_put(&nets->places, vec3_wrapped_key(at), nets->cells.count, error);
}

Vec3 nets_pop(Nets *nets)
{
    const NetCell *cell = &nets->cells.items[--nets->cells.count];
    nets->newest[cell->net] = cell->previous;
    return cell->at;
}

static const NetCell *find_cell(const Nets *nets, uint32_t net, Vec3 at)
{
    const uint64_t number = map_get(&nets->places, vec3_wrapped_key(at));
    if (!number || number > nets->cells.count)
        return NULL;
    const NetCell *cell = &nets->cells.items[number - 1];
    return cell->net == net && vec3_equal(cell->at, at) ? cell : NULL;
}

static uint32_t count_around(const Nets *nets, uint32_t net, Vec3 at, int64_t age)
{
    uint32_t count = 0;
    for (int32_t i = 0; i < AROUND; i++) {
        const NetCell *cell = find_cell(nets, net, vec3_add(at, vec3_around(i)));
        count += cell && cell->age == age;
    }
    return count;
}

// A cell beside a straight wire touches three of its cells. It fires together with the middle one,
// and the third then sees two heads, which is as good as one. A third head would silence it.
bool nets_may_branch(const Nets *nets, const NetCell *parent, Vec3 at, uint32_t touched)
{
    uint32_t own = 0, feeders = 0;
    for (int32_t i = 0; i < AROUND; i++) {
        const NetCell *cell = find_cell(nets, parent->net, vec3_add(at, vec3_around(i)));
        if (!cell)
            continue;
        const int64_t later = cell->age - parent->age;
        if (i == AROUND_CENTER || later < 0 || later > 2)
            return false;
        if (later == 2 && count_around(nets, parent->net, cell->at, cell->age - 1) > 1)
            return false;
        feeders += later == 0;
        own++;
    }
    return own == touched && feeders <= 2;
}
