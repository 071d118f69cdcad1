"""Errors and warnings name options as Python keywords, and only keywords that the call has."""

import html
import inspect
import pickle
import re
import warnings
from functools import partial
from pathlib import Path

import dask.array as da
import minimax_entropy as me
import numpy as np
import pytest
from minimax_entropy import _core
from support import create_frame

JOB_NAMES = ["fit", "classify", "embed", "solve", "texture"]
# A word in backquotes refers to a keyword if it is one of these. Others are names from the data.
OPTION_NAMES = {
    *(name for job_name in JOB_NAMES for name in _core.list_job_option_names(job_name)),
    *_core.list_read_option_names(),
    *_core.list_bin_option_names(),
    *["count", "from", "n", "names", "nulls", "output", "step", "threads", "to", "y"],
}

rng = np.random.default_rng(0)
BINARY = (np.cumsum(rng.random((300, 6)) < 0.2, axis=1) % 2).astype(float)
REAL = np.cumsum(rng.normal(size=(300, 6)), axis=1)
COUNTS = rng.poisson(5, size=(20, 6)) + 1.0
CLASSES = REAL[:, 5] > 0
IMAGE = np.cumsum(rng.random((48, 48)) < 0.1, axis=0) % 2
DIE = {"face": range(1, 7), "odd": [1, 0] * 3, "seen": [1, 2, 3, 4, 5, 6]}

INPUT_FILES = {
    "missing.csv": "a,b\n1,2\n,3\n4,5\n",
    "text.csv": "a,b\n1,x\n2,y\n3,z\n",
    "numbers.csv": "a,b\n1,2\n3,5\n4,4\n",
    "renamed.csv": "a,c\n1,2\n3,5\n4,4\n",
    "spikes.csv": "unit,time\na,-0.5\na,0.01\nb,0.58\n",
    "unlabelled_spikes.csv": "p,q,r\n1,2,0.5\n2,1,0.75\n",
}


def replace_first_value(array, value):
    array = array.copy()
    array[0, 0] = value
    return array


def append_constant(array):
    return np.c_[array, np.zeros(len(array))]


def fit_ising(X=BINARY, groups=None, **parameters):
    return partial(me.IsingNetwork(**parameters).fit, X, groups=groups)


def fit_gaussian(X=REAL, groups=None, **parameters):
    return partial(me.GaussianNetwork(**parameters).fit, X, groups=groups)


def fit_classifier(X=REAL, y=CLASSES, groups=None, **parameters):
    return partial(me.MaxentClassifier(**parameters).fit, X, y, groups=groups)


def fit_embedding(X=COUNTS, **parameters):
    return partial(me.SharedFeatures(**parameters).fit, X)


def solve_die(*arguments, **keywords):
    return partial(me.solve, DIE, *arguments, **keywords)


