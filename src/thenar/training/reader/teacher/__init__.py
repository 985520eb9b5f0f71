"""Spectra and Gabor filters, which read clean prints with no training and so give the reader its first lessons."""
