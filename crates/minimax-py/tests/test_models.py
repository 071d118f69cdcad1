"""Compares models with NumPy, SciPy and scikit-learn, and tests their tables and loading."""

import minimax_entropy as me
import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from support import create_frame


@pytest.fixture(scope="module")
def tree(raster):
    return me.IsingNetwork(graph="tree", edges="all").fit(raster)


@pytest.fixture(scope="module")
def full_gaussian(traces):
    return me.GaussianNetwork(graph="full").fit(traces)


def test_tree_recovers_chain(tree):
    expected = np.eye(12, k=1) + np.eye(12, k=-1)
    assert np.array_equal(tree.couplings_.toarray() > 0, expected > 0)


def test_to_networkx_names_nodes(tree):
    assert tree.to_networkx().has_edge("3", "4")


def test_gaussian_covariance_matches_numpy(full_gaussian, traces):
    assert np.allclose(full_gaussian.covariance_, np.cov(traces.T, bias=True))


def test_gaussian_score_matches_scipy(full_gaussian, traces):
    density = stats.multivariate_normal(full_gaussian.location_, np.cov(traces.T, bias=True))
    assert full_gaussian.score(traces) == pytest.approx(density.logpdf(traces).mean())


@pytest.mark.filterwarnings("ignore::minimax_entropy.MinimaxWarning")
def test_constant_variable_has_zero_precision(traces):
    model = me.GaussianNetwork().fit(np.c_[traces, np.ones(len(traces))])
    assert not model.precision_[-1].any()
    assert not model.covariance_[-1].any()


def test_edge_list_mixes_names_with_indices(traces):
    model = me.GaussianNetwork(edge_list=[("n1", "n0"), (2, 3)]).fit(create_frame(traces))
    assert model.edge_table_[["i", "j"]].to_numpy().tolist() == [[0, 1], [2, 3]]


@pytest.mark.filterwarnings("ignore::minimax_entropy.MinimaxWarning")
def test_score_drops_missing_like_fit(traces):
    incomplete = np.r_[traces, np.full((1, 8), np.nan)]
    model = me.GaussianNetwork(missing="drop").fit(incomplete)
    assert model.score(incomplete) == model.score(traces)


def test_classifier_with_all_features_matches_logistic_regression(traces):
    X = sparse.csr_array(np.where(traces % 1 < 0.3, traces, 0) / 10)
    y = np.digitize(traces[:, 4], [14, 16]) * 5
    expected = LogisticRegression(C=0.5, tol=1e-12, solver="newton-cg").fit(X, y)
    actual = me.MaxentClassifier(features="all", ridge=2).fit(X, y)
    assert np.allclose(actual.predict_proba(X), expected.predict_proba(X), atol=1e-6)


def test_table_is_copied(tree):
    expected = tree.edge_table_["coupling"].tolist()
    table = tree.edge_table_
    table.loc[0, "coupling"] = 0.0
    assert tree.edge_table_["coupling"].tolist() == expected


def test_empty_table_survives_load(traces, tmp_path):
    model = me.GaussianNetwork(edges=0).fit(traces)
    assert model.couplings_.nnz == 0
    assert me.load(model.save(tmp_path)).edge_table_.equals(model.edge_table_)


def test_unfitted_table_raises_not_fitted():
    with pytest.raises(NotFittedError):
        _ = me.IsingNetwork().edge_table_


def test_model_file_alone_has_parameters_only(tree, tmp_path):
    model = me.load(tree.save(tmp_path) / "model.json")
    assert np.array_equal(model.couplings_.toarray(), tree.couplings_.toarray())
    with pytest.raises(AttributeError, match=r"without its edges\.csv"):
        _ = model.edge_table_


def test_load_restores_parameters(traces, tmp_path):
    parameters = {"edge_list": [[0, 1]], "covariance": True, "samples": 600, "seed": 5}
    model = me.GaussianNetwork(**parameters).fit(create_frame(np.cov(traces.T)))
    loaded = me.load(model.save(tmp_path))
    assert loaded.get_params() == model.get_params()
    assert loaded.feature_names_in_.tolist() == model.feature_names_in_.tolist()
