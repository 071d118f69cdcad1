//! Scans a block of parent cliques against all targets, one cache-resident tile at a time.

use std::borrow::Cow;

use maxent_core::simd::{self, Arch};
use maxent_core::{Anchor, AttachmentGain, Scanner, Variable};
use rayon::prelude::*;

use crate::counts::cache::CountSource;
use crate::counts::tile::{ActiveSamples, TILE_WIDTH, Tile, TileCounts};
use crate::gain::chi_square::{ChiSquareScreen, TileTargets};
use crate::gain::clique_table::CliqueTable;
use crate::gain::entropy_bound::{BATCH_SIZE, CandidateBatch, ROUNDING_MARGIN_NATS};
use crate::gain::single_precision::mul_add_unfused;
use crate::statistics::moments::Moments;

/// Tiles are repacked once the remaining targets fit in this fraction of them.
const REPACK_FRACTION: f64 = 0.85;
/// The number of rows of counts that are cached, because consecutive cliques often overlap.
const ROW_CACHE_CAPACITY: usize = 4;
/// The minimum number of cliques per parallel task.
const MIN_TASK_LENGTH: usize = 8;

/// A [`Scanner`] that computes exact gains only for the targets that pass both screens.
pub(super) struct ScreenedScanner<'a> {
    moments: &'a Moments<'a>,
    counts: CountSource<'a>,
    arch: Arch,
    /// Each consecutive run of [`TILE_WIDTH`] targets forms a tile.
    targets: Vec<Variable>,
    tiles: Vec<Tile>,
}

/// A parent clique with the values that are precomputed once per scan.
struct CliqueQuery<'a> {
    table: CliqueTable,
    screen: ChiSquareScreen,
    /// The active samples of the members; `None` if the counts are stored.
    active_samples: [Option<&'a ActiveSamples>; 2],
}

/// A clique member with its active samples.
struct MemberSamples<'a> {
    member: Variable,
    active_samples: Cow<'a, ActiveSamples>,
}

/// A target that passed the first screen for one clique.
#[derive(Clone, Copy)]
struct Candidate {
    query_index: u32,
    slot: u32,
    pair_counts: [u32; 2],
}

/// A gain above its threshold, with the index of its clique among the queries of a task.
struct QueryResult {
    query_index: u32,
    gain: AttachmentGain,
}

impl<'a> ScreenedScanner<'a> {
    pub fn new(moments: &'a Moments<'a>, targets: &[Variable]) -> Self {
        Self {
            moments,
            counts: moments.data.get_count_source(),
            arch: Arch::new(),
            targets: targets.to_vec(),
            tiles: Vec::new(),
        }
    }

    /// Removes the targets whose threshold is infinite and repacks the tiles, if that saves enough.
    fn repack_tiles(&mut self, gain_thresholds: &[f64]) {
        let is_live = |target: &Variable| gain_thresholds[*target] < f64::INFINITY;
        let live_count = self.targets.iter().filter(|target| is_live(target)).count();
        let tile_count = live_count.div_ceil(TILE_WIDTH);
        if self.tiles.is_empty() || tile_count as f64 <= REPACK_FRACTION * self.tiles.len() as f64 {
            self.targets.retain(is_live);
            self.tiles.resize_with(tile_count, Tile::default);
            if let CountSource::Streamed(streamed) = self.counts {
                let samples = streamed.samples;
                let word_range = 0..samples.samples().div_ceil(64);
                self.tiles.par_iter_mut().zip(self.targets.par_chunks(TILE_WIDTH)).for_each(
                    |(tile, members)| {
                        tile.pack_variables(self.arch, samples, members, word_range.clone());
                    },
                );
            }
        }
    }

