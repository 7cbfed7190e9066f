"""Spreading work over processes."""

# The matrices are small: threads inside a process would only spin.
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
