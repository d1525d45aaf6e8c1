#include "base/parse.h"

#include <ctype.h>
#include <inttypes.h>

// UINT32_MAX if it is not a digit of base 16.
static uint32_t digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (uint32_t)(c - '0');
    return isxdigit((uint8_t)c) ? (uint32_t)(tolower((uint8_t)c) - 'a' + 10) : UINT32_MAX;
}

bool parse_digits(Span text, uint32_t base, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < text.size; i++) {
        const uint32_t digit = digit_value(text.at[i]);
        if (digit >= base || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return text.size > 0;
}

static uint32_t take_base(Span *digits)
{
    if (span_take_prefix(digits, "0x") || span_take_prefix(digits, "0X"))
        return 16;
    if (span_take_prefix(digits, "0b") || span_take_prefix(digits, "0B"))
        return 2;
    return 10;
}

static bool parse_character(Span text, uint64_t *value, Error *error)
{
    static const char escapes[] = "nrt0\\'\"", meanings[] = "\n\r\t\0\\'\"";
    const size_t size = text_character_size(text);
    const char *escape = size == 4 && text.at[2] ? strchr(escapes, text.at[2]) : NULL;
    if (size != text.size || !isascii(text.at[1]) || (size == 4 && !escape))
        return fail_input(error, "%.*s is not one ASCII character, such as 'H', ' ' or '\\n'",
                          SHOW(text));
    *value = (uint8_t)(escape ? meanings[escape - escapes] : text.at[1]);
    return true;
}

bool parse_value(Span text, uint64_t *value, Error *error)
{
    if (span_starts(text, "'"))
        return parse_character(text, value, error);
    Span rest = text;
    const uint32_t base = take_base(&rest);
    char *digits = span_copy(rest);
    size_t count = 0;
    for (size_t i = 0; i < rest.size; i++)
        if (rest.at[i] != '_')
            digits[count++] = rest.at[i];
    const bool parsed = parse_digits((Span){digits, count}, base, value);
    free(digits);
    if (!parsed)
        return fail_input(
            error, "'%.*s' is not a value of at most 64 bits, such as 6, 0x6 or 0b110", SHOW(text));
    return true;
}

bool parse_int32(Span text, int32_t *value)
{
    const bool negative = span_take_prefix(&text, "-");
    uint64_t magnitude;
    if (!parse_digits(text, 10, &magnitude) || magnitude > INT32_MAX)
        return false;
    *value = negative ? -(int32_t)magnitude : (int32_t)magnitude;
    return true;
}

static uint64_t saturating_product(uint64_t a, uint64_t b)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

static uint64_t saturating_power(uint64_t base, uint64_t exponent)
{
    uint64_t power = 1;
    for (uint64_t i = 0; i < MIN(exponent, 64); i++)
        power = saturating_product(power, base);
    return power;
}

// Appends digits, which '_' may group, to `value`. Returns how many.
static uint64_t take_digits(Span *rest, uint64_t *value)
{
    uint64_t digits = 0;
    for (; rest->size && isdigit((uint8_t)rest->at[0]); digits++) {
        if (__builtin_add_overflow(saturating_product(*value, 10), rest->at[0] - '0', value))
            *value = UINT64_MAX;
        *rest = span_from(*rest, 1);
        if (rest->size > 1 && isdigit((uint8_t)rest->at[1]))
            span_take_prefix(rest, "_");
    }
    return digits;
}

static bool evaluate_count(Span rest, uint64_t *count)
{
    uint64_t exponent = 0;
    *count = 0;
    if (!take_digits(&rest, count))
        return false;
    if (span_take_prefix(&rest, "^")) {
        if (!take_digits(&rest, &exponent))
            return false;
        *count = saturating_power(*count, exponent);
        return !rest.size;
    }
    const uint64_t decimals = span_take_prefix(&rest, ".") ? take_digits(&rest, count) : 0;
    if (span_take_prefix(&rest, "e") || span_take_prefix(&rest, "E")) {
        span_take_prefix(&rest, "+");
        if (!take_digits(&rest, &exponent))
            return false;
    }
    // This also refuses 1.000, which is one to some and a thousand to others.
    if (rest.size || decimals > exponent)
        return false;
    *count = saturating_product(*count, saturating_power(10, exponent - decimals));
    return true;
}

bool parse_count(Span text, uint64_t *count, Error *error)
{
    if (!evaluate_count(text, count))
        return fail_input(error, "'%.*s' is not a whole number such as 1000, 1_000, 1e9 or 2^20",
                          SHOW(text));
    if (*count <= PARSE_MOST_COUNT)
        return true;
    return fail_input(error, "%.*s is over the limit of %" PRIu64, SHOW(text), PARSE_MOST_COUNT);
}

bool parse_count_within(Span text, int32_t least, int32_t most, int32_t *count, Error *error)
{
    uint64_t value;
    if (!evaluate_count(text, &value) || value < (uint64_t)least || value > (uint64_t)most)
        return fail_input(error, "'%.*s' is not a whole number from %d to %d", SHOW(text), least,
                          most);
    *count = (int32_t)value;
    return true;
}

void parse_split_range(Span text, Span *first, Span *last)
{
    *last = text;
    *first = span_take_until(last, "..");
    if (first->size == text.size)
        *last = text;
}

bool parse_real_within(Span text, double least, double most, double *value, Error *error)
{
    char *copy = span_copy(text), *end;
    *value = strtod(copy, &end);
    const bool valid = end != copy && !*end && *value >= least && *value <= most;
    free(copy);
    if (!valid)
        return fail_input(error, "'%.*s' is not a number from %.7g to %.7g", SHOW(text), least,
                          most);
    return true;
}

bool parse_range(Span text, Range *range, Error *error)
{
    Span first, last;
    parse_split_range(text, &first, &last);
    if (!parse_count(first, &range->first, error) || !parse_count(last, &range->last, error))
        return fail_input(error, "'%.*s' is not a number A or a range A..B", SHOW(text));
    if (range->first <= range->last)
        return true;
    return fail_input(error, "the range %.*s runs backwards", SHOW(text));
}

bool parse_bytes(Span text, uint64_t *bytes, Error *error)
{
    static const char units[] = "KMGT";
    char *copy = span_copy(text), *end;
    double size = strtod(copy, &end);
    const char *unit = *end ? strchr(units, toupper((uint8_t)*end)) : NULL;
    const Span rest = span_of(end + (unit != NULL));
    for (const char *smaller = units; unit && smaller <= unit; smaller++)
        size *= 1024;
    const bool valid = size >= 1 && size < (double)PARSE_MOST_COUNT &&
                       (!rest.size || span_is_any_case(rest, "B") || span_is_any_case(rest, "iB"));
    free(copy);
    if (!valid)
        return fail_input(error, "'%.*s' is not a size such as 512M or 2G", SHOW(text));
    *bytes = (uint64_t)size;
    return true;
}
