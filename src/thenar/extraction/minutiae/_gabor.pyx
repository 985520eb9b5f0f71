"""Filtering with a different kernel at each pixel."""

import numpy as np

cdef extern from *:
    """
    /* A 16 x 15 patch times a kernel. The sums run down columns, so any vector width rounds alike. */
    #if defined(__x86_64__) && defined(__GLIBC__)
    __attribute__((target_clones("avx2", "default")))
    #endif
    static void filter_row(const float* image, long stride, const float* bank, const short* choice,
                           long width, float* out) {
      typedef float Eight __attribute__((vector_size(32), aligned(4)));
      for (long x = 0; x < width; ++x) {
        if (choice[x] < 0) continue;
        const Eight* kernel = (const Eight*)(bank + 240 * choice[x]);
        Eight left = {0}, right = {0};
        for (int row = 0; row < 15; ++row) {
          const Eight* patch = (const Eight*)(image + row * stride + x);
          left += patch[0] * kernel[2 * row];
          right += patch[1] * kernel[2 * row + 1];
        }
        left += right;
        out[x] = ((left[0] + left[4]) + (left[2] + left[6])) + ((left[1] + left[5]) + (left[3] + left[7]));
      }
    }
    """
    void filter_row(const float*, long, const float*, const short*, long, float*) noexcept nogil


def filter_by_choice(image, const float[:, :, ::1] bank, const short[:, ::1] choice):
    """Filter each pixel with the kernel that `choice` names, or give 0 where that is negative.

    Kernels are 15 x 15, with a column of zeros on the right.
    """
    if image.shape != (choice.shape[0], choice.shape[1]) or (bank.shape[1], bank.shape[2]) != (15, 16):
        raise ValueError("wrong shape")
    cdef const float[:, ::1] padded = np.pad(image, ((7, 7), (7, 8)))
    result = np.zeros(image.shape, np.float32)
    cdef float[:, ::1] out = result
    cdef Py_ssize_t y
    with nogil:
        for y in range(out.shape[0]):
            filter_row(&padded[y, 0], padded.shape[1], &bank[0, 0, 0], &choice[y, 0], out.shape[1], &out[y, 0])
    return result
