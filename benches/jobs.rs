//! Benchmarks of the jobs and their kernels on simulated data. Run them with `cargo bench`.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_main};
use maxent_core::states::StateTable;
use maxent_core::{BinarySamples, Coding, Dataset, RealSamples, Silent, Values, create_rng};
use maxent_texture::{Chain, Histogram, Term, Texture, bank};
use minimax_entropy::classify::FeatureCount;
use minimax_entropy::io::{Expected, ReadOptions, read_dataset};
use minimax_entropy::network::families::ising::IsingParameters;
use minimax_entropy::{
    ClassifyOptions, EmbedOptions, Engine, FitOptions, Frame, Graph, Population, Search, Size,
    classify, embed, fit, save_samples,
};
use rand::RngExt;

/// Simulates sparsely firing neurons on a random GSP network.
fn simulate_population(variable_count: usize, sample_count: usize) -> Dataset {
    Population::random(variable_count, 1).unwrap().record(sample_count, 2).unwrap()
}

/// Simulates independent variables that are active with probability 1/2.
fn simulate_dense_raster(variable_count: usize, sample_count: usize) -> Dataset {
    let samples = BinarySamples::from_rows(variable_count, sample_count, |variable, words| {
        create_rng(3, variable as u64).fill(words)
    });
    Dataset::with_index_names(Values::Binary(samples, Coding::ZERO_ONE)).unwrap()
}

/// Simulates variables that share a few latent factors, so that no sparse network is exact.
fn simulate_factor_model(variable_count: usize, sample_count: usize) -> Dataset {
    let draw_centred = |source: usize, sample: usize| {
        create_rng(source as u64, sample as u64).random::<f64>() - 0.5
    };
    let samples = RealSamples::from_fn(variable_count, sample_count, |variable, sample| {
        let noise = draw_centred(100 + variable, sample);
        let first_factor = draw_centred(variable % 7, sample);
        let second_factor = draw_centred(10 + variable % 11, sample);
        noise + first_factor + 0.6 * second_factor
    });
    Dataset::with_index_names(Values::Real(samples)).unwrap()
}

fn bench_fit(criterion: &mut Criterion, name: &str, data: &Dataset, options: &FitOptions) {
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| fit(black_box(data), options, &Silent).unwrap());
    });
}

fn bench_chordal_fits(criterion: &mut Criterion) {
    let create_options = |graph, search| FitOptions {
        graph: Some(graph),
        search,
        edges: Size::All,
        ..FitOptions::default()
    };
    let variants = [
        ("tree", create_options(Graph::Tree, Search::Greedy)),
        ("gsp", create_options(Graph::Gsp, Search::Greedy)),
        ("refine", create_options(Graph::Gsp, Search::Refine)),
        ("default", FitOptions::default()),
    ];
    for (data_name, data) in [
        ("small 30x1000", simulate_population(30, 1000)),
        ("sparse 5000x5000", simulate_population(5000, 5000)),
        ("dense 5000x5000", simulate_dense_raster(5000, 5000)),
        ("long 500x500000", simulate_population(500, 500_000)),
    ] {
        for (variant_name, options) in &variants {
            bench_fit(criterion, &format!("fit/{data_name}/{variant_name}"), &data, options);
        }
    }
}

fn bench_gaussian_fits(criterion: &mut Criterion) {
    let small_data = simulate_factor_model(25, 2000);
    let refine = FitOptions { search: Search::Refine, ..FitOptions::default() };
    bench_fit(criterion, "gauss/25/default", &small_data, &FitOptions::default());
    bench_fit(criterion, "gauss/25/refine", &small_data, &refine);

    let large_data = simulate_factor_model(300, 2000);
    let greedy = FitOptions { edges: Size::Percent(10.0), ..FitOptions::default() };
    let edges = fit(&large_data, &greedy, &Silent).unwrap().model.as_view().list_edges();
    let given = FitOptions { edge_list: Some(edges), ..FitOptions::default() };
    bench_fit(criterion, "gauss/300/given", &large_data, &given);
    bench_fit(criterion, "gauss/300/greedy", &large_data, &greedy);

    let exact =
        FitOptions { search: Search::Exact, edges: Size::Edges(12), ..FitOptions::default() };
    bench_fit(criterion, "gauss/9/exact", &simulate_factor_model(9, 2000), &exact);
}

