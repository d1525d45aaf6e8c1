#include "formats/review.h"

#include "formats/color_review.h"
#include "formats/enlargement.h"
#include "formats/table.h"
#include "formats/vox/write.h"

#include <inttypes.h>

static const char *remedy(const Loaded *loaded)
{
    if (loaded->advice.text[0])
        return loaded->advice.text;
    if (loaded->format->keeps & KEEPS_SCENERY)
        return "'wwsim info' lists its colours; say which is which with --conductor, --head and "
               "--tail";
    return "the program that saved it may spell the states another way";
}

static void review_counts(Reader *reader)
{
    const Census census = circuit_census(reader->loaded->circuit);
    const uint64_t most = MAX(census.heads, census.tails);
    if (!census_is_odd(census))
        return;
    if (!census.conductors)
        reader_doubt(reader, "it has electrons and no conductor; %s", remedy(reader->loaded));
    else
        reader_doubt(reader, "%" PRIu64 " of its %" PRIu64 " wire cells are %ss; %s", most,
                     census_wire(census), cell_name(most == census.heads ? CELL_HEAD : CELL_TAIL),
                     remedy(reader->loaded));
}

static bool overrides_colors(const LoadOptions *options)
{
    for (Cell cell = CELL_HEAD; cell < CELL_STATES; cell++)
        if (options->colors.of[cell].count)
            return true;
    return options->named_scheme != NULL;
}

// An editor keeps the settings of a .vox that is drawn on, so they do not show that the cells are
// wwsim's. Only the bytes do.
static bool is_unedited_vox(const Reader *reader, Span content)
{
    const Loaded *loaded = reader->loaded;
    return loaded->format == &format_vox && loaded->has_settings &&
           vox_is_written_as(loaded->circuit, content);
}

bool review_reading(Reader *reader, Span content)
{
    Loaded *loaded = reader->loaded;
    Strings *doubts = &loaded->doubts;
    if (reader->options->as_drawn)
        return true;
    // A run may end in any state, and wwsim reads its own colours as it wrote them.
    const bool is_saved =
        (loaded->is_saved_state || (loaded->circuit->generation && !loaded->has_settings)) &&
        !(loaded->format->keeps & KEEPS_SCENERY && overrides_colors(reader->options));
    if (!is_saved) {
        enlargement_review(reader);
        review_counts(reader);
    }
    const size_t first_of_colors = doubts->count;
    if (!color_review(reader))
        return false;

    const size_t first_of_review = is_saved ? first_of_colors : 0;
    if (doubts->count == first_of_review || !(is_saved || is_unedited_vox(reader, content)))
        return true;
    // What wwsim saved always opens, but it may have come from a file that was misread.
    for (size_t i = first_of_colors; i < doubts->count; i++)
        strings_add(&loaded->warnings, "%s", doubts->items[i]);
    strings_truncate(doubts, first_of_review);
    return true;
}
