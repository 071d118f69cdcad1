"""Checks the keywords of each estimator and function against the options of its job."""

import inspect
from dataclasses import dataclass, field

import minimax_entropy as me
import pytest
from minimax_entropy import _core
from minimax_entropy._context import create_context
from minimax_entropy._options import serialize_options
from minimax_entropy._table import create_table

READ_OPTIONS = set(_core.list_read_option_names())
# These configure the call, and do not affect its result.
CONTEXT_KEYWORDS = {"threads", "progress"}
READING_REASON = {"reading": "the read options are separate keywords"}
FAMILY_REASON = {"model": "the class selects the family"}


@dataclass
class Binding:
    """A class or function, with the options that it binds."""

    function: object
    option_names: list
    # The parameters that pass data, and are not options.
    data_keywords: set = field(default_factory=set)
    # The option of each keyword that has another name.
    renamed_keywords: dict = field(default_factory=dict)
    # The reason for each option that has no keyword.
    unbound_options: dict = field(default_factory=dict)

    def list_bound_options(self):
        keywords = set(inspect.signature(self.function).parameters)
        keywords -= CONTEXT_KEYWORDS | self.data_keywords
        return {self.renamed_keywords.get(keyword, keyword) for keyword in keywords}


BINDINGS = [
    Binding(
        me.IsingNetwork,
        _core.list_job_option_names("fit"),
        unbound_options=READING_REASON
        | FAMILY_REASON
        | dict.fromkeys(["covariance", "samples"], "only a Gaussian is fitted to a matrix"),
    ),
    Binding(
        me.GaussianNetwork,
        _core.list_job_option_names("fit"),
        unbound_options=READING_REASON
        | FAMILY_REASON
        | dict.fromkeys(["order", "engine", "pseudocount"], "it applies only to an Ising model"),
    ),
    Binding(
        me.MaxentClassifier,
        _core.list_job_option_names("classify"),
        unbound_options=READING_REASON | {"target": "the classes are the argument y of fit"},
    ),
    Binding(
        me.SharedFeatures,
        _core.list_job_option_names("embed"),
        unbound_options=READING_REASON | {"label": "the labels are an argument of report"},
    ),
    Binding(
        me.solve,
        _core.list_job_option_names("solve"),
        data_keywords={"states"},
        renamed_keywords={"target": "targets"},
        unbound_options=READING_REASON,
    ),
    Binding(me.texture, _core.list_job_option_names("texture"), data_keywords={"image"}),
    Binding(me.bin_spikes, _core.list_bin_option_names(), data_keywords={"path"}),
    Binding(
        me.read,
        _core.list_read_option_names(),
        data_keywords={"paths", "names"},
        unbound_options={"groups": "the groups are an argument of fit"},
    ),
]

parametrize_bindings = pytest.mark.parametrize(
    "binding", BINDINGS, ids=lambda binding: binding.function.__name__
)


@parametrize_bindings
def test_every_keyword_is_option(binding):
    assert binding.list_bound_options() <= set(binding.option_names) | READ_OPTIONS


@parametrize_bindings
def test_every_option_has_keyword_or_reason(binding):
    assert set(binding.option_names) - binding.list_bound_options() == set(binding.unbound_options)


@pytest.mark.parametrize("job_name", ["fit", "classify", "embed", "solve", "texture"])
def test_job_options_differ_from_read_options(job_name):
    # Both kinds are passed in one JSON object.
    assert READ_OPTIONS.isdisjoint(_core.list_job_option_names(job_name))


@pytest.mark.parametrize("job_name", ["fit", "classify", "embed", "solve", "texture"])
def test_job_rejects_unknown_option(job_name, raster):
    with pytest.raises(ValueError, match="unknown does not apply"):
        _core.run_job(
            job_name, create_table(raster), serialize_options(unknown=1), create_context()
        )


@pytest.mark.parametrize("operation", ["score", "predict", "sample", "report"])
def test_operation_rejects_unknown_option(operation, raster):
    model = me.IsingNetwork().fit(raster)
    with pytest.raises(ValueError, match="unknown does not apply"):
        model._run_operation(operation, create_context(), create_table(raster), unknown=1)


def test_read_rejects_unknown_option():
    with pytest.raises(ValueError, match="unknown does not apply"):
        _core.read_tables(["absent.csv"], None, serialize_options(unknown=1), create_context())


def test_bin_spikes_rejects_unknown_option():
    with pytest.raises(ValueError, match="unknown does not apply"):
        _core.bin_spikes("absent.csv", serialize_options(bin=1, unknown=1), create_context())
