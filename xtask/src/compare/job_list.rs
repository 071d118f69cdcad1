//! The list of compared jobs. The paths in a command line are relative to the input directory.

use super::job::Agreement::{AtLeast, AtMost, Within};
use super::job::Workload::{Bic, Pseudolikelihood, Sampler, Solve, SummaryValue};
use super::job::{Job, Peer};

const TREE_PEERS: &[Peer] = &[
    Peer::new("A tree by BLAS and Prim, in NumPy", "chow_liu.py neurons.npy"),
    Peer::new("A tree by BLAS and Prim, in NumPy", "tree_numpy.py neurons.npy"),
];
const MNIST_FILES: &[&str] = &["counts/mnist_6_9.csv"];
const ATTACHMENT_FILES: &[&str] = &["conditional/pp_attachment_train.csv"];

pub(super) const JOBS: &[Job] = &[
    Job {
        name: "Optimal tree of the neurons",
        data_files: &[],
        workload: SummaryValue {
            arguments: "fit neurons.npy --variables columns --graph tree --edges all --pseudocount 0",
            key: "information_bits",
        },
        peers: TREE_PEERS,
        quantity: "bits",
        agreement: Within(1e-9),
    },
    Job {
        name: "GSP network of the neurons, with twice the edges",
        data_files: &[],
        workload: SummaryValue {
            arguments: "fit neurons.npy --variables columns --edges all --pseudocount 0",
            key: "information_bits",
        },
        peers: TREE_PEERS,
        quantity: "bits",
        agreement: AtLeast,
    },
    Job {
        name: "Pseudolikelihood, 100 neurons × 4,500",
        data_files: &[],
        workload: Pseudolikelihood,
        peers: &[
            Peer::new(
                "scikit-learn's L-BFGS, node by node",
                "pseudolikelihood.py hundred.npy lbfgs",
            ),
            Peer::new(
                "scikit-learn's liblinear, node by node",
                "pseudolikelihood.py hundred.npy liblinear",
            ),
        ],
        quantity: "loss in nats",
        agreement: Within(0.02),
    },
    Job {
        name: "10⁸ Gibbs updates of their GSP model",
        data_files: &[],
        workload: Sampler,
        peers: &[Peer::new("dwave-samplers", "gibbs.py hundred/model.json")],
        quantity: "mean activity",
        agreement: Within(0.08),
    },
    Job {
        name: "Gaussian on a given network: 400 regions, 3,990 edges",
        data_files: &["continuous/hcp400.csv", "continuous/graphs/hcp400_3990.csv"],
        workload: SummaryValue {
            arguments: "fit hcp400.csv --covariance --edge-list hcp400_3990.csv",
            key: "information_bits",
        },
        peers: &[Peer::new("R's glasso", "gaussian.R given hcp400.csv hcp400_3990.csv")],
        quantity: "bits",
        agreement: Within(1e-7),
    },
    Job {
        name: "Gaussian search: 100 regions, 495 edges",
        data_files: &["continuous/hcp100.csv"],
        workload: SummaryValue {
            arguments: "fit hcp100.csv --covariance --edges 495",
            key: "information_bits",
        },
        peers: &[Peer::new("R's glassopath, 100 penalties", "gaussian.R path hcp100.csv 495")],
        quantity: "bits",
        agreement: AtLeast,
    },
    Job {
        name: "Gaussian of minimum BIC: 25 questionnaire items",
        data_files: &["continuous/bfi.csv"],
        workload: Bic {
            arguments: "fit bfi.csv --drop gender,education,age --missing drop --criterion bic --search refine",
        },
        peers: &[Peer::new("qgraph's ggmModSelect", "gaussian.R bic bfi.csv 25")],
        quantity: "BIC",
        agreement: AtMost,
    },
    Job {
        name: "10⁶ states × 50 independent features",
        data_files: &[],
        workload: Solve { table_name: "independent" },
        peers: &[
            Peer::new("SciPy's L-BFGS-B", "states.py independent lbfgs"),
            Peer::new("Newton in NumPy", "states.py independent newton"),
        ],
        quantity: "bits",
        agreement: Within(1e-7),
    },
    Job {
        name: "10⁶ states × 50 correlated features",
        data_files: &[],
        workload: Solve { table_name: "correlated" },
        peers: &[Peer::new("Newton in NumPy", "states.py correlated newton")],
        quantity: "bits",
        agreement: Within(1e-7),
    },
    Job {
        name: "Classifier of 77 intents",
        data_files: &["conditional/banking77_train.svm"],
        workload: SummaryValue {
            arguments: "classify banking77_train.svm --features all",
            key: "objective_nats",
        },
        peers: &[Peer::new(
            "scikit-learn's newton-cg",
            "classifier.py banking77_train.svm newton-cg",
        )],
        quantity: "objective",
        agreement: Within(1e-6),
    },
    Job {
        name: "Classifier of 187,462 conjunctions of words",
        data_files: ATTACHMENT_FILES,
        workload: SummaryValue {
            arguments: "classify pp_attachment_train.csv --target attachment --conjunctions 4 --features all",
            key: "objective_nats",
        },
        peers: &[
            Peer::new(
                "scikit-learn's newton-cg",
                "classifier.py pp_attachment_train.csv newton-cg",
            ),
            Peer::new("scikit-learn's L-BFGS", "classifier.py pp_attachment_train.csv lbfgs"),
        ],
        quantity: "objective",
        agreement: Within(1e-6),
    },
    Job {
        name: "Classifier of a dense table, 200,000 × 100",
        data_files: &[],
        workload: SummaryValue {
            arguments: "classify dense.npy --target 0 --features all --ridge 1",
            key: "objective_nats",
        },
        peers: &[
            Peer::new("scikit-learn's L-BFGS", "classifier.py dense.npy lbfgs"),
            Peer::new("scikit-learn's newton-cg", "classifier.py dense.npy newton-cg"),
            Peer::new("scikit-learn's newton-cholesky", "classifier.py dense.npy newton-cholesky"),
        ],
        quantity: "objective",
        agreement: Within(1e-6),
    },
    Job {
        name: "Ten features shared by 1,000 images",
        data_files: MNIST_FILES,
        workload: SummaryValue {
            arguments: "embed mnist_6_9.csv --label label --features 10 --ridge 0.01",
            key: "objective_nats",
        },
        peers: &[Peer::new("SciPy's L-BFGS-B", "shared_features.py mnist_6_9.csv 10 scipy")],
        quantity: "objective",
        agreement: Within(1e-5),
    },
    Job {
        name: "The same, with a baseline",
        data_files: MNIST_FILES,
        workload: SummaryValue {
            arguments: "embed mnist_6_9.csv --label label --features 10 --baseline",
            key: "mean_divergence_nats",
        },
        peers: &[Peer::new("glmpca-fast", "shared_features.py mnist_6_9.csv 10 glmpca")],
        quantity: "divergence",
        agreement: AtMost,
    },
];
