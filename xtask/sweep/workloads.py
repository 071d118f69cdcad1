"""What the sweep times: each kind of input, with the commands and Python statements run on it."""

from typing import NamedTuple


class Workload(NamedTuple):
    """One kind of input, whose size n is `small_size`, `usual_size`, and ten times `usual_size`."""

    title: str
    input_expression: str  # Evaluated by inputs.py.
    small_size: int
    usual_size: int
    commands: list[str]  # The arguments of each run of minimax.
    statements: tuple[str, ...] = ()  # Executed by calls.py.


FIT = "fit data.npy --variables columns"
CLASSIFY = "classify data.npy --variables columns --target 0"
EMBED = "embed data.npy --variables columns"
SCORE = "score model data.npy --variables columns"
PREDICT = "predict model data.npy --variables columns -o out.npy"
PREDICT_CORRELATIONS = "predict model -o out.npy"
SAMPLE = "sample model -n 3000 -o out.npy"
EXPORT = "export model -o out.graphml"
REPORT = "report model data.npy --variables columns -o out.html"
NETWORK_COMMANDS = [SCORE, PREDICT, PREDICT_CORRELATIONS, SAMPLE, EXPORT, REPORT]
NETWORK_STATEMENTS = ("model.score(data)", "model.predict(data)", "model.sample(3000)")

