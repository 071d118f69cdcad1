"""Compares the package's results with those of the command."""

import pickle
import re
from pathlib import Path

import minimax_entropy as me
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from support import create_frame, read_files

DIE = {"face": range(1, 7)}


def read_table(path, text_columns=()):
    """Reads a CSV file of the command with pandas, removing the escape before a formula."""

    def unescape_formula(cell):
        return re.sub(r"^'(?=\s*[-+=@])", "", cell)

    converters = dict.fromkeys(text_columns, unescape_formula)
    table = pd.read_csv(path, converters=converters)
    # The default parser of pandas before 3.1 does not round-trip, unlike `float`.
    float_columns = table.select_dtypes(float).columns
    converters |= dict.fromkeys(float_columns, lambda cell: float(cell or "nan"))
    return pd.read_csv(path, converters=converters)


def assert_table_equal(actual, path, text_columns=()):
    pd.testing.assert_frame_equal(actual, read_table(path, text_columns), check_exact=True)


def parametrize_origins():
    return pytest.fixture(scope="class", params=["fitted", "loaded", "unpickled"])


def select_origin(origin, fitted, directory):
    """Returns the model as it was fitted, as loaded from `directory`, or after pickling."""
    if origin == "loaded":
        return me.load(directory)
    return pickle.loads(pickle.dumps(fitted)) if origin == "unpickled" else fitted


class TestNetwork:
    @pytest.fixture(scope="class")
    @classmethod
    def frame(cls, raster):
        return create_frame(raster)

    @pytest.fixture(scope="class")
    @classmethod
    def expected_summary(cls, run_command, frame):
        frame.to_csv("raster.csv", index=False)
        summary = run_command("fit raster.csv --model ising --bootstrap 40 -o network")
        run_command("sample network -n 50 -o samples.npy")
        run_command("predict network raster.csv -o predictions.npy")
        run_command("predict network -o correlations.npy")
        return summary

    @pytest.fixture(scope="class")
    @classmethod
    def expected_score(cls, run_command, expected_summary):
        return run_command("score network raster.csv")["mean_log_likelihood_nats"]

    @pytest.fixture(scope="class")
    @classmethod
    def fitted(cls, frame):
        return me.IsingNetwork(bootstrap=40).fit(frame)

    @parametrize_origins()
    @classmethod
    def model(cls, request, fitted, expected_summary):
        return select_origin(request.param, fitted, "network")

    def test_summary(self, model, expected_summary):
        assert model.summary_ == expected_summary
        assert model.information_bits_ == expected_summary["information_bits"]

    def test_files(self, model, tmp_path):
        assert read_files(model.save(tmp_path)) == read_files("network")

    def test_score_matches_columns_by_name(self, model, frame, expected_score):
        assert model.score(frame.iloc[:, ::-1]) == expected_score

    def test_sample(self, model):
        assert np.array_equal(model.sample(50), np.load("samples.npy"))
        assert model.sample().dtype == np.int8

    def test_predict(self, model, frame):
        assert np.array_equal(model.predict(frame), np.load("predictions.npy"))

    def test_correlations(self, model):
        assert np.array_equal(model.correlations(), np.load("correlations.npy"))

    def test_tables(self, model):
        assert_table_equal(model.edge_table_, "network/edges.csv", ["source", "target"])
        assert_table_equal(model.variable_table_, "network/variables.csv", ["name"])
        assert_table_equal(model.curve_, "network/curve.csv")

    def test_export(self, model, tmp_path):
        model.export(tmp_path / "couplings.npy")
        assert np.array_equal(np.load(tmp_path / "couplings.npy"), model.couplings_.toarray())

    def test_read(self, frame, expected_summary):
        assert me.read("raster.csv").equals(frame.astype(np.int8))


class TestClassifier:
    @pytest.fixture(scope="class")
    @classmethod
    def frame(cls, traces):
        side = np.where(traces[:, 3] > 12, "=left", "right")
        return create_frame(traces[:, :2]).assign(side=side)

    @pytest.fixture(scope="class")
    @classmethod
    def y(cls, traces):
        return pd.Series(np.digitize(traces[:, 4], [14, 16]) * 5, name="y")

    @pytest.fixture(scope="class")
    @classmethod
    def expected_summary(cls, run_command, frame, y):
        frame.assign(y=y).to_csv("classes.csv", index=False)
        return run_command("classify classes.csv --target y --conjunctions 2 -o classifier")

    @pytest.fixture(scope="class")
    @classmethod
    def expected_metrics(cls, run_command, expected_summary):
        return run_command("score classifier classes.csv")

    @pytest.fixture(scope="class")
    @classmethod
    def fitted(cls, frame, y):
        return me.MaxentClassifier(conjunctions=2).fit(frame, y)

    @parametrize_origins()
    @classmethod
    def model(cls, request, fitted, expected_summary):
        return select_origin(request.param, fitted, "classifier")

    def test_summary(self, model, expected_summary):
        assert model.summary_ == expected_summary

    def test_files(self, model, tmp_path):
        assert read_files(model.save(tmp_path)) == read_files("classifier")

    def test_evaluate(self, model, frame, y, expected_metrics):
        assert model.evaluate(frame, y) == expected_metrics

    def test_predict(self, model, fitted, frame):
        assert np.array_equal(model.predict(frame), fitted.predict(frame))

    def test_tables(self, model):
        assert_table_equal(model.feature_table_, "classifier/features.csv", ["name"])
        assert_table_equal(model.class_table_, "classifier/classes.csv", ["class"])
        assert_table_equal(model.curve_, "classifier/curve.csv")

    def test_report_names_features(self, fitted, frame, y):
        name = fitted.feature_table_["name"][0]
        assert name.replace("&", "&#38;") in fitted.report(frame, y).html


