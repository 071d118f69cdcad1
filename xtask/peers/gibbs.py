"""gibbs.py MODEL.json: 10^8 Gibbs updates divided among the cores, and the mean activity."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dimod
from dwave.samplers import SimulatedAnnealingSampler
from timing import print_measurement, time_call

CHAIN_COUNT = 2048
UPDATE_COUNT = 10**8

saved_model = json.loads(Path(sys.argv[1]).read_text())
energy_model = dimod.BinaryQuadraticModel(
    {index: -variable["field"] for index, variable in enumerate(saved_model["variables"])},
    {(edge["i"], edge["j"]): -edge["coupling"] for edge in saved_model["edges"]},
    "BINARY",
)
core_count = len(os.sched_getaffinity(0))


def sample_mean_activity(seed: int) -> float:
    """Runs one core's chains at unit temperature, and averages their final states."""
    sweep_count = UPDATE_COUNT // (CHAIN_COUNT * energy_model.num_variables)
    samples = SimulatedAnnealingSampler().sample(
        energy_model,
        num_reads=CHAIN_COUNT // core_count,
        beta_schedule_type="custom",
        beta_schedule=[1.0] * sweep_count,
        proposal_acceptance_criteria="Gibbs",
        seed=seed,
    )
    return float(samples.record.sample.mean())


seeds = range(1, core_count + 1)
with ThreadPoolExecutor(core_count) as pool:
    run = time_call(lambda: sum(pool.map(sample_mean_activity, seeds)) / core_count)
print_measurement(run.seconds, run.result)
