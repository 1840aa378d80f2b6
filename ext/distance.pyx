# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False
"""This kernel finds the edit distance between two ordered trees, by Zhang and Shasha's algorithm."""

from cpython cimport array

import array


def edit_distance(list labels_a not None, list starts_a not None, list labels_b not None, list starts_b not None):
    """Gives the distance. Each tree lists, in post-order, each node's label and the first node of its subtree."""
    cdef int[::1] roots_a = key_roots(labels_a, starts_a), roots_b = key_roots(labels_b, starts_b)
    cdef int[::1] label_a = array.array("i", labels_a), start_a = array.array("i", starts_a)
    cdef int[::1] label_b = array.array("i", labels_b), start_b = array.array("i", starts_b)
    cdef Py_ssize_t rows = len(labels_a), width = len(labels_b) + 1, m, n, i, j, first_a, first_b, here
    # These hold the distances between the subtrees at i and j, and between two forests that end just before them.
    cdef int[::1] trees = array.clone(array.array("i"), rows * width, True)
    cdef int[::1] forests = array.clone(array.array("i"), (rows + 1) * width, True)
    cdef int best
    with nogil:
        for m in range(roots_a.shape[0]):
            first_a = start_a[roots_a[m]]
            for n in range(roots_b.shape[0]):
                first_b = start_b[roots_b[n]]
                for j in range(first_b, roots_b[n] + 2):
                    forests[first_a * width + j] = j - first_b
                for i in range(first_a, roots_a[m] + 1):
                    forests[(i + 1) * width + first_b] = i + 1 - first_a
                    for j in range(first_b, roots_b[n] + 1):
                        here = (i + 1) * width + j + 1
                        best = min(forests[here - width], forests[here - 1]) + 1
                        if start_a[i] == first_a and start_b[j] == first_b:
                            best = min(best, forests[here - width - 1] + (label_a[i] != label_b[j]))
                            trees[i * width + j] = best
                        else:
                            best = min(best, forests[start_a[i] * width + start_b[j]] + trees[i * width + j])
                        forests[here] = best
    return trees[rows * width - 2]


cdef key_roots(list labels, list starts):
    """Gives the highest node that each leaf starts, in ascending order."""
    if not starts or len(labels) != len(starts) or not all([0 <= start <= at for at, start in enumerate(starts)]):
        raise ValueError("the nodes are not those of a tree in post-order")
    return array.array("i", sorted({start: at for at, start in enumerate(starts)}.values()))