# Each of these calls raises an exception or emits a warning.
JOB_CALLS = {
    "ising_not_binary": fit_ising(REAL),
    "ising_missing": fit_ising(replace_first_value(BINARY, np.nan)),
    "ising_dropped": fit_ising(replace_first_value(BINARY, np.nan), missing="drop"),
    "ising_infinite": fit_ising(replace_first_value(BINARY, np.inf)),
    "ising_single_sample": fit_ising(BINARY[:1]),
    "ising_constant_data": fit_ising(np.ones((20, 3))),
    "ising_constant_variable": fit_ising(append_constant(BINARY)),
    "ising_duplicate_variable": fit_ising(np.c_[BINARY, BINARY[:, 0]], pseudocount=0, edges="all"),
    "ising_wide": fit_ising(BINARY[:40].T),
    "ising_graph": fit_ising(graph="ring"),
    "ising_edges": fit_ising(edges=999),
    "ising_edges_text": fit_ising(edges="many"),
    "ising_width": fit_ising(width=3, graph="tree"),
    "ising_order": fit_ising(order=3, graph="tree"),
    "ising_order_engine": fit_ising(order=3, engine="tap"),
    "ising_time_limit": fit_ising(time_limit=1),
    "ising_certify": fit_ising(certify=True),
    "ising_certify_size": fit_ising(np.c_[BINARY, REAL > 0], certify=True, graph="free"),
    "ising_pseudocount": fit_ising(pseudocount=-1),
    "ising_approximate": fit_ising(engine="mean-field", graph="full"),
    "ising_bootstrap": fit_ising(bootstrap=3),
    "ising_require": fit_ising(require=[(0, 1), (1, 2), (0, 2)], graph="tree"),
    "ising_require_edges": fit_ising(require=[(0, 1), (1, 2)], edges=1),
    "ising_forbid": fit_ising(forbid=[(0, 1)], edge_list=[(1, 2)]),
    "ising_dominant_group": fit_ising(groups=np.arange(300) < 10),
    "ising_group_count": fit_ising(groups=[0, 1]),
    "ising_threads": fit_ising(threads=2000),
    "ising_binarize": fit_ising(REAL, binarize=float("nan")),
    "ising_sums": fit_ising(da.from_array(BINARY), graph="free", edges=3),
    "gaussian_missing": fit_gaussian(replace_first_value(REAL, np.nan)),
    "gaussian_binary": fit_gaussian(np.c_[BINARY, BINARY[:, 0]]),
    "gaussian_rank": fit_gaussian(REAL[:4], graph="full"),
    "gaussian_rank_limit": fit_gaussian(REAL[:4], edges="all"),
    "gaussian_samples": fit_gaussian(samples=10),
    "gaussian_matrix_shape": fit_gaussian(covariance=True, samples=10),
    "gaussian_matrix_size": fit_gaussian(np.cov(REAL.T), covariance=True),
    "gaussian_matrix_bootstrap": fit_gaussian(np.cov(REAL.T), covariance=True, bootstrap=9),
    "gaussian_matrix_as_samples": fit_gaussian(np.corrcoef(REAL.T)),
    "gaussian_text": fit_gaussian(create_frame(REAL).assign(word="a")),
    "gaussian_sums": fit_gaussian(da.from_array(REAL)),
    "classifier_missing": fit_classifier(replace_first_value(REAL, np.nan)),
    "classifier_one_class": fit_classifier(y=np.zeros(300)),
    "classifier_conjunctions": fit_classifier(conjunctions=0),
    "classifier_features": fit_classifier(features=999),
    "classifier_features_text": fit_classifier(features="many"),
    "classifier_held_out": fit_classifier(features="all", held_out=True),
    "classifier_ridge": fit_classifier(ridge=-1),
    "classifier_separable": fit_classifier(features="all", ridge=0),
    "classifier_categorical_name": fit_classifier(categorical=["absent"]),
    "classifier_categorical_index": fit_classifier(categorical=[99]),
    "embedding_negative": fit_embedding(replace_first_value(COUNTS, -1)),
    "embedding_missing": fit_embedding(replace_first_value(COUNTS, np.nan)),
    "embedding_empty_row": fit_embedding(np.r_[COUNTS, np.zeros((1, 6))]),
    "embedding_empty_state": fit_embedding(append_constant(COUNTS)),
    "embedding_features": fit_embedding(features=99),
    "embedding_ridge": fit_embedding(ridge=-1),
    "embedding_starts": fit_embedding(starts=0),
    "embedding_shape": fit_embedding(shape=(2, 2)),
    "solve_no_target": solve_die(),
    "solve_unknown_column": solve_die({"absent": 1}),
    "solve_infeasible": solve_die({"face": 7}),
    "solve_boundary": solve_die({"face": 6}),
    "solve_nan_target": solve_die({"face": float("nan")}),
    "solve_text_target": solve_die({"face": "high"}),
    "solve_target_with_counts": solve_die({"face": 4}, counts="seen"),
    "solve_column_roles": solve_die(counts="seen", prior="seen"),
    "solve_features": solve_die(counts="seen", features=9),
    "solve_sizes": solve_die(counts="seen", features=1, max_entropy=1),
    "solve_keep_means": solve_die(counts="seen", keep_means=True),
    "solve_family": solve_die({"face": 4}, family="linear"),
    "solve_missing": partial(me.solve, {"face": [1, np.nan, 3]}, {"face": 2}),
    "texture_filters": partial(me.texture, IMAGE, filters=999),
    "texture_levels": partial(me.texture, IMAGE, levels=1),
    "texture_size": partial(me.texture, IMAGE, size=1),
    "texture_search": partial(me.texture, IMAGE, search="exact"),
    "texture_shape": partial(me.texture, IMAGE[0]),
    "texture_small_image": partial(me.texture, IMAGE[:2, :2]),
    "texture_file": partial(me.texture, "numbers.csv"),
    "read_no_input": partial(me.read),
    "read_absent": partial(me.read, "absent.csv"),
    "read_missing": partial(me.read, "missing.csv"),
    "read_dropped": partial(me.read, "missing.csv", missing="drop"),
    "read_text": partial(me.read, "text.csv"),
    "read_columns": partial(me.read, "numbers.csv", columns=["absent"]),
    "read_variables": partial(me.read, "numbers.csv", variables="diagonal"),
    "read_join": partial(me.read, "numbers.csv", "renamed.csv"),
    "read_common": partial(me.read, "numbers.csv", "renamed.csv", common=True),
    "read_names": partial(me.read, "numbers.csv", names="text.csv"),
    "read_arrays": partial(me.read, "arrays.npz"),
    "read_orientation": partial(me.read, "wide.npy"),
    "read_spikes": partial(me.read, "spikes.csv"),
    "bin_width": partial(me.bin_spikes, "spikes.csv", 0),
    "bin_range": partial(me.bin_spikes, "spikes.csv", 0.1, start=2, end=1),
    "bin_early": partial(me.bin_spikes, "spikes.csv", 0.1, start=0.1, end=0.5),
    "bin_columns": partial(me.bin_spikes, "unlabelled_spikes.csv", 0.1),
    "bin_labels": partial(me.bin_spikes, "spikes.csv", 0.1, labels=["good"]),
    "bin_sample_rate": partial(me.bin_spikes, "spikes.csv", 0.1, sample_rate=-1),
    "load_invalid": partial(me.load, "numbers.csv"),
}

