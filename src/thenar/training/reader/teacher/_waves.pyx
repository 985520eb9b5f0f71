"""Loops over block spectra: finding their peaks, and choosing one for each block."""

import numpy as np

from libc.math cimport logf


cdef inline float at(const float[:, :, ::1] spectra, Py_ssize_t block, int x, int y) noexcept nogil:
    if x < 0:  # the spectrum of a real image is symmetric about its origin
        x, y = -x, -y
    return spectra[y & (spectra.shape[0] - 1), block, x]


cdef inline float vertex(float before, float peak, float after) noexcept nogil:
    """The offset of a Gaussian's summit from the middle of three samples."""
    cdef float rise = logf((peak + 1e-6) / (before + 1e-6)), fall = logf((peak + 1e-6) / (after + 1e-6))
    return 0.5 * (rise - fall) / (rise + fall + 1e-6)


def find_peaks(const float[:, :, ::1] spectra, int count, float lowest, float highest):
    """From amplitudes shaped (y bins, blocks, x bins), each block's peaks: x bin, y bin and strength."""
    result = np.zeros((spectra.shape[1], count, 3), np.float32)
    cdef float[:, :, ::1] peaks = result
    cdef int top = spectra.shape[2] - 2, x, y, k, j
    cdef Py_ssize_t block
    cdef float value, left, right, up, down, dx, dy, square
    with nogil:
        for block in range(spectra.shape[1]):
            for y in range(-top, top + 1):
                for x in range(0 if y > 0 else 1, top + 1):
                    value = at(spectra, block, x, y)
                    if value < 0.07 or not 8 <= x * x + y * y <= highest * highest + 4:
                        continue
                    left, right = at(spectra, block, x - 1, y), at(spectra, block, x + 1, y)
                    up, down = at(spectra, block, x, y - 1), at(spectra, block, x, y + 1)
                    if (value <= left) | (value < right) | (value <= up) | (value < down):
                        continue
                    dx, dy = vertex(left, value, right), vertex(up, value, down)
                    square = (x + dx) * (x + dx) + (y + dy) * (y + dy)
                    if not lowest * lowest <= square <= highest * highest:
                        continue
                    value *= 1 + (dx * dx + dy * dy)  # what the summit rises above the nearest bin
                    k = count
                    while k > 0 and value > peaks[block, k - 1, 2]:
                        k -= 1
                    if k < count:
                        for j in range(count - 1, k, -1):
                            peaks[block, j, 0], peaks[block, j, 1] = peaks[block, j - 1, 0], peaks[block, j - 1, 1]
                            peaks[block, j, 2] = peaks[block, j - 1, 2]
                        peaks[block, k, 0], peaks[block, k, 1], peaks[block, k, 2] = x + dx, y + dy, value
    return result


cdef inline float mismatch(const float* a, const float* b) noexcept nogil:
    """The squared distance between two wave vectors, either way round, relative to their length."""
    cdef float lengths = a[0] * a[0] + a[1] * a[1] + b[0] * b[0] + b[1] * b[1] + 1e-12
    cdef float dot = a[0] * b[0] + a[1] * b[1]
    return 2 - 4 * (dot if dot > 0 else -dot) / lengths if a[2] > 0 and b[2] > 0 else 2


def choose_waves(const float[:, :, :, ::1] waves, const float[:, :, ::1] costs, float tolerance, int rounds):
    """Each wave's cost once its neighbours have had their say, by belief propagation over the blocks."""
    cdef int rows = waves.shape[0], columns = waves.shape[1], count = waves.shape[2]
    result = np.array(costs)
    cdef float[:, :, ::1] beliefs = result
    cdef float[:, :, :, ::1] heard = np.zeros((rows, columns, 4, count), np.float32)  # from each side
    cdef int side, i, j, y, x, to_y, to_x, k, source, _round
    cdef float message[16]
    cdef float least, cost, miss
    with nogil:
        for _round in range(rounds):
            for side in range(4):  # right, left, down, up
                for i in range(rows - (side >= 2)):
                    y = rows - 1 - i if side == 3 else i
                    to_y = y + (side == 2) - (side == 3)
                    for j in range(columns - (side < 2)):
                        x = columns - 1 - j if side == 1 else j
                        to_x = x + (side == 0) - (side == 1)
                        if waves[y, x, 0, 2] == 0 or waves[to_y, to_x, 0, 2] == 0:
                            continue
                        least = 1e9
                        for k in range(count):
                            message[k] = 1e9
                            for source in range(count):
                                miss = mismatch(&waves[y, x, source, 0], &waves[to_y, to_x, k, 0])
                                cost = beliefs[y, x, source] - heard[y, x, side ^ 1, source] + miss / (miss + tolerance)
                                message[k] = min(message[k], cost)
                            least = min(least, message[k])
                        for k in range(count):
                            beliefs[to_y, to_x, k] += message[k] - least - heard[to_y, to_x, side, k]
                            heard[to_y, to_x, side, k] = message[k] - least
    return result
