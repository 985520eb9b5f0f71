"""Thinning, and reading minutiae off the skeleton."""

import numpy as np

from libc.stdlib cimport free, malloc

# A pixel's neighbours make a byte, clockwise from north.
cdef unsigned char CROSSINGS[256]
cdef unsigned char REMOVABLE[256]  # a bit for each of the two sub-iterations


cdef void fill_tables():
    for code in range(256):
        ring = [code >> bit & 1 for bit in range(8)]
        north, east, south, west = ring[0], ring[2], ring[4], ring[6]
        CROSSINGS[code] = sum([ring[bit] and not ring[(bit + 7) & 7] for bit in range(8)])
        REMOVABLE[code] = 0
        # Zhang and Suen (1984), but from three neighbours up: with two, diagonal ridges wear away.
        if CROSSINGS[code] == 1 and 3 <= sum(ring) <= 6:
            REMOVABLE[code] = (not (east and south and (north or west))) | (not (north and west and (east or south))) << 1


fill_tables()


cdef inline unsigned char ring_code(const unsigned char* p, Py_ssize_t w) noexcept nogil:
    cdef const unsigned char* above = p - w
    return (above[0] | above[1] << 1 | p[1] << 2 | p[w + 1] << 3
            | p[w] << 4 | p[w - 1] << 5 | (p - 1)[0] << 6 | (above - 1)[0] << 7)


def thin(binary):
    """The skeleton of an image of zeros and ones. Its border is cleared."""
    result = np.array(binary, np.uint8, order="C")
    result[:1] = result[result.shape[0] - 1:] = result[:, :1] = result[:, result.shape[1] - 1:] = 0
    cdef unsigned char[:, ::1] image = result
    cdef unsigned char* pixels = &image[0, 0]
    cdef Py_ssize_t width = image.shape[1], alive = 0, kept, doomed, i, total = np.count_nonzero(result)
    cdef int* live = <int*>malloc((2 * total + 2) * sizeof(int))
    cdef int* marked = live + total + 1
    cdef int step = 0, idle = 0, gone
    if not live:
        raise MemoryError
    with nogil:
        for i in range(width * image.shape[0]):
            live[alive] = i
            alive += pixels[i] != 0
        while idle < 2 and step < 40:  # anything thicker is no ridge
            kept = doomed = 0
            for i in range(alive):
                gone = REMOVABLE[ring_code(pixels + live[i], width)] >> (step & 1) & 1
                marked[doomed] = live[kept] = live[i]
                doomed += gone
                kept += 1 - gone
            for i in range(doomed):
                pixels[marked[i]] = 0
            alive, idle, step = kept, 0 if doomed else idle + 1, step + 1
    free(live)
    return result


cdef Py_ssize_t follow(const unsigned char* pixels, Py_ssize_t width, const Py_ssize_t* offsets, Py_ssize_t start,
                       int way, int limit, bint* stopped) noexcept nogil:
    """Walk a branch for `limit` pixels or to the next minutia, and return where it ends."""
    cdef Py_ssize_t here = start + offsets[way]
    cdef int code, _step
    stopped[0] = True
    for _step in range(limit):
        code = ring_code(pixels + here, width)
        if CROSSINGS[code] != 2:
            return here
        way = next_way(code, way)
        here += offsets[way]
    stopped[0] = False
    return here


cdef inline int next_way(int code, int way) noexcept nogil:
    """The step into the run of neighbours that we did not come from."""
    cdef int bit = (way + 4) & 7
    while code >> bit & 1:
        bit = (bit + 1) & 7
    while not code >> bit & 1:
        bit = (bit + 1) & 7
    return run_entry(code, bit)


cdef inline int run_entry(int code, int first) noexcept nogil:
    """An edge neighbour before a corner one, so that no junction is stepped over."""
    return (first + 1) & 7 if first & 1 and code >> ((first + 1) & 7) & 1 else first


def trace_minutiae(const unsigned char[:, ::1] skeleton, int length):
    """Find the pixels with crossing number 1 or 3, and follow their branches for `length` pixels.

    Each row holds x, y and the number of branches; then for each branch the x and y of its end, and
    whether another minutia cut it short.
    """
    cdef Py_ssize_t width = skeleton.shape[1], here, end
    cdef const unsigned char* pixels = &skeleton[0, 0]
    cdef Py_ssize_t[8] offsets = [-width, 1 - width, 1, width + 1, width, width - 1, -1, -width - 1]
    cdef Py_ssize_t[::1] ridge = np.flatnonzero(np.asarray(skeleton).view(bool))
    cdef Py_ssize_t i, found = 0
    cdef int code, bit, column
    cdef bint stopped
    with nogil:
        for i in range(ridge.shape[0]):
            ridge[found] = ridge[i]
            found += CROSSINGS[ring_code(pixels + ridge[i], width)] & 1
    result = np.zeros((found, 12), np.int32)
    cdef int[:, ::1] rows = result
    with nogil:
        for i in range(found):
            here = ridge[i]
            code = ring_code(pixels + here, width)
            rows[i, 0], rows[i, 1], rows[i, 2] = here % width, here // width, CROSSINGS[code]
            column = 3
            for bit in range(8):
                if code >> bit & 1 and not code >> ((bit + 7) & 7) & 1:
                    end = follow(pixels, width, offsets, here, run_entry(code, bit), length, &stopped)
                    rows[i, column], rows[i, column + 1], rows[i, column + 2] = end % width, end // width, stopped
                    column += 3
    return result
