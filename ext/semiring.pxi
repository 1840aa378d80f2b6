# The chart has two kinds of arithmetic. A float is a cost: alternatives give their least, and parts add up.
# A double is a weight: alternatives add up, and parts multiply.

ctypedef fused value:
    float
    double

cdef enum:
    VECTOR_BYTES = 64
    FINE_POWERS = 128
    COARSE_POWERS = 512

# The innermost loops cover one vector each. They are in C for the sake of the pragmas: without them gcc unrolls the
# loops first and then makes no vectors of them, which is several times slower.
cdef extern from * nogil:
    """
    #if defined(__GNUC__) && __GNUC__ >= 8 && !defined(__clang__)
    #define EACH_LANE(count) _Pragma("GCC unroll 1") _Pragma("GCC ivdep") for (int lane = 0; lane < count; lane++)
    #else
    #define EACH_LANE(count) for (int lane = 0; lane < count; lane++)
    #endif

    static inline void least_of_sums(float *best, const float *a, const float *b, const float *c) {
        EACH_LANE(16) {
            float sum = a[lane] + b[lane] + c[lane];
            best[lane] = best[lane] < sum ? best[lane] : sum;
        }
    }

    static inline void add_products(double *total, const double *a, const double *b, const double *c) {
        EACH_LANE(8) total[lane] += a[lane] * b[lane] * c[lane];
    }
    """
    void least_of_sums(float* best, const float* a, const float* b, const float* c) noexcept
    void add_products(double* total, const double* a, const double* b, const double* c) noexcept

cdef double NEGLIGIBLE = 1e-12  # of a sum: a cycle that adds less has been summed


cdef inline value either(value a, value b) noexcept nogil:
    if value is float:
        return a if a < b else b
    else:
        return a + b


cdef inline value both(value a, value b) noexcept nogil:
    if value is float:
        return a + b
    else:
        return a * b


cdef inline value nothing(const value* kind) noexcept nogil:
    """Gives the value of no derivation at all. The pointer only picks the semiring."""
    if value is float:
        return INFINITY
    else:
        return 0


cdef inline value free(const value* kind) noexcept nogil:
    """Gives the value of a part that costs nothing."""
    if value is float:
        return 0
    else:
        return 1


cdef inline Py_ssize_t padded(const value* kind, Py_ssize_t count) noexcept nogil:
    """Rounds up to whole vectors."""
    cdef Py_ssize_t lanes = <Py_ssize_t>VECTOR_BYTES // sizeof(value)
    return (count + lanes - 1) // lanes * lanes


cdef inline void set_all(value* out, value each, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(count):
        out[at] = each


cdef inline bint holds_any(const value* values, Py_ssize_t count) noexcept nogil:
    cdef int found = 0
    cdef Py_ssize_t at
    for at in range(count):
        found |= values[at] != nothing(values)
    return found


cdef inline void scale(value* out, const value* source, const value* by, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t at
    for at in range(count):
        out[at] = both(source[at], by[at])


cdef inline bint add_to(value* target, const value* source, value by, Py_ssize_t count) noexcept nogil:
    """Adds the alternatives `source` times `by`, and says whether that made a difference anywhere."""
    cdef value offers[LANES]
    cdef int changed[LANES]
    cdef int found = 0
    cdef Py_ssize_t _, lane, lanes = <Py_ssize_t>VECTOR_BYTES // sizeof(value)
    for lane in range(lanes):
        changed[lane] = 0
    for _ in range(count // lanes):
        for lane in range(lanes):
            offers[lane] = both(source[lane], by)
            if value is float:
                changed[lane] |= offers[lane] < target[lane]
            else:
                changed[lane] |= offers[lane] > NEGLIGIBLE * target[lane]
            offers[lane] = either(offers[lane], target[lane])
        for lane in range(lanes):
            target[lane] = offers[lane]
        source, target = source + lanes, target + lanes
    for lane in range(lanes):
        found |= changed[lane]
    return found


cdef inline void over_splits(
    value* out, const value* lefts, const value* rights, const value* joins, Py_ssize_t stride,
    Py_ssize_t join_stride, int splits, Py_ssize_t count,
) noexcept nogil:
    """Combines the splits of a join. With each, the left part is one longer, and the right one shorter and later."""
    cdef value total[LANES]
    cdef const value* left
    cdef const value* right
    cdef const value* join
    cdef Py_ssize_t block, _, lane, lanes = <Py_ssize_t>VECTOR_BYTES // sizeof(value)
    for block in range(count // lanes):
        left, right, join = lefts + block * lanes, rights + block * lanes, joins + block * lanes
        for lane in range(lanes):
            total[lane] = nothing(out)
        for _ in range(splits):
            if value is float:
                least_of_sums(total, left, right, join)
            else:
                add_products(total, left, right, join)
            left, right, join = left + stride, right - stride + 1, join + join_stride
        for lane in range(lanes):
            out[block * lanes + lane] = total[lane]


cdef struct Powers:
    # The weight of a cost in sixteenths is a product of two look-ups, which is far quicker than a power.
    double fine[FINE_POWERS]
    double coarse[COARSE_POWERS]


cdef void tabulate(Powers* powers, double per_bit) noexcept:
    cdef int at
    for at in range(FINE_POWERS):
        powers.fine[at] = exp2(-at / (FINENESS * per_bit))
    for at in range(COARSE_POWERS):
        powers.coarse[at] = exp2((<int>COARSE_POWERS // 2 - at) * <int>FINE_POWERS / (FINENESS * per_bit))


cdef inline value of_sixteenths(const value* kind, const Powers* powers, int32_t cost) noexcept nogil:
    cdef int32_t place, most = <int>COARSE_POWERS * <int>FINE_POWERS
    if value is float:
        return cost * <float>(1.0 / <double>FINENESS)
    else:
        place = min(max(cost + most // 2, 0), most - 1)
        return powers.coarse[place // <int>FINE_POWERS] * powers.fine[place % <int>FINE_POWERS]
