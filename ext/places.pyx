# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False
"""This kernel links the places of a tree, finds their heads, and follows a derivation through a grammar.

Rules, fields and frames are only labels here: they are handed on, and never looked into.
"""

cimport cython
from cpython cimport array

import array

cdef enum:
    NONE = -1

cpdef enum:
    PLUMBING, BRANCH, READ, INSERTED

cdef struct Goal:
    int symbol, parent
    int part  # of the parent's body
    int framed_by  # a production

cdef array.array BYTES = array.array("b")


@cython.trashcan(True)  # a tree may be too deep to free by recursion
cdef class Links:
    """This holds the fields of `generic.Place`, which says what they mean."""

    cdef readonly object rule, field, frame, head, governor, source
    cdef readonly Links parent, main
    cdef readonly int number, start, stop
    cdef readonly bint is_leaf, opens_frame
    cdef bint in_head_field
    cdef Links last_child, sibling_before
    cdef list listed  # the children, once they are asked for

    @property
    def children(self):
        cdef Links child = self.last_child
        if self.listed is None:
            listed = []
            while child is not None:
                listed.append(child)
                child = child.sibling_before
            self.listed = listed[::-1]
        return self.listed


@cython.final
cdef class Linker:
    """Makes a place of the class `kind` for each node, in pre-order. `enter(frame, origin)` opens a frame."""

    cdef object kind, source, enter
    cdef list places
    cdef int leaves

    def __cinit__(self, type kind not None, source, enter):
        self.kind, self.source, self.enter, self.places = kind, source, enter, []

    cpdef Links add(self, rule, bint is_leaf, Links parent, field, bint in_head_field, origin):
        cdef Links place = Links.__new__(self.kind)
        place.rule, place.field, place.parent, place.source = rule, field, parent, self.source
        place.is_leaf, place.in_head_field = is_leaf, in_head_field
        place.number, place.start, place.stop = len(self.places), self.leaves, self.leaves + is_leaf
        if is_leaf:
            place.head = self.leaves
            self.leaves += 1
        if parent is not None:
            place.frame, place.sibling_before, parent.last_child = parent.frame, parent.last_child, place
        if origin is not None:
            place.frame, place.opens_frame = self.enter(place.frame, origin), True
        self.places.append(place)
        return place

    def finish(self):
        """Finds the heads, and gives the places.

        Of the children that have leaves, the main one is the last in the head field, or else the last of all.
        """
        cdef Links place, parent
        for place in reversed(self.places):
            parent = place.parent
            if parent is not None and place.head is not None:
                if parent.main is None or (place.in_head_field and not parent.main.in_head_field):
                    parent.main, parent.head = place, place.head
                parent.stop = max(parent.stop, place.stop)
        for place in self.places:
            parent = place.parent
            if parent is not None:
                place.governor = parent.governor if parent.main is place else parent.head
        return self.places


@cython.final
cdef class Inheritance:
    """Works out a value for each place from its parent's, and remembers the answers for later trees.

    `step(outer, rule, field, frame, is_main, goal)` gives a place's value. `outer` is its parent's, and `frame`
    is None unless it opens one. `goal` is the first `label(rule)` that is not None, going down the main
    children of its parent.
    """

    cdef object step, label
    cdef dict steps, labels

    def __cinit__(self, step, label):
        self.step, self.label, self.steps, self.labels = step, label, {}, {}

    @cython.boundscheck(True)
    def down(self, list places not None, top):
        """Gives the values for the places of a whole tree. `top` stands for the value above its root."""
        cdef Links place, parent
        cdef list values = [], goals = [None] * len(places)
        for place in reversed(places):
            if place is None:
                raise TypeError("expected a place")
            parent = place.parent
            if parent is not None and parent.main is place:
                if (label := self.labels.get(place.rule, self)) is self:
                    label = self.labels[place.rule] = self.label(place.rule)
                goals[parent.number] = goals[place.number] if label is None else label
        for place in places:
            parent, frame = place.parent, place.frame if place.opens_frame else None
            if parent is None:
                given = top, place.rule, None, frame, True, None
            else:
                given = values[parent.number], place.rule, place.field, frame, parent.main is place, goals[parent.number]
            if (value := self.steps.get(given)) is None:
                value = self.steps[given] = self.step(*given)
            values.append(value)
        return values