WORKLOADS = [
    Workload(
        title="Sparse raster: n neurons × 3,000",
        input_expression="write_raster(n, 3000, 0.03)",
        small_size=30,
        usual_size=1500,
        commands=[
            f"{FIT} -o model",
            f"{FIT} --graph tree --edges all",
            f"{FIT} --edges all --search refine",
            f"{FIT} --edges all --search random",
            f"{FIT} --edges all --width 4",
            *NETWORK_COMMANDS,
        ],
        statements=(
            "model = IsingNetwork().fit(data)",
            "IsingNetwork().fit(sparse)",
            *NETWORK_STATEMENTS,
            "model.couplings_, model.edge_table_",
            "model.to_networkx()",
            "model.save('saved'); load('saved')",
        ),
    ),
    Workload(
        title="Dense raster: n neurons × 3,000",
        input_expression="write_raster(n, 3000, 0.4)",
        small_size=30,
        usual_size=1500,
        commands=[FIT, f"{FIT} --graph tree --edges all"],
    ),
    Workload(
        title="Long raster: 80 neurons × n",
        input_expression="write_raster(80, n, 0.05)",
        small_size=500,
        usual_size=100_000,
        commands=[
            f"{FIT} -o model",
            f"{FIT} --width 4",
            f"{FIT} --graph full --engine pseudolikelihood",
            f"{FIT} --bootstrap 20",
            SCORE,
            PREDICT,
            REPORT,
        ],
        statements=("IsingNetwork().fit(data)", "IsingNetwork().fit(frame)", "read('data.npy')"),
    ),
    Workload(
        title="Raster for wider models: n neurons × 20,000",
        input_expression="write_raster(n, 20_000, 0.05)",
        small_size=10,
        usual_size=30,
        commands=[
            f"{FIT} --graph full -o model",
            f"{FIT} --graph free",
            *(f"{FIT} --graph full --engine {engine}" for engine in ("mean-field", "tap", "bethe")),
            SCORE,
            PREDICT_CORRELATIONS,
            SAMPLE,
        ],
    ),
    Workload(
        title="Traces: n variables × 3,000",
        input_expression="write_traces(n, 3000)",
        small_size=10,
        usual_size=60,
        commands=[f"{FIT} -o model", f"{FIT} --criterion mdl --search refine", *NETWORK_COMMANDS],
        statements=(
            "model = GaussianNetwork().fit(data)",
            *NETWORK_STATEMENTS,
            "model.covariance_",
        ),
    ),
    Workload(
        title="Wide traces: n variables × 200",
        input_expression="write_traces(n, 200)",
        small_size=10,
        usual_size=300,
        commands=[f"{FIT} --graph tree", f"{FIT} --graph gsp -o model", SCORE, SAMPLE],
    ),
    Workload(
        title="Traces of low rank: n variables × 100",
        input_expression="write_traces(n, 100)",
        small_size=10,
        usual_size=80,
        commands=[FIT],
    ),
    Workload(
        title="Long traces: 40 variables × n",
        input_expression="write_traces(40, n)",
        small_size=500,
        usual_size=100_000,
        commands=[f"{FIT} -o model", f"{FIT} --bootstrap 20", SCORE, PREDICT, REPORT],
        statements=("GaussianNetwork().fit(data)", "GaussianNetwork().fit(frame)"),
    ),
    Workload(
        title="Long table: n states × 20 features",
        input_expression="write_states(n, 20)",
        small_size=100,
        usual_size=100_000,
        commands=[
            "solve data.npy --counts 0 -o model",
            "solve data.npy --counts 0 --features 5",
            "solve data.npy --counts 0 --family squared",
            "score model data.npy",
            "sample model -n 3000 -o out.csv",
        ],
        statements=("solve(frame, counts='0')",),
    ),
    Workload(
        title="Wide table: 4,000 states × n features",
        input_expression="write_states(4000, n)",
        small_size=10,
        usual_size=100,
        commands=[
            "solve data.npy --counts 0",
            "solve data.npy --counts 0 --features 8 --search refine",
        ],
    ),
    Workload(
        title="Dense inputs, two classes: n rows × 60",
        input_expression="write_labelled_rows(n, 60, 2)",
        small_size=200,
        usual_size=50_000,
        commands=[
            f"{CLASSIFY} --features all -o model",
            CLASSIFY,
            "score model data.npy",
            "predict model data.npy -o out.csv",
            "report model data.npy -o out.html",
        ],
        statements=(
            "model = MaxentClassifier(features='all').fit(inputs, classes)",
            "model.predict_proba(inputs)",
            "model.predict(inputs)",
        ),
    ),
    Workload(
        title="Dense inputs, eight classes: n rows × 60",
        input_expression="write_labelled_rows(n, 60, 8)",
        small_size=200,
        usual_size=10_000,
        commands=[f"{CLASSIFY} --features all", CLASSIFY],
    ),
    Workload(
        title="Wide inputs, two classes: 1,000 rows × n",
        input_expression="write_labelled_rows(1000, n, 2)",
        small_size=10,
        usual_size=1000,
        commands=[
            f"{CLASSIFY} --features all -o model",
            CLASSIFY,
            "score model data.npy --variables columns",
        ],
    ),
    Workload(
        title="Words, five classes: n rows × 5 columns",
        input_expression="write_words(n)",
        small_size=200,
        usual_size=20_000,
        commands=[
            "classify data.csv --target class --conjunctions 2 --features all -o model",
            "classify data.csv --target class --conjunctions 2 --features 100",
            "score model data.csv",
        ],
    ),
    Workload(
        title="Image of n pixels",
        input_expression="write_image(n)",
        small_size=64 * 64,
        usual_size=256 * 256,
        commands=["texture data.png --filters 3 -o model", "sample model -n 1 -o out.png"],
        statements=("texture(data, filters=1)",),
    ),
    Workload(
        title="Long counts: n rows × 200 states",
        input_expression="write_counts(n, 200)",
        small_size=20,
        usual_size=2000,
        commands=[
            f"{EMBED} --features 4 -o model",
            "predict model data.npy --variables columns -o out.csv",
            "report model data.npy --variables columns -o out.html",
            "geodesic model 0 1",
        ],
        statements=("model = SharedFeatures(features=4).fit(data)", "model.transform(data)"),
    ),
    Workload(
        title="Wide counts: 200 rows × n states",
        input_expression="write_counts(200, n)",
        small_size=20,
        usual_size=2000,
        commands=[f"{EMBED} --features 4 --baseline -o model", "geodesic model 0 1"],
    ),
    Workload(
        title="Table of n spikes of 300 units",
        input_expression="write_spikes(n)",
        small_size=1000,
        usual_size=500_000,
        commands=["bin data.csv --bin 0.02 -o out.npz"],
        statements=("bin_spikes('data.csv', 0.02)",),
    ),
]
