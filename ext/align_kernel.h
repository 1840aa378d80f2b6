/* The kernel's one source. align_backends.c includes it for each instruction set and size of lane, having
 * defined KERNEL (its name), BITS, TARGET, Vector and the operations on it. ADD saturates. GATHER fills
 * block b of a vector from lane b * BLOCK's scores, and the ZIPs interleave halves of each block. */

#define Lane JOIN(JOIN(int, BITS), _t)
#define LANES ((int)(sizeof(Vector) / sizeof(Lane)))
#define BLOCK (LANES == 1 ? 1 : BLOCK_BYTES / (int)sizeof(Lane))

/* Transposes the lanes' scores a block at a time, which costs the same for any size of alphabet. */
TARGET static void JOIN(KERNEL, _look_up)(const Strip *strip) {
    const Strip s = *strip; /* a copy, which the stores below cannot alias */
    for (ptrdiff_t row = 0; row < s.profile_rows; row += BLOCK) {
        for (int column = 0; column < STRIP_COLUMNS; column++) {
            Vector *profile = (Vector *)s.profile + row * STRIP_COLUMNS + column;
            Vector from[BLOCK], to[BLOCK];
            UNROLLED for (int i = 0; i < BLOCK; i++) {
                const char **scores = s.scores + i * STRIP_COLUMNS + column;
                from[i] = GATHER(scores, row * (ptrdiff_t)sizeof(Lane));
            }
            UNROLLED for (int round = 1; round < BLOCK; round *= 2) {
                UNROLLED for (int i = 0; i + 1 < BLOCK; i += 2) {
                    to[i] = ZIP_LOW(from[i / 2], from[(i + BLOCK) / 2]);
                    to[i + 1] = ZIP_HIGH(from[i / 2], from[(i + BLOCK) / 2]);
                }
                UNROLLED for (int i = 0; i < BLOCK; i++) from[i] = to[i];
            }
            UNROLLED for (int i = 0; i < BLOCK; i++) profile[i * STRIP_COLUMNS] = from[i];
        }
    }
}

TARGET static void JOIN(KERNEL, _sweep)(const Strip *strip) {
    const Strip s = *strip;
    const Vector zero = SPLAT(JOIN(JOIN(INT, BITS), _MIN)), gap = SPLAT((Lane)s.gap);
    const Vector keep = *(Vector *)s.keep;
    Vector *edge = (Vector *)s.edge, *bests = (Vector *)s.best;

    JOIN(KERNEL, _look_up)(strip);
    for (ptrdiff_t query = 0; query < s.queries; query++) {
        Vector best = MIN(bests[query], keep), corner = zero, above[STRIP_COLUMNS];
        for (int column = 0; column < STRIP_COLUMNS; column++) above[column] = zero;

        for (int64_t row = s.starts[query], end = s.starts[query + 1]; row < end; row++) {
            const Vector *scores = (Vector *)s.profile + (ptrdiff_t)s.rows[row] * STRIP_COLUMNS;
            Vector diagonal = corner;
            Vector cell = corner = MIN(edge[row], keep);
            for (int column = 0; column < STRIP_COLUMNS; column++) {
                const Vector paired = ADD(diagonal, scores[column]), beside = MAX(above[column], cell);
                /* Each cell is above or to the left of an odd column, but for some of the last row. */
                if (column % 2) best = MAX(best, beside);
                diagonal = above[column];
                cell = above[column] = MAX(SUB(beside, gap), paired);
            }
            edge[row] = cell;
        }
        for (int column = 1; column < STRIP_COLUMNS; column += 2) best = MAX(best, above[column]);
        bests[query] = best;
    }
}

static const Kernel KERNEL = {LANES, sizeof(Lane), JOIN(KERNEL, _sweep)};

#undef KERNEL
#undef BITS
