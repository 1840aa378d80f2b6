# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False
"""Follows a leftmost derivation through a numbered grammar, and gives the shape of its tree.

A production is (kind, head field, body), and each part of a body is (symbol, field). -1 is "none".
PLUMBING makes no node: its parts stand in the field in which it does.
"""

from cpython cimport array

import array

cdef enum:
    NONE = -1

cpdef enum:
    PLUMBING, BRANCH, READ, INSERTED

cdef struct Goal:
    int symbol, parent, field

cdef struct Node:
    int production, parent, field, main, head, governor, start, stop

cdef array.array BYTES = array.array("b")


cdef class Plan:
    """The productions of symbol s are firsts[s] up to firsts[s + 1]."""

    cdef tuple given
    cdef int[::1] firsts, kinds, heads, bodies, symbols, fields
    cdef int widest

    def __cinit__(self, list firsts not None, list productions not None):
        self.given, bodies, parts = (firsts, productions), [0], []
        for _, _, body in productions:
            parts += body
            bodies.append(len(parts))
            self.widest = max(self.widest, len(body))
        if firsts[:1] != [0] or firsts != sorted(firsts) or max(firsts) != len(productions):
            raise ValueError("the productions do not fit the symbols")
        if not all([0 <= symbol < len(firsts) - 1 for symbol, _ in parts]):
            raise ValueError("a symbol is out of range")
        self.firsts, self.bodies = ints(firsts), ints(bodies)
        self.kinds, self.heads = ints([kind for kind, _, _ in productions]), ints([head for _, head, _ in productions])
        self.symbols, self.fields = ints([symbol for symbol, _ in parts]), ints([field for _, field in parts])

    def __reduce__(self):
        return Plan, self.given

    def follow(self, int start, list choices not None):
        """A choice picks a production of the leftmost symbol or, if negative, passes over a token.

        Gives the productions in order; the token of each leaf, or None; the tokens passed over; for each node
        in pre-order its production, parent, field, main child, head leaf and the start and stop of its leaves;
        and for each leaf its node, and the head of the nearest node above it that it does not head.
        """
        if not 0 <= start < len(self.firsts) - 2:
            raise ValueError("a symbol is out of range")
        cdef array.array stack = array.clone(BYTES, (len(choices) * self.widest + 1) * sizeof(Goal), False)
        cdef array.array store = array.clone(BYTES, (len(choices) + 1) * sizeof(Node), False)
        cdef Goal* pending = <Goal*>stack.data.as_voidptr
        cdef Node* nodes = <Node*>store.data.as_voidptr
        cdef Goal goal
        cdef int depth = 1, count = 0, position = 0, choice, production, kind, at
        pending[0] = Goal(start, NONE, NONE)
        steps, positions, passed, leaves = [], [], [], []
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
            if kind != PLUMBING:
                at = len(leaves)
                nodes[count] = Node(production, goal.parent, goal.field, NONE, NONE if kind == BRANCH else at, NONE, at, at + (kind != BRANCH))
                if kind != BRANCH:
                    leaves.append(count)
                    positions.append(position if kind == READ else None)
                    position += kind == READ
                goal.parent, count = count, count + 1
            for at in range(self.bodies[production + 1] - 1, self.bodies[production] - 1, -1):
                pending[depth] = Goal(self.symbols[at], goal.parent, goal.field if kind == PLUMBING else self.fields[at])
                depth += 1
        if depth:
            raise ValueError("the choices end too soon")
        self.find_heads(nodes, count)
        return steps, positions, passed, (
            [nodes[at].production for at in range(count)], [nodes[at].parent for at in range(count)],
            [nodes[at].field for at in range(count)], [nodes[at].main for at in range(count)],
            [nodes[at].head for at in range(count)], [nodes[at].start for at in range(count)],
            [nodes[at].stop for at in range(count)], leaves, [nodes[at].governor for at in leaves],
        )

    cdef void find_heads(self, Node* nodes, int count) noexcept:
        """Of the children that have leaves, the main one is the last in the head field, or else the last."""
        cdef Node* parent
        cdef int at, named
        for at in range(count - 1, -1, -1):
            if nodes[at].parent != NONE and nodes[at].head != NONE:
                parent = nodes + nodes[at].parent
                named = self.heads[parent.production]
                if parent.main == NONE or nodes[at].field == named != nodes[parent.main].field:
                    parent.main, parent.head = at, nodes[at].head
                parent.stop = max(parent.stop, nodes[at].stop)
        for at in range(count):
            if nodes[at].parent != NONE:
                parent = nodes + nodes[at].parent
                nodes[at].governor = parent.governor if parent.main == at else parent.head


def spelt(list events not None, const int[::1] starts not None, const int[::1] choices not None):
    """Event e stands for choices[starts[e]:starts[e + 1]]. A negative one counts from the last."""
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
