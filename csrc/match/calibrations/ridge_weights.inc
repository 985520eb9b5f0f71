// Written by bench/fitting/ridges.py, for the poor and then the clear ridges.
0.00f, 6.77f, 0.00f, 0.00f, 11.33f, -2.11f, 0.00f, 12.81f, -6.24f,
0.00f, -0.57f, 0.00f, -1.38f, 6.75f, -1.62f, 0.00f, 5.29f, -0.63f,