fn bench_exact_inference(criterion: &mut Criterion) {
    const SAMPLE_COUNT: usize = 5000;
    let model = Population::random(10_000, 1).unwrap().true_model;
    let exact_model = model.solve().unwrap();
    let samples = exact_model.sample(SAMPLE_COUNT, 1);
    criterion.bench_function("exact/solve", |bencher| bencher.iter(|| black_box(&model).solve()));
    criterion.bench_function("exact/covariances", |bencher| {
        bencher.iter(|| exact_model.compute_covariances(black_box(0)))
    });
    criterion.bench_function("exact/sample", |bencher| {
        bencher.iter(|| exact_model.sample(SAMPLE_COUNT, black_box(1)))
    });
    criterion.bench_function("exact/likelihood", |bencher| {
        bencher.iter(|| exact_model.compute_mean_log_likelihood(black_box(&samples)))
    });
}

fn create_complete_options(engine: Engine) -> FitOptions {
    FitOptions { graph: Some(Graph::Full), engine: Some(engine), ..FitOptions::default() }
}

/// Benchmarks Ising fits on networks whose treewidth exceeds 2.
fn bench_wide_ising_fits(criterion: &mut Criterion) {
    let exact = create_complete_options(Engine::Exact);
    bench_fit(criterion, "ising/20/full/exact", &simulate_population(20, 5000), &exact);
    let data = simulate_population(100, 4500);
    for engine in [Engine::MonteCarlo, Engine::Pseudolikelihood] {
        let name = format!("ising/100/full/{engine}");
        bench_fit(criterion, &name, &data, &create_complete_options(engine));
    }
    let thin = FitOptions { width: Some(6), ..FitOptions::default() };
    bench_fit(criterion, "ising/1000/thin", &simulate_population(1000, 5000), &thin);
}

fn bench_ising_sampler(criterion: &mut Criterion) {
    const SWEEP_COUNT: usize = 100;
    let options = create_complete_options(Engine::Tap);
    let fitted = fit(&simulate_population(100, 4500), &options, &Silent).unwrap();
    let parameters = fitted.model.downcast_parameters::<IsingParameters>().unwrap();
    let dense_model = parameters.to_engine_model(fitted.model.as_view()).unwrap();
    let sparse_model = Population::random(100, 1).unwrap().true_model;
    for (name, model) in [("sparse", sparse_model), ("dense", dense_model)] {
        let mut sampler = model.create_sampler(1, &Silent).unwrap();
        let mut group = criterion.benchmark_group("sampler");
        group.throughput(Throughput::Elements(sampler.run_sweeps(SWEEP_COUNT) as u64));
        group.bench_function(name, |bencher| bencher.iter(|| sampler.run_sweeps(SWEEP_COUNT)));
    }
}

/// Benchmarks features that are uniform on [−1, 1], or their running sums. The targets are the
/// averages under known multipliers.
fn bench_state_tables(criterion: &mut Criterion) {
    const FEATURE_COUNT: usize = 50;
    let die = StateTable::from_closures(&[1, 2, 3, 4, 5, 6], &[&|&face| f64::from(face)]).unwrap();
    criterion.bench_function("solve/die", |bencher| {
        bencher.iter(|| die.solve(black_box(&[4.5]), Default::default(), &Silent))
    });
    for (kind, previous_weight, max_multiplier) in
        [("independent", 0.0, 0.5), ("running sums", 1.0, 0.15)]
    {
        for state_count in [10_000, 1_000_000] {
            let mut rng = create_rng(4, 0);
            let multipliers: Vec<f64> = (0..FEATURE_COUNT)
                .map(|_| rng.random_range(-max_multiplier..max_multiplier))
                .collect();
            let mut column = vec![0.0; state_count];
            let columns = (0..FEATURE_COUNT).map(|_| {
                for value in &mut column {
                    *value = previous_weight * *value + rng.random_range(-1.0..1.0);
                }
                column.clone()
            });
            let table = StateTable::from_columns(state_count, columns).unwrap();
            let targets = table.averages(&table.probabilities(&multipliers).unwrap()).unwrap();
            let name = format!("solve/{state_count}x{FEATURE_COUNT}/{kind}");
            criterion.bench_function(&name, |bencher| {
                bencher.iter(|| {
                    table.solve(black_box(&targets), Default::default(), &Silent).unwrap()
                });
            });
        }
    }
}

