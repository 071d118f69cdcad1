"""Small simulated input files, with the names that the manual uses."""

import gzip
import io
import lzma
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import scipy.io
from PIL import Image
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

FORMATS_DIRECTORY = Path(__file__).parents[3] / "tests/fixtures/formats"
rng = np.random.default_rng(0)


def simulate_chain(sample_count, variable_count):
    """Simulates binary variables, each of which equals the previous one with probability 0.75."""
    flips = rng.random((sample_count, variable_count)) < 0.25
    return (flips.cumsum(axis=1) % 2).astype(np.uint8)


def simulate_counts(row_count, state_count):
    """Simulates positive counts whose log rates have rank 2."""
    log_rates = rng.normal(size=(row_count, 2)) @ rng.random((2, state_count))
    return rng.poisson(5 * np.exp(log_rates)) + 1


def create_frame(values):
    return pd.DataFrame(values).add_prefix("v")


def write_recordings():
    # The variables have no names, so that a model of any one of these files accepts the others.
    raster = simulate_chain(1500, 40)
    for name in "raster.csv", "test.csv", "monday.csv", "tuesday.csv":
        np.savetxt(name, raster, "%d", ",")
    create_frame(simulate_chain(500, 6)).to_csv("votes.csv", index=False)
    Path("raster.tsv.xz").write_bytes(lzma.compress(create_frame(raster).to_csv(sep="\t").encode()))
    np.save("raster.npy", raster)
    np.savez("session.npz", spikes=raster, other=raster)
    Path("units.txt").write_text("".join(f"unit {index}\n" for index in range(40)))
    Path("genes.tsv").write_text("".join(f"gene{index}\n" for index in range(40)))
    for name in "spikes.mat", "other-day.mat":
        scipy.io.savemat(name, {"X": raster.T})
    scipy.io.savemat("raster.mat", {"X": simulate_chain(600, 210).T})
    scipy.io.savemat("data.mat", {"session": {"raster": raster.T}})
    matrix_market = io.BytesIO()
    scipy.io.mmwrite(matrix_market, sparse.coo_array(raster.T.astype(int)))
    Path("matrix.mtx.gz").write_bytes(gzip.compress(matrix_market.getvalue()))


def write_spikes():
    sample_indices = np.sort(rng.integers(900_000, size=3000))
    units = rng.integers(12, size=3000)
    pd.DataFrame({"unit": units, "time": sample_indices / 30_000}).to_csv("spikes.csv", index=False)
    for directory in Path("kilosort"), Path("sorted"):
        directory.mkdir()
        np.save(directory / "spike_times.npy", sample_indices)
        np.save(directory / "spike_clusters.npy", units)
        (directory / "params.py").write_text("sample_rate = 30000.\n")
        labels = pd.DataFrame({"cluster_id": range(12), "group": "good"})
        labels.to_csv(directory / "cluster_group.tsv", sep="\t", index=False)
    compressed_nwb = (FORMATS_DIRECTORY / "units.nwb.gz").read_bytes()
    Path("session.nwb").write_bytes(gzip.decompress(compressed_nwb))


def write_measurements():
    items = create_frame(rng.normal(size=(400, 6)).cumsum(axis=1))
    items.to_csv("items.csv", index=False)
    for name in "fmri.csv", "matrix.csv":
        items.corr().to_csv(name)
    items.assign(age=30).to_excel("survey.xlsx", sheet_name="wave2", index=False)
    with h5py.File("data.h5", "w") as file:
        file["ophys/dff"] = items
    with h5py.File("cells.h5ad", "w") as file:
        file["X"] = items
        file["var/_index"] = ["CD4", "CD8A", "MS4A1", "CD14", "NKG7", "PPBP"]
        file["var"].attrs["_index"] = "_index"


def write_states():
    Path("die.csv").write_text("face\n1\n2\n3\n4\n5\n6\n")
    np.save("frames.npy", rng.uniform(2, 4, (200, 2)))
    for name in "sites.csv", "other-sites.csv":
        sites = create_frame(rng.normal(size=(200, 7)))
        sites.assign(presence=rng.poisson(np.exp(sites.v0))).to_csv(name, index=False)
    products = [[1, 1, 1, 27], [1, -1, -1, 403], [-1, 1, -1, 1], [-1, -1, 1, 2]]
    pd.DataFrame(products * 2, columns=["ab", "bc", "ac", "n"]).to_csv("spins.csv", index=False)


def write_classes():
    inputs = simulate_chain(400, 9).astype(int)
    create_frame(inputs[:, 1:]).assign(choice=inputs[:, 0]).to_csv("trials.csv", index=False)
    for name in "train.svm", "test.svm", "new.svm":
        dump_svmlight_file(inputs[:, 1:], inputs[:, 0], name)
    words = rng.integers(12, size=(1500, 4))
    attachment = np.where(words[:, 0] + words[:, 2] > rng.integers(24, size=1500), "N", "V")
    phrases = "w" + create_frame(words).astype(str)
    phrases.assign(attachment=attachment).to_csv("phrases.csv", index=False)


def write_counts():
    create_frame(simulate_counts(30, 12)).to_csv("microbes.csv", index=False)
    scipy.io.mmwrite("genes.mtx", sparse.coo_array(simulate_counts(120, 200).T))
    for name in "digits.csv", "new-digits.csv":
        create_frame(simulate_counts(40, 784)).assign(digit=[6, 9] * 20).to_csv(name, index=False)


def write_image():
    noise = rng.integers(60, size=(48, 48), dtype=np.uint8)
    Image.fromarray(sum(np.roll(noise, shift, 0) for shift in range(4))).save("fur.png")


def write_all_files():
    """Writes every file into the current directory."""
    write_recordings()
    write_spikes()
    write_measurements()
    write_states()
    write_classes()
    write_counts()
    write_image()