# Likewise, given the fixture `models`.
METHOD_CALLS = {
    "ising_score_not_binary": lambda models: partial(models["ising"].score, REAL),
    "ising_score_coding": lambda models: partial(models["ising"].score, 2 * BINARY - 1),
    "ising_sample_zero": lambda models: partial(models["ising"].sample, 0),
    "ising_sample_negative": lambda models: partial(models["ising"].sample, -1),
    "ising_sample_seed": lambda models: partial(models["ising"].sample, seed=-1),
    "ising_report_nulls": lambda models: partial(models["ising"].report, BINARY, nulls=1),
    "ising_export": lambda models: partial(models["ising"].export, "network.txt"),
    "embedding_geodesic": lambda models: partial(models["embedding"].geodesic, 0, "absent"),
    "embedding_transform": lambda models: partial(models["embedding"].transform, -COUNTS),
    "classifier_predict": lambda models: partial(models["classifier"].predict, REAL * np.nan),
    "classifier_evaluate": lambda models: partial(models["classifier"].evaluate, REAL, CLASSES + 5),
    "solution_score": lambda models: partial(models["solution"].score, DIE),
    "solution_predict": lambda models: partial(models["solution"].predict, {"other": [1, 2]}),
    "solution_sample": lambda models: partial(models["solution"].sample, 0),
    "texture_step": lambda models: partial(models["texture"].step, 9),
    "texture_sample": lambda models: partial(models["texture"].sample, 1),
}


@pytest.fixture(scope="module", autouse=True)
def input_files(working_directory):
    for name, text in INPUT_FILES.items():
        Path(name).write_text(text)
    np.savez("arrays.npz", first=BINARY, second=BINARY)
    np.save("wide.npy", BINARY.T)


@pytest.fixture(scope="module")
def models():
    with warnings.catch_warnings(action="ignore"):
        return {
            "ising": fit_ising()(),
            "classifier": fit_classifier()(),
            "embedding": fit_embedding()(),
            "solution": solve_die({"face": 4.5})(),
            "texture": me.texture(IMAGE, filters=0, levels=2, size=32),
        }


def collect_messages(call):
    """Runs `call`, and returns the text of its warnings and of its exception."""
    messages = []
    with warnings.catch_warnings(record=True, action="always") as records:
        try:
            call()
        except (ValueError, TypeError) as error:
            messages.append(str(error))
    return messages + [
        str(record.message) for record in records if record.category is me.MinimaxWarning
    ]


def list_valid_keywords(function):
    """Lists the parameters of `function` and, if it is a method, of its class."""
    keywords = set(inspect.signature(function).parameters)
    if inspect.ismethod(function):
        keywords |= set(inspect.signature(type(function.__self__)).parameters)
    return keywords


def assert_python_syntax(message, function):
    assert not re.search(r"(?<![\w-])--?[a-z]|`minimax ", message), message
    assigned_keywords = set(re.findall(r"\b([a-z_]+)=", message))
    quoted_keywords = set(re.findall(r"`(\w+)(?: = [^`]*)?`", message)) & OPTION_NAMES
    assert assigned_keywords | quoted_keywords <= list_valid_keywords(function), message


def assert_call_messages(call):
    messages = collect_messages(call)
    assert messages
    for message in messages:
        assert_python_syntax(message, call.func)


@pytest.mark.parametrize("call", JOB_CALLS.values(), ids=JOB_CALLS)
def test_job_messages_name_valid_keywords(call):
    assert_call_messages(call)


