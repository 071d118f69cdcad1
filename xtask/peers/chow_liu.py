"""chow_liu.py SAMPLES.npy: the optimal tree's information in bits. The time includes loading."""

import sys

import numpy as np
from scipy.special import entr
from timing import print_measurement, time_call


def compute_tree_information_bits() -> float:
    """Sums the mutual information over the maximum spanning tree."""
    raster = np.load(sys.argv[1]).astype(np.float32)
    frame_count, variable_count = raster.shape
    pair_counts = raster.T @ raster
    # -p ln p for the probability of each possible count.
    entropy_terms = entr(np.arange(frame_count + 1) / frame_count)
    active_counts = pair_counts.diagonal().astype(np.intp)
    entropies = entropy_terms[active_counts] + entropy_terms[frame_count - active_counts]

    # Prim's algorithm. An entropy of minus infinity excludes a variable that is in the tree.
    best_gains = np.zeros(variable_count)
    information_nats = 0.0
    added = 0
    for _ in range(variable_count - 1):
        added_entropy = entropies[added]
        entropies[added] = -np.inf
        best_gains[added] = -np.inf
        both_counts = pair_counts[added].astype(np.intp)
        candidate_only_counts = active_counts - both_counts
        joint_entropies = (
            entropy_terms[both_counts]
            + entropy_terms[candidate_only_counts]
            + entropy_terms[active_counts[added] - both_counts]
        )
        joint_entropies += entropy_terms[frame_count - active_counts[added] - candidate_only_counts]
        np.maximum(best_gains, entropies + added_entropy - joint_entropies, out=best_gains)
        added = int(best_gains.argmax())
        information_nats += best_gains[added]
    return float(information_nats / np.log(2))


run = time_call(compute_tree_information_bits)
print_measurement(run.seconds, run.result)
