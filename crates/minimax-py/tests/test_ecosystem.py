"""scikit-learn's estimator checks, and tools that take an estimator."""

import minimax_entropy as me
import numpy as np
import pytest
from nilearn.connectome import ConnectivityMeasure
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

MULTIPLE_OUTPUTS_REASON = "predict returns every variable, and the check expects one column"
EMPTY_ROW_REASON = "the check's data has a row of zeros, which is not a distribution"
SPARSE_CHECKS = ["check_estimator_sparse_array", "check_estimator_sparse_matrix"]
EXPECTED_FAILURES = {
    me.IsingNetwork: {
        **dict.fromkeys(SPARSE_CHECKS, MULTIPLE_OUTPUTS_REASON),
        "check_methods_subset_invariance": "binarize uses the means of the data that it is given",
    },
    me.GaussianNetwork: dict.fromkeys(SPARSE_CHECKS, MULTIPLE_OUTPUTS_REASON),
    me.SharedFeatures: dict.fromkeys(
        [
            *SPARSE_CHECKS,
            "check_estimator_sparse_tag",
            "check_estimators_dtypes",
            "check_fit2d_1feature",
        ],
        EMPTY_ROW_REASON,
    ),
}


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [
        me.IsingNetwork(binarize=0),
        me.GaussianNetwork(),
        me.MaxentClassifier(),
        me.SharedFeatures(1),
    ],
    expected_failed_checks=lambda estimator: EXPECTED_FAILURES.get(type(estimator), {}),
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_grid_search_selects_chain_size(traces):
    search = GridSearchCV(me.GaussianNetwork(), {"edges": [2, 7, 28]}).fit(traces)
    assert search.best_params_ == {"edges": 7}


def test_nilearn_accepts_covariance_estimator(traces):
    measure = ConnectivityMeasure(me.GaussianNetwork(edges=7), kind="partial correlation")
    matrices = measure.fit_transform([traces[:300], traces[300:]])
    expected = np.abs(np.subtract.outer(range(8), range(8))) <= 1
    assert all(np.array_equal(np.abs(matrix) > 1e-6, expected) for matrix in matrices)


def test_subclass_can_add_parameter(traces, tmp_path):
    class LabelledNetwork(me.GaussianNetwork):
        def __init__(self, label=""):
            super().__init__(edges=3)
            self.label = label

    model = LabelledNetwork("a").fit(traces)
    assert model.edges_ == 3
    assert type(me.load(model.save(tmp_path))) is me.GaussianNetwork
