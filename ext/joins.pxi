# Joining tokens i..k with tokens k..j costs a sum of weights. Each template picks one by the values of its variables.
#
# The head of a side is its last token. A strength is that of the edge before a token, a size is a length of time in
# powers of two, and a comparison has three values: less, equal and more.
#
#   relation, step                  how the left head relates to the right head
#   onward                          the relation of the left head to the first token on the right
#   right opening, opening          the relation of the first token of the right side, or of the whole, to its head
#   before, entry                   the relation of the token before the whole to its head, or to its first token
#   after                           the relation of the right head to the token after it
#   left and right kind and role    those of the two heads
#   left wide, right wide           whether that side has several tokens
#   size, right size, balance       the sizes of the whole and of the right side, and the left less the right
#   start, cut, end                 the strengths at i, k and j
#   inner, right onset              the greatest strength inside the whole, and the strength of the right head
#   below inner                     how much weaker the cut is than `inner`
#   cut rises, heads rise           how the cut compares with the start, and the right head's strength with the left's
#   over start, over end            how `inner` compares with the start, and with the end
#
# Every variable is a sum of what the whole, the left and the right side each contribute, so a template's place
# among the weights is a sum of three numbers, which are worked out once for each stretch of tokens.
# Templates are summed in advance into a few larger tables, as there are far more joins than weights.

cdef enum:
    WHOLE_SIDE, LEFT_SIDE, RIGHT_SIDE, SIDES

cdef enum:
    RELATIONS = 16
    KINDS = 8
    ROLES = 32
    STRENGTHS = 8
    OCTAVES = 9
    DEAREST_USUAL = 255
    MAX_TEMPLATES = 64
    MAX_TERMS = 16
    MAX_WEIGHTS = 1 << 16
    MERGED_WEIGHTS = 1 << 14

cdef struct Term:
    int value, stride

cdef struct Layout:
    int first, size, sides
    int count[SIDES]
    Term terms[SIDES][MAX_TERMS]

cdef enum:
    RELATION, STEP, LEFT_KIND, RIGHT_KIND, LEFT_ROLE, RIGHT_ROLE, ONWARD, RIGHT_OPENING, RIGHT_WIDE
    RIGHT_SIZE, CUT, HEADS_RISE, END, RIGHT_ONSET, AFTER
    LEFT_WIDE, CUT_RISES
    BEFORE, OPENING, ENTRY, START, SIZE, INNER, OVER_START, OVER_END
    BELOW_INNER, BALANCE, VARIABLE_COUNT
    CUT_BELOW = VARIABLE_COUNT, RIGHT_BALANCE, VALUE_COUNT  # what the right side adds to the last two

# Each variable's number of values, and the sides that it depends on, as bits.
# Those of the last token, marked 8, are known to the whole as well as to the right side.
VARIABLES = {
    "relation": (RELATIONS, 4), "step": (RELATIONS, 4), "left kind": (KINDS, 4), "right kind": (KINDS, 8),
    "left role": (ROLES, 4), "right role": (ROLES, 8), "onward": (RELATIONS, 4), "right opening": (RELATIONS, 4),
    "right wide": (2, 4), "right size": (OCTAVES, 4), "cut": (STRENGTHS, 4), "heads rise": (3, 4),
    "end": (STRENGTHS, 8), "right onset": (STRENGTHS, 8), "after": (RELATIONS, 8),
    "left wide": (2, 2), "cut rises": (3, 2),
    "before": (RELATIONS, 1), "opening": (RELATIONS, 1), "entry": (RELATIONS, 1), "start": (STRENGTHS, 1),
    "size": (OCTAVES, 1), "inner": (STRENGTHS, 1), "over start": (3, 1), "over end": (3, 1),
    "below inner": (STRENGTHS, 5), "balance": (2 * OCTAVES - 1, 6),
}
FINENESS_OF_WEIGHTS = FINENESS


cdef inline int order(int a, int b) noexcept nogil:
    return 1 + (a > b) - (a < b)


cdef int sides_of(variables) except -1:
    cdef int sides = 0
    for name in variables:
        sides |= VARIABLES[name][1]
    return 1 if sides == 9 else sides & 7 | sides >> 1 & 4


cdef object size_of(variables):
    return prod([VARIABLES[name][0] for name in variables])


