#include "base/units.h"

#include "base/array.h"

#include <stdio.h>

typedef struct {
    double size;
    const char *name;
} Unit;

// `units` are in rising order.
static Measure in_units(double value, const Unit *units, size_t count)
{
    while (count > 1 && value < units[count - 1].size)
        count--;
    value /= units[count - 1].size;
    Measure measure;
    snprintf(measure.text, sizeof measure.text, value >= 100 && value < 1e6 ? "%.0f%s" : "%.3g%s",
             value, units[count - 1].name);
    return measure;
}

Measure units_duration(double seconds)
{
    static const Unit units[] = {{1e-3, " ms"}, {1, " s"},        {60, " min"},
                                 {3600, " h"},  {86400, " days"}, {31557600, " years"}};
    return in_units(seconds, units, COUNT_OF(units));
}

Measure units_amount(double amount)
{
    static const Unit units[] = {{1, ""}, {1e3, "k"}, {1e6, "M"}, {1e9, "G"}};
    return in_units(amount, units, COUNT_OF(units));
}

Measure units_bytes(double bytes)
{
    static const Unit units[] = {{1, " B"}, {0x1p10, " KiB"}, {0x1p20, " MiB"}, {0x1p30, " GiB"}};
    return in_units(bytes, units, COUNT_OF(units));
}