fn bench_classifiers(criterion: &mut Criterion) {
    let data = Frame::try_from(&simulate_population(1000, 50_000)).unwrap();
    for features in [FeatureCount::Exactly(50), FeatureCount::All] {
        let options = ClassifyOptions {
            target: data.names().first().cloned(),
            features,
            ..ClassifyOptions::default()
        };
        criterion.bench_function(&format!("classify/1000x50000/{features}"), |bencher| {
            bencher.iter(|| classify(black_box(&data), &options, &Silent).unwrap())
        });
    }
}

fn bench_embeddings(criterion: &mut Criterion) {
    const STATE_COUNT: usize = 500;
    const ROW_COUNT: usize = 1000;
    let log_rates = simulate_factor_model(STATE_COUNT, ROW_COUNT).values().to_real().into_owned();
    let counts = RealSamples::from_fn(STATE_COUNT, ROW_COUNT, |state, row| {
        (3.0 * log_rates.row(state)[row]).exp().floor()
    });
    let data = Dataset::with_index_names(Values::Real(counts)).unwrap();
    for feature_count in [2, 10] {
        let options = EmbedOptions { features: feature_count, ..EmbedOptions::default() };
        let name = format!("embed/{ROW_COUNT}x{STATE_COUNT}/{feature_count}");
        criterion.bench_function(&name, |bencher| {
            bencher.iter(|| embed(black_box(&data), &options, &Silent).unwrap())
        });
    }
}

/// Benchmarks a texture of six filters, with about 300 weights in total.
fn bench_texture_sampler(criterion: &mut Criterion) {
    const IMAGE_SIDE: usize = 128;
    const SWEEP_COUNT: usize = 10;
    let filters =
        bank().into_iter().filter(|filter| (40..=62).contains(&filter.count_taps())).take(6);
    let create_term = |filter| Term {
        histogram: Histogram {
            filter,
            edges: (-7..7).map(|bin| 12 * bin + 6).collect(),
            target: vec![0.0; 15],
        },
        potentials: (-7..=7_i32).map(|bin| -0.02 * f64::from(bin.abs())).collect(),
    };
    let texture = Texture { level_count: 8, terms: filters.map(create_term).collect() };
    let tap_count: usize =
        texture.terms.iter().map(|term| term.histogram.filter.count_taps()).sum();
    let mut chain = Chain::new(&texture, IMAGE_SIDE, 0).unwrap();
    let mut group = criterion.benchmark_group("gibbs");
    group.throughput(Throughput::Elements((SWEEP_COUNT * IMAGE_SIDE * IMAGE_SIDE) as u64));
    group.bench_function(format!("{tap_count} weights"), |bencher| {
        bencher.iter(|| chain.advance(SWEEP_COUNT))
    });
}

fn bench_readers(criterion: &mut Criterion) {
    let directory = tempfile::tempdir().unwrap();
    let data = simulate_population(4000, 5000);
    for extension in ["npy", "csv"] {
        let path = directory.path().join("data").with_extension(extension);
        save_samples(&data, &path, &Silent).unwrap();
        criterion.bench_function(&format!("read/{extension}"), |bencher| {
            bencher.iter(|| {
                read_dataset(&path, &ReadOptions::default(), Expected::default()).unwrap()
            });
        });
    }
}

fn run_benchmarks() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    bench_chordal_fits(&mut criterion);
    bench_gaussian_fits(&mut criterion);
    bench_exact_inference(&mut criterion);
    bench_wide_ising_fits(&mut criterion);
    bench_ising_sampler(&mut criterion);
    bench_state_tables(&mut criterion);
    bench_classifiers(&mut criterion);
    bench_embeddings(&mut criterion);
    bench_texture_sampler(&mut criterion);
    bench_readers(&mut criterion);
}

criterion_main!(run_benchmarks);
