#include "verify/script/claims.h"

static const Range never = {0, 0}, at_least_once = {1, UINT64_MAX},
                   at_least_twice = {2, UINT64_MAX};

static Range count_of_bit(const Signal *signal, uint64_t value, uint32_t bit)
{
    return (value ^ signal->inverted) >> bit & 1 ? at_least_once : never;
}

static bool claims_of_value(const Step *step, ClaimVisitor *visit, void *context)
{
    const Signal *signal = &step->signal;
    for (uint32_t place = 0; place < signal->width; place++) {
        const uint64_t due = step->generations.items[place];
        const Claim claim = {signal->ports[place],
                             {due, due},
                             count_of_bit(signal, step->number, signal->width - 1 - place)};
        if (claim.port != SIGNAL_NO_PORT && !visit(context, &claim))
            return false;
    }
    return true;
}

bool claims_of_step(const Step *step, uint64_t now, ClaimVisitor *visit, void *context)
{
    const uint32_t port = step->signal.ports[0];
    if (step->kind == EXPECT_VALUE)
        return claims_of_value(step, visit, context);
    if (step->kind == EXPECT_FIRINGS)
        return visit(context, &(Claim){port, {step->since, now}, step->firings});
    if (step->kind == EXPECT_FIRES_EVERY)
        return visit(context, &(Claim){port, {step->since, now}, at_least_twice, step->number});

    uint64_t silent_from = step->since;
    for (size_t i = 0; i < step->generations.count; i++) {
        const uint64_t due = step->generations.items[i];
        if (silent_from < due && !visit(context, &(Claim){port, {silent_from, due - 1}, never}))
            return false;
        if (!visit(context, &(Claim){port, {due, due}, at_least_once}))
            return false;
        silent_from = due + 1;
    }
    return silent_from > now || visit(context, &(Claim){port, {silent_from, now}, never});
}

bool claims_of_row(const Table *table, size_t row, uint64_t entered, ClaimVisitor *visit,
                   void *context)
{
    Value expected = {0};
    for (size_t i = table->input_pins; i < table->pins.count; i++) {
        const Pin *pin = &table->pins.items[i];
        if (i == table->input_pins || pin->column != pin[-1].column)
            expected = table_value(table, row, pin->column);
        const Claim claim = {
            pin->port,
            {entered + pin->window.first, entered + pin->window.last},
            count_of_bit(&table->columns.items[pin->column], expected.number, pin->bit)};
        if (!expected.unchecked && !visit(context, &claim))
            return false;
    }
    return true;
}
