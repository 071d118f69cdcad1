"""Arrays of any type and layout, sparse matrices, and the data frames of each library."""

import minimax_entropy as me
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from support import create_frame, read_files

ARRAY_CONVERSIONS = {
    "bool": lambda array: array.astype(bool),
    "big_endian": lambda array: array.astype(">i4"),
    "float16": lambda array: array.astype(np.float16),
    "longdouble": lambda array: array.astype(np.longdouble),
    "object": lambda array: array.astype(object),
    "column_major": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    "masked": np.ma.masked_array,
    "list": lambda array: array.tolist(),
    "csr": sparse.csr_array,
    "coo": sparse.coo_matrix,
    "nullable_frame": lambda array: create_frame(array).astype("Int8"),
}

parametrize_libraries = pytest.mark.parametrize(
    "convert_frame",
    [pl.from_pandas, lambda frame: pa.Table.from_pandas(frame, preserve_index=False)],
    ids=["polars", "pyarrow"],
)


def fit_tree(data):
    return me.IsingNetwork(graph="tree", edges="all").fit(data)


@pytest.mark.parametrize("convert_array", ARRAY_CONVERSIONS.values(), ids=ARRAY_CONVERSIONS)
def test_array_type_does_not_change_network(raster, convert_array):
    assert fit_tree(convert_array(raster)).summary_ == fit_tree(raster).summary_


@pytest.mark.filterwarnings("ignore:X .* feature names")
def test_unnamed_columns_match_by_index(traces):
    inputs = [traces, create_frame(traces), sparse.csr_array(traces)]
    y = traces[:, 7] > 24
    expected = me.MaxentClassifier().fit(traces, y).predict_proba(traces)
    for training_data in inputs:
        model = me.MaxentClassifier().fit(training_data, y)
        assert all(np.array_equal(model.predict_proba(X), expected) for X in inputs)


@parametrize_libraries
def test_frame_library_does_not_change_network(raster, convert_frame, tmp_path):
    frame = create_frame(raster)
    expected = fit_tree(frame)
    actual = fit_tree(convert_frame(frame))
    assert read_files(actual.save(tmp_path / "actual")) == read_files(
        expected.save(tmp_path / "expected")
    )
    assert actual.feature_names_in_.tolist() == list(frame.columns)
    assert actual.score(convert_frame(frame.iloc[:, ::-1])) == expected.score(frame)


@parametrize_libraries
def test_frame_library_does_not_change_classifier(traces, convert_frame):
    frame = create_frame(traces[:, :2]).assign(
        side=np.where(traces[:, 3] > 12, "left", "right"),
        level=pd.Categorical(np.where(traces[:, 4] > 15, "high", "low")),
        rank=pd.Categorical(np.digitize(traces[:, 5], [17, 19])),
        flag=traces[:, 6] > 21,
    )
    y = traces[:, 7] > 24
    # polars has no categorical type of integers.
    if convert_frame is pl.from_pandas:
        frame = frame.drop(columns="rank")
    expected = me.MaxentClassifier(features="all").fit(frame, y)
    actual = me.MaxentClassifier(features="all").fit(convert_frame(frame), y)
    assert actual.feature_table_.equals(expected.feature_table_)
    assert np.array_equal(actual.predict_proba(convert_frame(frame)), expected.predict_proba(frame))


@parametrize_libraries
@pytest.mark.parametrize("dtype", ["boolean", "Int8", "Float64"])
def test_frame_null_is_missing_value(raster, convert_frame, dtype):
    frame = create_frame(raster).astype(dtype)
    frame.iloc[0, 0] = None
    with pytest.warns(me.MinimaxWarning):
        model = me.IsingNetwork(missing="drop").fit(convert_frame(frame))
    assert model.information_bits_ == me.IsingNetwork().fit(raster[1:]).information_bits_


@parametrize_libraries
def test_edge_list_accepts_frame(traces, convert_frame):
    edges = convert_frame(pd.DataFrame({"source": ["n2"], "target": ["n1"]}))
    model = me.GaussianNetwork(edge_list=edges).fit(create_frame(traces))
    assert model.edge_table_[["i", "j"]].to_numpy().tolist() == [[1, 2]]


@parametrize_libraries
def test_solve_accepts_frame(convert_frame):
    die = pd.DataFrame({"face": range(1, 7)})
    expected = me.solve(die, {"face": 4.5})
    assert me.solve(convert_frame(die), {"face": 4.5}).summary_ == expected.summary_