cdef class Plan:
    """This is a grammar in numbers. The productions of symbol s are firsts[s] up to firsts[s + 1].

    A production is (kind, label, body), and each part of a body is (symbol, field, whether that is the head
    field). The label is a rule, except in PLUMBING. That makes no node: its parts stand in the field in which
    it does, and its label is the origin of the frame that it opens for them, or None.
    """

    cdef tuple given
    cdef list labels, fields
    cdef int[::1] firsts, kinds, bodies, symbols, heads
    cdef int widest

    def __cinit__(self, list firsts not None, list productions not None):
        self.given, bodies, parts = (firsts, productions), [0], []
        for _, _, body in productions:
            parts += body
            bodies.append(len(parts))
            self.widest = max(self.widest, len(body))
        if firsts[:1] != [0] or firsts != sorted(firsts) or max(firsts) != len(productions):
            raise ValueError("the productions do not fit the symbols")
        if not all([0 <= symbol < len(firsts) - 1 for symbol, _, _ in parts]):
            raise ValueError("a symbol is out of range")
        self.firsts, self.bodies = ints(firsts), ints(bodies)
        self.kinds, self.labels = ints([kind for kind, _, _ in productions]), [label for _, label, _ in productions]
        self.symbols, self.heads = ints([symbol for symbol, _, _ in parts]), ints([head for _, _, head in parts])
        self.fields = [field for _, field, _ in parts]

    def __reduce__(self):
        return Plan, self.given

    def follow(self, int start, list choices not None, Linker linker=None):
        """Follows a derivation. A choice picks a production of the leftmost symbol or, if negative, skips a token.

        It gives the productions in order, those of the leaves, the token of each leaf or None, and the tokens
        that were passed over. Each node is added to the linker, if there is one.
        """
        if not 0 <= start < len(self.firsts) - 2:
            raise ValueError("a symbol is out of range")
        cdef array.array stack = array.clone(BYTES, (len(choices) * self.widest + 1) * sizeof(Goal), False)
        cdef Goal* pending = <Goal*>stack.data.as_voidptr
        cdef Goal goal
        cdef int depth = 1, position = 0, choice, production, kind, at
        pending[0] = Goal(start, NONE, NONE, NONE)
        steps, terminals, positions, passed = [], [], [], []
        for choice in choices:
            if choice < 0:
                passed.append(position)
                position += 1
                continue
            if not depth or choice >= self.firsts[pending[depth - 1].symbol + 1] - self.firsts[pending[depth - 1].symbol]:
                raise ValueError("a choice is out of range")
            depth -= 1
            goal = pending[depth]
            production = self.firsts[goal.symbol] + choice
            steps.append(production)
            kind = self.kinds[production]
            if kind == READ or kind == INSERTED:
                terminals.append(production)
                positions.append(position if kind == READ else None)
                position += kind == READ
            if kind != PLUMBING:
                goal.parent = NONE if linker is None else self.add_to(linker, production, goal).number
                goal.framed_by = NONE
            elif self.labels[production] is not None:
                goal.framed_by = production
            for at in range(self.bodies[production + 1] - 1, self.bodies[production] - 1, -1):
                pending[depth] = Goal(self.symbols[at], goal.parent, goal.part if kind == PLUMBING else at, goal.framed_by)
                depth += 1
        if depth:
            raise ValueError("the choices end too soon")
        return steps, terminals, positions, passed

    cdef Links add_to(self, Linker linker, int production, Goal goal):
        rule, is_leaf = self.labels[production], self.kinds[production] != BRANCH
        origin = None if goal.framed_by == NONE else self.labels[goal.framed_by]
        if goal.parent == NONE:
            return linker.add(rule, is_leaf, None, None, False, origin)
        return linker.add(rule, is_leaf, linker.places[goal.parent], self.fields[goal.part], self.heads[goal.part], origin)


def spelt(list events not None, const int[::1] starts not None, const int[::1] choices not None):
    """Gives the choices for a chart's events.

    Event e stands for choices[starts[e]:starts[e + 1]], and a negative one counts from the last.
    """
    cdef Py_ssize_t event, at, count = len(starts) - 1
    found = []
    for event in events:
        event += count * (event < 0)
        if not (0 <= event < count and 0 <= starts[event] and starts[event + 1] <= choices.shape[0]):
            raise ValueError("an event is out of range")
        for at in range(starts[event], starts[event + 1]):
            found.append(choices[at])
    return found


cdef ints(list numbers):
    return array.array("i", [*numbers, 0])  # an empty one has no memory to view