@pytest.mark.parametrize("create_call", METHOD_CALLS.values(), ids=METHOD_CALLS)
def test_method_messages_name_valid_keywords(create_call, models):
    assert_call_messages(create_call(models))


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (fit_ising(BINARY + np.eye(*BINARY.shape) / 2), "binarize=2"),
        (JOB_CALLS["ising_missing"], 'missing="drop"'),
        (JOB_CALLS["ising_graph"], "`graph` has an invalid value: unknown variant `ring`"),
        (JOB_CALLS["ising_edges"], "`edges` is 999, but must be at most 9"),
        (JOB_CALLS["ising_edges"], 'edges="all"'),
        (JOB_CALLS["ising_width"], '`width` requires graph="thin"'),
        (JOB_CALLS["ising_binarize"], "`binarize` is nan"),
        (fit_ising(seed=-1), "`seed`"),
        (fit_ising(seed=object()), "`seed`"),
        (fit_ising(threads=-1), "`threads` is -1, but must be a non-negative"),
        (fit_ising(edge_list=[(0, 99)]), "variable 99"),
        (fit_ising(require=[("a", "b")]), "named `a`"),
        (fit_classifier(groups=np.arange(100) % 10), "a group for every sample"),
        (JOB_CALLS["embedding_negative"], "^Negative values in data: "),
        (JOB_CALLS["solve_text_target"], "^`target` "),
        (JOB_CALLS["read_no_input"], "needs input data"),
        (JOB_CALLS["read_text"], r'drop=\["b"\]'),
    ],
)
def test_error_names_keyword(call, expected):
    with pytest.raises((ValueError, TypeError), match=expected):
        call()


def test_count_is_named_n(models):
    with pytest.raises(ValueError, match=r"^`n` is 0"):
        models["ising"].sample(0)


def test_predict_does_not_suggest_missing(models):
    with pytest.raises(ValueError, match="NaN") as error:
        models["ising"].predict(replace_first_value(BINARY, np.nan))
    assert "missing=" not in str(error.value)


def test_warning_points_to_caller():
    with pytest.warns(me.MinimaxWarning, match="`6`") as records:
        me.IsingNetwork().fit(append_constant(BINARY))
    assert {record.filename for record in records if record.category is me.MinimaxWarning} == {
        __file__
    }


def test_warnings_match_summary():
    with pytest.warns(me.MinimaxWarning) as records:
        model = me.IsingNetwork(bootstrap=3).fit(append_constant(BINARY))
    emitted = [record.message for record in records if record.category is me.MinimaxWarning]
    assert [str(warning) for warning in emitted] == model.summary_["warnings"]
    assert [warning.code for warning in emitted] == model.summary_["warning_codes"]
    assert "constant_variables" in model.warning_codes_


def test_warning_code_survives_pickle():
    warning = pickle.loads(pickle.dumps(me.MinimaxWarning("text", "time_limit")))
    assert (str(warning), warning.code) == ("text", "time_limit")


@pytest.mark.filterwarnings("ignore::minimax_entropy.MinimaxWarning")
def test_saved_summary_keeps_python_syntax(tmp_path):
    model = JOB_CALLS["classifier_separable"]()
    assert any("`ridge`" in message for message in model.warnings_)
    assert me.load(model.save(tmp_path)).summary_ == model.summary_
    assert pickle.loads(pickle.dumps(model))._result.get_summary() == model.summary_


def test_boundary_solution_warns_in_score():
    die = {"face": range(1, 7)}
    with pytest.warns(me.MinimaxWarning):
        solution = me.solve(die, {"face": 6})
    with pytest.warns(me.MinimaxWarning, match="boundary"):
        solution.score({**die, "seen": [0, 0, 0, 0, 0, 3]}, counts="seen")


@pytest.mark.filterwarnings("ignore::minimax_entropy.MinimaxWarning")
@pytest.mark.parametrize(
    ("fit_model", "arguments"),
    [
        (fit_ising(bootstrap=3), [BINARY]),
        (fit_gaussian(np.cov(REAL.T), covariance=True, samples=300), [np.cov(REAL.T)]),
        (fit_classifier(features="all", ridge=0), [REAL, CLASSES]),
    ],
    ids=["ising", "gaussian", "classifier"],
)
def test_report_names_valid_keywords(fit_model, arguments):
    model = fit_model()
    page = model.report(*arguments).html
    markup = r"<(style|script|svg)\b.*?</\1>|<[^>]*>"
    text = html.unescape(re.sub(markup, " ", page, flags=re.DOTALL))
    assert_python_syntax(text, model.report)
