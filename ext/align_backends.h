/* The vector kernel of local alignment, in each instruction set that the running machine has.
 *
 * Every lane holds a different target. One sweep moves all lanes on by a strip of columns, against
 * every query, so the strip's scores are looked up once and then serve all the queries.
 *
 * A lane is a signed integer whose least value stands for 0, so saturating downwards is local
 * alignment's floor. A lane that reaches its greatest value has lost count. */
#ifndef HARMTRACE_ALIGN_BACKENDS_H
#define HARMTRACE_ALIGN_BACKENDS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define PREFETCH __builtin_prefetch
#else
#define PREFETCH(address) ((void)(address))
#endif

enum {
    STRIP_COLUMNS = 6, /* with more, a processor cannot look far enough ahead to overlap the rows */
    BLOCK_BYTES = 16,  /* of scores, which are looked up together */
    MAX_LANES = 64,
    MAX_BACKENDS = 4
};

/* The arrays of lanes are aligned to whole vectors. */
typedef struct {
    const int32_t *rows;   /* the queries, end to end, as rows of the profile */
    const int64_t *starts; /* where each query starts, then where the last one ends */
    ptrdiff_t queries;
    int gap;
    ptrdiff_t profile_rows;
    const char **scores; /* [lane][column]: its symbol's score for each row, padded to whole blocks */
    char *profile;       /* [row][column][lane]: room for the same in lane order */
    char *keep;          /* [lane]: the least value where a new target starts, else the greatest */
    char *edge;          /* [query position][lane]: the last column so far */
    char *best;          /* [query][lane]: the best cell so far */
} Strip;

typedef struct {
    int lanes, lane_bytes;
    void (*sweep)(const Strip *);
} Kernel;

typedef struct {
    const char *name;
    Kernel narrow, wide; /* of 8 and 16 bits, or both of 16 */
} Backend;

/* Lists the back ends that this machine can run, fastest first, and returns their number. */
int find_backends(Backend found[MAX_BACKENDS]);

#endif
