"""calls.py STATEMENT…: runs each on the input in the current directory, and prints its seconds."""

import sys
import time
import warnings
from pathlib import Path

import minimax_entropy
import networkx  # noqa: F401 (so that importing it is not timed)
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

warnings.simplefilter("ignore")
namespace = {name: getattr(minimax_entropy, name) for name in minimax_entropy.__all__}
if Path("data.npy").exists():
    data = np.load("data.npy")
    namespace.update(
        data=data,
        inputs=data[:, 1:].copy(),
        classes=data[:, 0].copy(),
        frame=pd.DataFrame(data).rename(columns=str),
        sparse=csr_array(data) if data.dtype == np.uint8 else None,
    )

for statement in sys.argv[1:]:
    start_time = time.perf_counter()
    exec(statement, namespace)  # noqa: S102 (the statements come from workloads.py)
    print(time.perf_counter() - start_time, flush=True)
