// Measurements in words, to three figures.
#pragma once

typedef struct {
    char text[32];
} Measure;

// Such as "40 ms" or "2.5 days".
Measure units_duration(double seconds);
// Such as "600 KiB".
Measure units_bytes(double bytes);
// Such as "950" or "1.2M".
Measure units_amount(double amount);