class TestSharedFeatures:
    @pytest.fixture(scope="class")
    @classmethod
    def frame(cls, traces):
        return create_frame(traces**2)

    @pytest.fixture(scope="class")
    @classmethod
    def expected_geodesic(cls, run_command, frame):
        frame.to_csv("counts.csv", index=False)
        run_command("embed counts.csv -o embedding")
        return run_command("geodesic embedding 0 5 -o geodesic.csv")

    @pytest.fixture(scope="class")
    @classmethod
    def fitted(cls, frame):
        return me.SharedFeatures().fit(frame)

    @parametrize_origins()
    @classmethod
    def model(cls, request, fitted, expected_geodesic):
        return select_origin(request.param, fitted, "embedding")

    def test_files(self, model, tmp_path):
        assert read_files(model.save(tmp_path)) == read_files("embedding")

    def test_transform_matches_embedding(self, model, fitted, frame):
        assert np.allclose(model.transform(frame), fitted.embedding_, atol=1e-6)

    @pytest.mark.filterwarnings("ignore:X does not have valid feature names")
    def test_transform_accepts_sparse(self, fitted, frame):
        assert np.array_equal(fitted.transform(sparse.csr_array(frame)), fitted.transform(frame))

    def test_geodesic(self, model, expected_geodesic):
        geodesic = model.geodesic(0, 5)
        path = np.column_stack([geodesic.pop("distances"), geodesic.pop("points")])
        assert geodesic == expected_geodesic
        assert np.array_equal(path, read_table("geodesic.csv"))

    def test_components(self, model):
        assert model.components_.shape == (2, 8)
        assert np.array_equal(model.components_.T, model.feature_table_.filter(like="feature_"))

    def test_feature_names_out(self, model):
        assert model.get_feature_names_out().tolist() == ["coordinate_1", "coordinate_2"]

    def test_tables(self, model):
        assert_table_equal(model.feature_table_, "embedding/features.csv", ["state"])
        assert_table_equal(model.coordinate_table_, "embedding/coordinates.csv", ["row"])
        assert_table_equal(model.curve_, "embedding/curve.csv")

    def test_report_displays_as_iframe(self, fitted, frame):
        assert "<iframe" in fitted.report(frame)._repr_html_()


class TestSolution:
    @pytest.fixture(scope="class")
    @classmethod
    def expected_summary(cls, run_command):
        Path("die.csv").write_text("face\n1\n2\n3\n4\n5\n6\n")
        return run_command("solve die.csv --target face=4.5 -o die")

    @parametrize_origins()
    @classmethod
    def model(cls, request, expected_summary):
        return select_origin(request.param, me.solve(DIE, {"face": 4.5}), "die")

    def test_summary(self, model, expected_summary):
        assert model.summary_ == expected_summary

    def test_probabilities(self, model):
        assert model.probabilities_[0] == pytest.approx(0.054353167826491518)

    def test_predict(self, model):
        assert np.allclose(model.predict(DIE), model.probabilities_)

    def test_sample_mean(self, model):
        assert np.mean(model.sample(20_000)) + 1 == pytest.approx(4.5, abs=0.05)

    def test_curve(self, model):
        assert_table_equal(model.curve_, "die/curve.csv")


class TestTexture:
    @pytest.fixture(scope="class")
    @classmethod
    def fitted(cls, working_directory):
        stripes = np.cumsum(np.random.default_rng(2).random((64, 64)) < 0.1, axis=0) % 2
        model = me.texture(stripes, filters=1, levels=2, size=32)
        model.save("stripes")
        return model

    def test_histograms_converge(self, fitted):
        assert fitted.histogram_distance_ < 0.05

    def test_loaded_model_draws_same_sample(self, fitted):
        assert np.array_equal(me.load("stripes").sample(40), fitted.sample(40))

    def test_step_has_stripes(self, fitted):
        assert np.mean(np.diff(fitted.step(1), axis=0) == 0) > 0.85

    def test_filter_table(self, fitted):
        assert_table_equal(fitted.filter_table_, "stripes/filters.csv", ["name"])


def test_bin_spikes_includes_lower_bin_edge(tmp_path):
    path = tmp_path / "spikes.csv"
    path.write_text("unit,time\na,0.01\nb,0.58\n")
    assert me.bin_spikes(path, 0.02)["b"].to_numpy().nonzero()[0].tolist() == [29]