    /// Lists the active samples of the members of `anchors`, sorted by member. The list is empty if
    /// the counts are stored.
    fn collect_member_samples(&self, anchors: &[Anchor]) -> Vec<MemberSamples<'a>> {
        let CountSource::Streamed(streamed) = self.counts else { return Vec::new() };
        let mut members: Vec<Variable> =
            anchors.iter().flat_map(|anchor| anchor.members()).collect();
        members.sort_unstable();
        members.dedup();
        let marginals = self.moments.marginals();
        let get_samples = |member: Variable| MemberSamples {
            member,
            active_samples: streamed.get_active_samples(member, marginals[member].active_count),
        };
        members.into_par_iter().with_min_len(MIN_TASK_LENGTH).map(get_samples).collect()
    }

    /// Finds the gains above their thresholds between the targets of one tile and `queries`.
    fn scan_tile(
        &self,
        tile_index: usize,
        queries: &[CliqueQuery],
        gain_thresholds: &[f64],
    ) -> Vec<QueryResult> {
        let tile = &self.tiles[tile_index];
        let tile_end = self.targets.len().min(TILE_WIDTH * (tile_index + 1));
        let members = &self.targets[TILE_WIDTH * tile_index..tile_end];
        let targets = TileTargets::new(&self.moments.statistics, members, gain_thresholds);
        tile.prefetch_lines(queries.iter().flat_map(|query| query.active_samples).flatten());
        let mut row_cache = RowCache::new();
        let mut candidates = Vec::with_capacity(2 * TILE_WIDTH);
        let mut results = Vec::new();
        for (query_index, query) in queries.iter().enumerate() {
            let mut load_row = |variable, active_samples, pinned| {
                row_cache.get_or_insert(variable, pinned, |row| {
                    self.fill_counts(tile, members, variable, active_samples, row);
                })
            };
            let CliqueTable { first, second, .. } = query.table;
            let first_row = load_row(first, query.active_samples[0], second);
            let second_row =
                second.map(|second| load_row(second, query.active_samples[1], Some(first)));
            let first_counts = &row_cache.rows[first_row];
            let second_counts = second_row.map(|row| &row_cache.rows[row]);
            query.screen.screen_tile(
                self.arch,
                &targets,
                first_counts,
                second_counts,
                #[inline(always)]
                |slot| {
                    let second_count = second_counts.map_or(0, |counts| counts.0[slot]);
                    candidates.push(Candidate {
                        query_index: query_index as u32,
                        slot: slot as u32,
                        pair_counts: [first_counts.0[slot], second_count],
                    });
                },
            );
            if candidates.len() >= TILE_WIDTH || query_index + 1 == queries.len() {
                for batch in candidates.chunks(BATCH_SIZE) {
                    self.evaluate_candidates(
                        batch,
                        queries,
                        members,
                        &targets,
                        gain_thresholds,
                        &mut results,
                    );
                }
                candidates.clear();
            }
        }
        results
    }

    /// Fills `row` with the counts of `variable` against the `members` of `tile`.
    fn fill_counts(
        &self,
        tile: &Tile,
        members: &[Variable],
        variable: Variable,
        active_samples: Option<&ActiveSamples>,
        row: &mut TileCounts,
    ) {
        if let Some(active_samples) = active_samples {
            tile.count_active(self.arch, active_samples, row);
        } else if let CountSource::Stored(matrix) = self.counts {
            let stored_row = matrix.row(variable);
            for (count, &member) in row.0.iter_mut().zip(members) {
                *count = stored_row[member];
            }
        }
    }

    /// Applies the second screen to at most [`BATCH_SIZE`] candidates, computes the exact gains of
    /// those that pass, and appends the gains above their thresholds to `results`.
    fn evaluate_candidates(
        &self,
        candidates: &[Candidate],
        queries: &[CliqueQuery],
        members: &[Variable],
        targets: &TileTargets,
        gain_thresholds: &[f64],
        results: &mut Vec<QueryResult>,
    ) {
        let mut batch = CandidateBatch::default();
        for (lane, candidate) in candidates.iter().enumerate().take(BATCH_SIZE) {
            let screen = &queries[candidate.query_index as usize].screen;
            let slot = candidate.slot as usize % TILE_WIDTH;
            batch.means[lane] = targets.means[slot];
            for cell in 0..4 {
                batch.cells[cell][lane] = screen.cells[cell];
            }
            for member in 0..2 {
                batch.joints[member][lane] = screen.smoothers[member].compute_joint(
                    candidate.pair_counts[member],
                    targets.priors[slot],
                    mul_add_unfused,
                );
            }
        }
        let joint_entropies = simd::run_kernel(
            self.arch,
            #[inline(always)]
            || batch.bound_joint_entropies(),
        );
        let statistics = &self.moments.statistics;
        for (candidate, joint_entropy) in candidates.iter().zip(joint_entropies) {
            let clique = &queries[candidate.query_index as usize].table;
            let variable = members[candidate.slot as usize];
            let independent_entropy = statistics.marginals[variable].entropy + clique.entropy;
            let gain_bound = independent_entropy - f64::from(joint_entropy - ROUNDING_MARGIN_NATS);
            if gain_bound < gain_thresholds[variable]
                || variable == clique.first
                || Some(variable) == clique.second
            {
                continue;
            }
            let gain_nats = clique.compute_gain(statistics, variable, candidate.pair_counts);
            if gain_nats > gain_thresholds[variable] {
                let gain = AttachmentGain { variable, gain_nats };
                results.push(QueryResult { query_index: candidate.query_index, gain });
            }
        }
    }
}

