#include "analysis/compare/align.h"

#include <stdint.h>

enum { SLACK = 400, MOST_CELLS = 512 << 20 };
enum move { MOVE_BOTH, MOVE_BEFORE, MOVE_AFTER };

/* Needleman and Wunsch's table in a band, filled from the end so that the moves can be read from the start.
 * Cell `k` of row `i` is for item `i + k - lead` of the second sequence. */
bool align(size_t before_count, size_t after_count, unsigned (*score)(size_t before, size_t after, const void *user),
           const void *user, alignment *pairs)
{
    size_t lead = SLACK + before_count - MIN(before_count, after_count);
    size_t width = lead + 1 + SLACK + after_count - MIN(before_count, after_count);
    uint8_t *moves = before_count < MOST_CELLS / width ? malloc((before_count + 1) * width) : NULL;
    if (!moves)
        return false;
    AUTO_FREE uint64_t *sums = NEW_ARRAY(uint64_t, width);
    for (size_t i = before_count + 1; i-- > 0;) {
        uint8_t *row = moves + i * width;
        for (size_t k = MIN(width, after_count + lead - i + 1); k-- > 0 && i + k >= lead;) {
            size_t j = i + k - lead;
            unsigned own = i < before_count && j < after_count ? score(i, j, user) : 0;
            /* Each is its sum plus 1, or 0 if the move leaves the table. Up to k, `sums` still has the row below. */
            uint64_t both = own ? sums[k] + own + 1 : 0, skips_before = i < before_count && k > 0 ? sums[k - 1] + 1 : 0;
            uint64_t skips_after = j < after_count && k + 1 < width ? sums[k + 1] + 1 : 0;
            uint64_t best = MAX(both, MAX(skips_before, skips_after));
            row[k] = best == both ? MOVE_BOTH : best == skips_before ? MOVE_BEFORE : MOVE_AFTER;
            sums[k] = best ? best - 1 : 0;
        }
    }
    for (size_t i = 0, j = 0; i < before_count || j < after_count;) {
        enum move move = moves[i * width + j + lead - i];
        *array_add(pairs) =
            (struct pairing){move == MOVE_AFTER ? UNMATCHED : i++, move == MOVE_BEFORE ? UNMATCHED : j++};
    }
    free(moves);
    return true;
}
