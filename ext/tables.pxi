# The tables are a grammar in numbers. Rows are its context-free symbols, and states are those of the automaton.
#
# A production is (head, left, right, channel, timing), where -1 is "none". An entry is a production of a row: it
# joins two rows, repeats one, or reads a token. A move is a production of a state: it reads the row `left`, if
# any, and goes on in the state `right`, or ends the input.
#
# An entry pays what its channel charges. If it is TIMED it pays for its join, and if UNTIMED for a good join.
# A TIMED move pays for a seam. The channel of a move only counts its uses, from there to the end of the input.

cdef struct Production:
    int head, left, right, channel, timing, number
    double value  # in the chart's own copy


@cython.final
cdef class Tables:
    cdef int rows, states, channels, longest, joins, repeats, steps, skips
    cdef bint cyclic  # whether a row can repeat itself
    cdef const int* spans
    cdef int* first  # the productions of symbol s are first[s] up to first[s + 1]
    cdef Production* productions
    cdef Production* schedule  # the same, in the order of filling: joins, repeats, steps, skips
    cdef int* first_use  # the joins and repeats that need row r are uses[first_use[r]] up to uses[first_use[r + 1]]
    cdef int* uses
    cdef tuple state  # owns the spans and the productions, packed so that unpickling is quick

    def __init__(self, list spans, list entries, int states, list moves):
        if not 1 <= min(spans) <= max(spans) <= MAX_SPAN:
            raise ValueError("a span is out of range")
        if states < 1:
            raise ValueError("there must be a state to start from")
        cdef int rows = len(spans)
        cdef int head, left, right, channel
        for head, left, right, channel, _ in entries:
            if not (0 <= head < rows and NONE <= left < rows and NONE <= right < rows and channel >= NONE):
                raise ValueError("an entry is out of range")
            if left == NONE and right != NONE:
                raise ValueError("an entry has a right part but no left one")
        for head, left, right, channel, _ in moves:
            if not (0 <= head < states and NONE <= left < rows and NONE <= right < states and channel >= NONE):
                raise ValueError("a move is out of range")

        entries = [(*entry, at) for at, entry in enumerate(entries)]
        moves = [(*move, at) for at, move in enumerate(moves, len(entries))]
        numbered = entries + [(rows + move[0], *move[1:]) for move in moves]
        if any([later[0] < earlier[0] for earlier, later in pairwise(numbered)]):
            raise ValueError("productions must be sorted by head")

        joins = [entry for entry in entries if entry[1] != NONE and entry[2] != NONE]
        repeats = sources_first([entry for entry in entries if entry[1] != NONE and entry[2] == NONE], 1)
        steps = [move for move in moves if move[1] != NONE or move[2] == NONE]
        skips = sources_first([move for move in moves if move[1] == NONE and move[2] != NONE], 2)
        last_into = {entry[0]: at for at, entry in enumerate(repeats)}
        cyclic = any([last_into.get(entry[1], NONE) >= at for at, entry in enumerate(repeats)])
        counts = states, len(joins), len(repeats), len(steps), len(skips), cyclic
        self.__setstate__((array.array("i", spans), packed(numbered), packed(joins + repeats + steps + skips), counts))

    def __reduce__(self):
        return __newobj__, (Tables,), self.state

    def __setstate__(self, tuple state):
        cdef array.array spans
        cdef bytes productions, schedule
        spans, productions, schedule, counts = state
        self.states, self.joins, self.repeats, self.steps, self.skips, self.cyclic = counts
        self.state, self.rows, self.longest, self.spans = state, len(spans), max(spans), spans.data.as_ints
        self.productions, self.schedule = <Production*><char*>productions, <Production*><char*>schedule
        self.first = <int*>allocate(self.rows + self.states + 1, sizeof(int))
        cdef int at, count = len(productions) // sizeof(Production)
        for at in range(count):
            self.first[self.productions[at].head + 1] += 1
            self.channels = max(self.channels, self.productions[at].channel + 1)
        for at in range(self.rows + self.states):
            self.first[at + 1] += self.first[at]
        self.find_uses()

    def described(self):
        """Gives the spans, the entries, the number of states and the moves, as they were given."""
        cdef Production* each
        cdef int at
        found = []
        for at in range(self.first[self.rows + self.states]):
            each = self.productions + at
            head = each.head - self.rows if each.head >= self.rows else each.head
            found.append((head, each.left, each.right, each.channel, each.timing))
        return list(self.state[0]), found[: self.first[self.rows]], self.states, found[self.first[self.rows] :]

    cdef int find_uses(self) except -1:
        cdef int at, row, side, count = self.joins + self.repeats
        self.first_use, self.uses = <int*>allocate(self.rows + 2, sizeof(int)), <int*>allocate(2 * count, sizeof(int))
        for at in range(count):
            for side in range(1 + (at < self.joins)):
                self.first_use[2 + (self.schedule[at].right if side else self.schedule[at].left)] += 1
        for row in range(self.rows):
            self.first_use[row + 2] += self.first_use[row + 1]
        for at in range(count):
            for side in range(1 + (at < self.joins)):
                row = self.schedule[at].right if side else self.schedule[at].left
                self.uses[self.first_use[row + 1]] = at
                self.first_use[row + 1] += 1
        return 0

    def __dealloc__(self):
        PyMem_RawFree(self.first)
        PyMem_RawFree(self.first_use)
        PyMem_RawFree(self.uses)


cdef bytes packed(list productions):
    cdef bytearray memory = bytearray(len(productions) * sizeof(Production))
    cdef Production* out = <Production*><char*>memory
    cdef Py_ssize_t at
    for at in range(len(productions)):
        out[at].head, out[at].left, out[at].right, out[at].channel, out[at].timing, out[at].number = productions[at]
    return bytes(memory)


cdef list sources_first(list edges, int source):
    """Orders the edges so that one sweep settles all but the cycles."""
    into = {}
    for edge in edges:
        into.setdefault(edge[0], []).append(edge)
    ordered, seen, stack = [], set(), [(head, False) for head in into]
    while stack:
        head, finished = stack.pop()
        if finished:
            ordered += into[head]
        elif head in into and head not in seen:
            seen.add(head)
            stack += [(head, True), *[(edge[source], False) for edge in into[head]]]
    return ordered