impl Scanner for ScreenedScanner<'_> {
    fn scan_anchors(
        &mut self,
        anchors: &[Anchor],
        gain_thresholds: &[f64],
    ) -> Vec<Vec<AttachmentGain>> {
        self.repack_tiles(gain_thresholds);
        let member_samples = self.collect_member_samples(anchors);
        let find_samples = |member: Variable| {
            let index = member_samples.binary_search_by_key(&member, |entry| entry.member).ok()?;
            Some(member_samples[index].active_samples.as_ref())
        };
        let build_query = |&anchor: &Anchor| {
            let table = CliqueTable::new(self.moments, anchor);
            CliqueQuery {
                table,
                screen: ChiSquareScreen::new(&self.moments.statistics, &table),
                active_samples: [find_samples(table.first), table.second.and_then(find_samples)],
            }
        };
        let queries: Vec<CliqueQuery> =
            anchors.par_iter().with_min_len(MIN_TASK_LENGTH).map(build_query).collect();

        // With few tiles, the queries are split too, so that every thread has work.
        let max_chunk_count = (2 * rayon::current_num_threads()).div_ceil(self.tiles.len().max(1));
        let chunk_length = queries.len().div_ceil(max_chunk_count).max(MIN_TASK_LENGTH);
        let chunks: Vec<&[CliqueQuery]> = queries.chunks(chunk_length).collect();
        let run_task = |task: usize| {
            self.scan_tile(task / chunks.len(), chunks[task % chunks.len()], gain_thresholds)
        };
        let task_count = self.tiles.len() * chunks.len();
        let task_results: Vec<_> =
            (0..task_count).into_par_iter().with_max_len(1).map(run_task).collect();

        let mut gains = vec![Vec::new(); anchors.len()];
        for (task, results) in task_results.into_iter().enumerate() {
            let chunk_start = task % chunks.len() * chunk_length;
            for result in results {
                gains[chunk_start + result.query_index as usize].push(result.gain);
            }
        }
        gains
    }
}

/// A first-in, first-out cache of rows of counts against one tile, keyed by variable.
struct RowCache {
    rows: [TileCounts; ROW_CACHE_CAPACITY],
    keys: [Option<Variable>; ROW_CACHE_CAPACITY],
    oldest_index: usize,
}

impl RowCache {
    fn new() -> Self {
        Self {
            rows: [TileCounts::ZERO; ROW_CACHE_CAPACITY],
            keys: [None; ROW_CACHE_CAPACITY],
            oldest_index: 0,
        }
    }

    /// Returns the index of the row of `variable`, and calls `fill_row` if it is not cached. The
    /// row of `pinned` is never evicted.
    fn get_or_insert(
        &mut self,
        variable: Variable,
        pinned: Option<Variable>,
        fill_row: impl FnOnce(&mut TileCounts),
    ) -> usize {
        if let Some(index) = self.keys.iter().position(|&key| key == Some(variable)) {
            return index;
        }
        let is_oldest_pinned = pinned.is_some() && self.keys[self.oldest_index] == pinned;
        let index = (self.oldest_index + usize::from(is_oldest_pinned)) % ROW_CACHE_CAPACITY;
        fill_row(&mut self.rows[index]);
        self.keys[index] = Some(variable);
        self.oldest_index = (index + 1) % ROW_CACHE_CAPACITY;
        index
    }
}

