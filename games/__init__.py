"""What each command does: authority, one transaction, the reply."""

import os

# NumPy would start a thread and a buffer for each core, which nothing here uses and a worker's memory limit counts.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