cdef Layout layout_of(list variables, int first) except *:
    cdef Layout out
    cdef int side, value, sides
    out.first, out.size, out.sides, names = first, 1, sides_of(variables), list(VARIABLES)
    for side in range(SIDES):
        out.count[side] = 0
    for name in reversed(variables):
        value, sides = names.index(name), VARIABLES[name][1]
        for side in range(SIDES):
            if (sides if sides != 8 else 1 if out.sides == 1 else 4) >> side & 1:
                term = value + 2 if side == RIGHT_SIDE and value >= BELOW_INNER else value
                out.terms[side][out.count[side]] = Term(term, out.size)
                out.count[side] += 1
        out.size *= VARIABLES[name][0]
    return out


cdef inline bint is_shared(int sides) noexcept nogil:
    return sides & (sides - 1)


cdef list merged(list templates):
    """Gives groups of templates, each with its variables. A template joins the group that it enlarges least."""
    groups = []
    for at in sorted(range(len(templates)), key=[-size_of(template) for template in templates].__getitem__):
        sides, best, growth = sides_of(templates[at]), None, MERGED_WEIGHTS
        for group in groups:
            theirs, more = sides_of(group[0]), [name for name in templates[at] if name not in group[0]]
            alike = theirs == sides or (is_shared(theirs) and is_shared(sides))
            if alike and size_of(more) < growth and size_of(group[0] + more) <= MERGED_WEIGHTS:
                best, growth = group, size_of(more)
        if best is None:
            groups.append(best := ([], []))
        best[0].extend([name for name in templates[at] if name not in best[0]])
        best[1].append(at)
    return groups


@cython.final
cdef class JoinWeights:
    """This holds templates, each a list of variables, and a weight for each combination of a template's values."""

    cdef int count, size, groups, shared, usual
    cdef Layout[MAX_TEMPLATES] templates, tables  # of the tables, those that sides share come first
    cdef int32_t* sums

    def __cinit__(self, list templates not None, const int[::1] weights not None, int usual):
        if len(templates) > MAX_TEMPLATES or any([len(set(each)) != len(each) or len(each) > 8 for each in templates]):
            raise ValueError("too many templates or variables")
        if not 0 < sum([size_of(template) for template in templates]) <= MAX_WEIGHTS:
            raise ValueError("too many templates or variables")
        cdef int total = 0
        self.count, self.usual = len(templates), usual
        for at, template in enumerate(templates):
            self.templates[at] = layout_of(template, total)
            total += self.templates[at].size
        if total != len(weights) or not 0 <= usual <= DEAREST_USUAL:
            raise ValueError("the weights do not fit the templates")
        self.size, groups = total, merged(templates)
        shared = [group for group in groups if is_shared(sides_of(group[0]))]
        self.groups, self.shared, total = len(groups), len(shared), 0
        self.sums = <int32_t*>allocate(sum([size_of(group[0]) for group in groups]), sizeof(int32_t))
        for at, (variables, members) in enumerate(shared + [group for group in groups if group not in shared]):
            self.tables[at] = layout_of(variables, total)
            for member in members:
                strides = {name: size_of(templates[member][k + 1:]) for k, name in enumerate(templates[member])}
                steps = [(VARIABLES[name][0], strides.get(name, 0)) for name in variables]
                spread(self.sums + total, &weights[self.templates[member].first], steps)
            total += self.tables[at].size

    def __dealloc__(self):
        PyMem_RawFree(self.sums)


cdef int spread(int32_t* table, const int* weights, list steps) except -1:
    """Adds a template to a table. `steps` has each table variable's size, and its stride in the template."""
    cdef int size, stride, value, at, known = 1
    cdef int* places = <int*>allocate(prod([step[0] for step in steps]), sizeof(int))
    for size, stride in reversed(steps):
        for value in range(1, size):
            for at in range(known):
                places[value * known + at] = places[at] + value * stride
        known *= size
    for at in range(known):
        table[at] += weights[places[at]]
    PyMem_RawFree(places)
    return 0