#[cfg(test)]
mod tests {
    use maxent_core::{BinarySamples, Decomposable, Edge, create_rng};
    use proptest::prelude::*;
    use rand::RngExt;

    use super::*;

    /// Generates noisy copies, exact copies, complements, subsets and unions of three sources,
    /// with activation probabilities from 0 to ½.
    fn generate_degenerate_samples(
        variable_count: usize,
        sample_count: usize,
        seed: u64,
    ) -> BinarySamples {
        let generate_row = |stream: usize| {
            let mut rng = create_rng(seed, stream as u64);
            let probabilities = [0.0, 1.5 / sample_count as f64, 0.01, 0.1, 0.5];
            let probability = probabilities[rng.random_range(0..5)].min(1.0);
            (0..sample_count).map(|_| rng.random_bool(probability)).collect::<Vec<bool>>()
        };
        let rows: Vec<Vec<bool>> = (0..variable_count + 3).map(generate_row).collect();
        BinarySamples::from_fn(variable_count, sample_count, |variable, sample| {
            let source = rows[variable % 3][sample];
            let noise = rows[variable + 3][sample];
            [source ^ noise, source | noise, source & !noise, !source ^ noise, noise][variable % 5]
        })
    }

    /// Sets each threshold just below an exact gain, so that any bound that is too low drops it.
    fn assert_scan_matches_exact_gains(samples: &BinarySamples, pseudocount: f64, seed: u64) {
        let moments = Moments::new(samples, pseudocount).unwrap();
        let variable_count = samples.variables();
        let mut rng = create_rng(seed, u64::MAX);
        let anchors: Vec<Anchor> = (0..24)
            .map(|_| match [0, 0].map(|_| rng.random_range(0..variable_count.min(12))) {
                [first, second] if first == second => Anchor::Variable(first),
                [first, second] => Anchor::Edge(Edge::new(first, second)),
            })
            .collect();
        let variables: Vec<Variable> = (0..variable_count).collect();
        let compute_gain = |variable, anchor: Anchor| {
            let is_outside = anchor.members().all(|member| member != variable);
            is_outside
                .then(|| AttachmentGain { variable, gain_nats: moments.gain(variable, anchor) })
        };
        for arch in simd::list_available_archs() {
            let mut scanner =
                ScreenedScanner { arch, ..ScreenedScanner::new(&moments, &variables) };
            for (round, &tight_anchor) in anchors.iter().enumerate().take(8) {
                let mut thresholds: Vec<f64> = (0..variable_count)
                    .map(|variable| compute_gain(variable, tight_anchor))
                    .map(|gain| gain.map_or(0.0, |gain| gain.gain_nats - 1e-15))
                    .collect();
                thresholds[variable_count - variable_count * round / 8..].fill(f64::INFINITY);
                let results = scanner.scan_anchors(&anchors, &thresholds);
                for (&anchor, mut actual) in anchors.iter().zip(results) {
                    actual.sort_by_key(|gain| gain.variable);
                    let expected: Vec<_> = (0..variable_count)
                        .filter_map(|variable| compute_gain(variable, anchor))
                        .filter(|gain| gain.gain_nats > thresholds[gain.variable])
                        .collect();
                    assert_eq!(actual, expected, "{anchor:?}");
                }
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(60))]

        #[test]
        fn stored_scan_matches_exact_gains(
            sample_count in prop_oneof![1..12_usize, 12..3000_usize, Just(200_000)],
            pseudocount in prop::sample::select(&[0.0, 1e-9, 1.0, 300.0]),
            seed: u64,
        ) {
            let samples = generate_degenerate_samples(30, sample_count, seed);
            assert_scan_matches_exact_gains(&samples, pseudocount, seed);
        }
    }

    #[test]
    fn streamed_scan_matches_exact_gains() {
        assert_scan_matches_exact_gains(&generate_degenerate_samples(1100, 500, 3), 2.0, 3);
    }
}