@cython.final
cdef class Joins:
    """This gives the costs of the joins in one input.

    A token is (code, kind, role). `pairs` has (relation, step) by the codes of two tokens, and `edges` has
    (time, strength) for each token's start and for the end. Times are in sixteenths of a unit.
    """

    cdef JoinWeights model
    cdef int size, codes, base, stride, longest
    cdef int* tokens
    cdef int* pairs
    cdef int* edges
    cdef uint16_t* parts  # by side, length, shared table and start: the side's share of the place
    cdef int32_t* settled_sums  # by side, length and start: the weights that it settles alone

    def __cinit__(self, JoinWeights model not None, list tokens not None, list pairs not None, list edges not None):
        self.model, self.size, self.codes = model, len(tokens), len(pairs)
        self.base = NONE
        self.tokens = <int*>allocate(3 * self.size, sizeof(int))
        self.pairs = <int*>allocate(2 * self.codes * self.codes, sizeof(int))
        self.edges = <int*>allocate(2 * self.size + 2, sizeof(int))
        cdef int at = 0, a, b, c
        if len(edges) != self.size + 1 or any([len(row) != self.codes for row in pairs]):
            raise ValueError("the sizes do not agree")
        for a, b, c in tokens:
            if not (0 <= a < self.codes and 0 <= b < KINDS and 0 <= c < ROLES):
                raise ValueError("a token is out of range")
            self.tokens[at], self.tokens[at + 1], self.tokens[at + 2], at = a, b, c, at + 3
        at = 0
        for row in pairs:
            for a, b in row:
                if not (0 < a < RELATIONS and 0 <= b < RELATIONS):
                    raise ValueError("a relation is out of range")
                self.pairs[at], self.pairs[at + 1], at = a, b, at + 2
        at = 0
        for a, b in edges:
            if not (0 <= b < STRENGTHS and abs(a) < 1 << 30):
                raise ValueError("an edge is out of range")
            self.edges[at], self.edges[at + 1], at = a, b, at + 2

    def __dealloc__(self):
        PyMem_RawFree(self.tokens)
        PyMem_RawFree(self.pairs)
        PyMem_RawFree(self.edges)
        PyMem_RawFree(self.parts)
        PyMem_RawFree(self.settled_sums)

    cdef void count(self, int start, int cut, int length, double amount, double* counts) noexcept:
        """Adds to the count of each weight that this join picks."""
        cdef int16_t[SIDES][VALUE_COUNT] values
        cdef Layout* template
        cdef int at, side, term, place, inner = 0
        for at in range(start + 1, start + length):
            inner = max(inner, self.strength(at))
        self.describe(start, start + length, inner, values[WHOLE_SIDE], 1)
        self.describe(start, start + cut, 0, values[LEFT_SIDE], 1)
        self.describe(start + cut, start + length, 0, values[RIGHT_SIDE], 1)
        for at in range(self.model.count):
            template = self.model.templates + at
            place = template.first
            for side in range(SIDES):
                for term in range(template.count[side]):
                    place += template.terms[side][term].stride * values[side][template.terms[side][term].value]
            counts[place] += amount

    cdef inline int relation(self, int a, int b) noexcept nogil:
        """Gives the relation of two tokens, or 0 if either lies outside the input."""
        if a < 0 or b >= self.size:
            return 0
        return self.pairs[2 * (self.tokens[3 * a] * self.codes + self.tokens[3 * b])]

    cdef inline int strength(self, int edge) noexcept nogil:
        return self.edges[2 * edge + 1]

    cdef inline void describe(self, int start, int stop, int inner, int16_t* out, Py_ssize_t gap) noexcept nogil:
        """Writes these tokens' variables as a whole and as a side, `gap` apart. `inner` is their strongest edge."""
        cdef int head = stop - 1, before = max(start - 1, 0), size = 0, at
        cdef int time = self.edges[2 * stop] - self.edges[2 * start]
        cdef int opens = self.strength(start), ends = self.strength(stop), onset = self.strength(head)
        cdef int relation = self.relation(start - 1, head), opening = self.relation(start, head)
        cdef int entry = self.relation(start - 1, start)
        for at in range(OCTAVES - 1):  # to the nearest power of two, from a quarter
            size += time >= (23 << at) // 4
        out[gap * LEFT_WIDE] = out[gap * RIGHT_WIDE] = head > start
        out[gap * SIZE] = out[gap * RIGHT_SIZE] = out[gap * BALANCE] = size
        out[gap * RIGHT_ONSET] = onset
        out[gap * BEFORE] = out[gap * RELATION] = relation
        out[gap * OPENING] = out[gap * RIGHT_OPENING] = opening
        out[gap * ENTRY] = out[gap * ONWARD] = entry
        out[gap * START] = out[gap * CUT] = opens
        out[gap * INNER] = out[gap * BELOW_INNER] = inner
        out[gap * CUT_BELOW], out[gap * RIGHT_BALANCE] = -opens, OCTAVES - 1 - size
        out[gap * CUT_RISES], out[gap * HEADS_RISE] = order(ends, opens), order(onset, self.strength(before))
        out[gap * OVER_START], out[gap * OVER_END] = order(inner, opens), order(inner, ends)
        out[gap * STEP] = self.pairs[2 * (self.tokens[3 * before] * self.codes + self.tokens[3 * head]) + 1]
        out[gap * LEFT_KIND], out[gap * RIGHT_KIND] = self.tokens[3 * before + 1], self.tokens[3 * head + 1]
        out[gap * LEFT_ROLE], out[gap * RIGHT_ROLE] = self.tokens[3 * before + 2], self.tokens[3 * head + 2]
        out[gap * END], out[gap * AFTER] = ends, self.relation(head, stop)

    cdef inline uint16_t* part(self, int side, int length) noexcept nogil:
        return self.parts + (side * self.longest + length - 1) * self.model.shared * self.stride

    cdef inline int32_t* settled(self, int side, int length) noexcept nogil:
        return self.settled_sums + (side * self.longest + length - 1) * self.stride

    cdef int look_at(self, int base, int width, int longest) except -1:
        if base == self.base and min(longest, width) == self.longest:
            return 0
        PyMem_RawFree(self.parts)
        PyMem_RawFree(self.settled_sums)
        self.parts, self.settled_sums = NULL, NULL
        self.base, self.stride, self.longest = base, width + LANES, min(longest, width)
        cdef size_t cells = <size_t>SIDES * self.longest * self.stride
        self.parts = <uint16_t*>allocate(cells * self.model.shared, sizeof(uint16_t), False)
        self.settled_sums = <int32_t*>allocate(cells, sizeof(int32_t))
        cdef int16_t[VALUE_COUNT * ROW] values
        cdef int16_t[WINDOW] inner
        cdef uint16_t[ROW] alone
        cdef Py_ssize_t at, starts
        cdef int length, side, number
        cdef Layout* table
        cdef int32_t* settled
        memset(values, 0, sizeof(values))
        for length in range(1, self.longest + 1):
            starts = width - length + 1
            for at in range(starts):
                inner[at] = max(inner[at], self.strength(base + at + length - 1)) if length > 1 else 0
                self.describe(base + at, base + at + length, inner[at], values + at, ROW)
            for number in range(self.model.groups):
                table = self.model.tables + number
                for side in range(SIDES):
                    if number < self.model.shared:
                        share(self.part(side, length) + number * self.stride, table, side, values, starts)
                    elif table.count[side]:
                        share(alone, table, side, values, starts)
                        settled = self.settled(side, length)
                        for at in range(starts):
                            settled[at] += self.model.sums[table.first + alone[at]]
        return 0

    cdef inline void costs(self, int32_t* totals, int start, Py_ssize_t count, int cut, int length) noexcept nogil:
        """Gives the costs of joining `cut` tokens to the rest of `length`, in sixteenths, for so many starts."""
        cdef int first = start - self.base, number, usual = FINENESS * self.model.usual
        cdef const int32_t* a = self.settled(WHOLE_SIDE, length) + first
        cdef const int32_t* b = self.settled(LEFT_SIDE, cut) + first
        cdef const int32_t* c = self.settled(RIGHT_SIDE, length - cut) + first + cut
        cdef const uint16_t* whole = self.part(WHOLE_SIDE, length) + first
        cdef const uint16_t* left = self.part(LEFT_SIDE, cut) + first
        cdef const uint16_t* right = self.part(RIGHT_SIDE, length - cut) + first + cut
        cdef const int32_t* sums
        cdef Py_ssize_t at
        for at in range(count):
            totals[at] = a[at] + b[at] + c[at] + usual
        for number in range(self.model.shared):
            sums = self.model.sums + self.model.tables[number].first
            for at in range(count):  # a share may be negative, and the sum wraps round to the place
                totals[at] += sums[<uint16_t>(whole[at] + left[at] + right[at])]
            whole, left, right = whole + self.stride, left + self.stride, right + self.stride

    cdef inline int seam(self, int position) noexcept nogil:
        """Gives the cost of starting another phrase. It exceeds nearly any join, and is least on a strong edge."""
        return 2 * self.model.usual + 8 * (STRENGTHS - self.strength(position)) if position else 0


cdef inline void share(uint16_t* out, Layout* table, int side, const int16_t* values, Py_ssize_t count) noexcept nogil:
    cdef uint16_t[LANES] total
    cdef Py_ssize_t block, lane
    cdef const int16_t* column
    cdef uint16_t stride
    cdef int term
    for block in range((count + LANES - 1) // LANES):
        for lane in range(LANES):
            total[lane] = 0
        for term in range(table.count[side]):
            column = values + table.terms[side][term].value * ROW + block * LANES
            stride = table.terms[side][term].stride
            for lane in range(LANES):
                total[lane] += stride * column[lane]
        for lane in range(LANES):
            out[block * LANES + lane] = total[lane]
