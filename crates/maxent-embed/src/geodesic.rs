//! Shortest paths in the Fisher–Rao metric.
//!
//! The map P → √P embeds the family in the unit sphere, where arc length is half the Fisher–Rao
//! length. The vertices of a polyline that minimises the sum of squared chords on that sphere are
//! evenly spaced along a geodesic.

use maxent_core::vector::{add_scaled, dot};
use rayon::prelude::*;

use crate::error::EmbedError;
use crate::family::Family;
use crate::whitening::{WhiteningBlock, minimise_whitened};

/// The polyline starts with this many segments, which are bisected up to [`FINAL_SEGMENT_COUNT`].
const INITIAL_SEGMENT_COUNT: usize = 8;
const FINAL_SEGMENT_COUNT: usize = 128;
/// The number of relaxations before the first bisection.
const INITIAL_RELAXATION_COUNT: usize = 3;
/// The number of segments over which the length of the straight line is integrated.
const STRAIGHT_SEGMENT_COUNT: usize = 4096;
/// The gradient tolerance of a relaxation, before division by the squared segment count.
const GRADIENT_TOLERANCE: f64 = 1e-6;
const MAX_RELAXATION_STEPS: u64 = 150;
/// The approximate minimum of vertices × states in one parallel task.
const MIN_VALUES_PER_TASK: usize = 10_000;

/// A locally shortest path between two points of a family.
#[derive(Clone, Debug, PartialEq)]
pub struct Geodesic {
    /// The 129 vertices of the path, including both endpoints.
    pub points: Vec<GeodesicPoint>,
    /// The Fisher–Rao length of the path.
    pub length: f64,
    /// The Fisher–Rao length of the straight line between the endpoints' coordinates.
    pub straight_length: f64,
}

/// A vertex of a [`Geodesic`].
#[derive(Clone, Debug, PartialEq)]
pub struct GeodesicPoint {
    /// One coordinate per feature.
    pub coordinates: Vec<f64>,
    /// The Fisher–Rao length of the path from its start to this vertex.
    pub distance: f64,
}

impl Family {
    /// Computes the geodesic between the coordinates `from` and `to`, by relaxing the straight
    /// line. The result is never longer than that line.
    ///
    /// # Errors
    ///
    /// Fails if the family, `from` or `to` is invalid; see [`Self::validate`].
    pub fn geodesic(&self, from: &[f64], to: &[f64]) -> Result<Geodesic, EmbedError> {
        self.validate(&[from, to])?;
        let straight_line = self.measure_polyline(subdivide_line(from, to, STRAIGHT_SEGMENT_COUNT));
        let straight_length = straight_line[STRAIGHT_SEGMENT_COUNT].distance;

        let mut vertices = subdivide_line(from, to, INITIAL_SEGMENT_COUNT);
        for _ in 0..INITIAL_RELAXATION_COUNT {
            self.relax_polyline(&mut vertices);
        }
        while vertices.len() <= FINAL_SEGMENT_COUNT {
            vertices = vertices
                .array_windows()
                .flat_map(|[start, end]| [start.clone(), interpolate_points(start, end, 0.5)])
                .chain([to.into()])
                .collect();
            self.relax_polyline(&mut vertices);
        }
        let mut points = self.measure_polyline(vertices);
        if points[FINAL_SEGMENT_COUNT].distance > straight_length {
            let stride = STRAIGHT_SEGMENT_COUNT / FINAL_SEGMENT_COUNT;
            points = straight_line.into_iter().step_by(stride).collect();
        }
        Ok(Geodesic { length: points[FINAL_SEGMENT_COUNT].distance, points, straight_length })
    }

    /// Maps `coordinates` to the unit vector √P.
    fn map_to_sphere(&self, coordinates: &[f64]) -> Vec<f64> {
        self.compute_distribution(coordinates).probabilities.into_iter().map(f64::sqrt).collect()
    }

    /// Pairs each of `vertices` with its distance along the polyline.
    fn measure_polyline(&self, vertices: Vec<Vec<f64>>) -> Vec<GeodesicPoint> {
        let mut sphere_point = self.map_to_sphere(&vertices[0]);
        let mut distance = 0.0;
        let mut points = Vec::with_capacity(vertices.len());
        for coordinates in vertices {
            let mut chord = std::mem::replace(&mut sphere_point, self.map_to_sphere(&coordinates));
            add_scaled(&mut chord, -1.0, &sphere_point);
            // This equals 2·arccos Σ√(pq), which loses precision for short chords.
            distance += 4.0 * (dot(&chord, &chord).sqrt() / 2.0).asin();
            points.push(GeodesicPoint { coordinates, distance });
        }
        points
    }

    /// Moves the interior `vertices` to minimise the sum of squared chords.
    fn relax_polyline(&self, vertices: &mut [Vec<f64>]) {
        let segment_count = vertices.len() - 1;
        let dimension = self.features.len().max(1);
        let first_sphere_point = self.map_to_sphere(&vertices[0]);
        let last_sphere_point = self.map_to_sphere(&vertices[segment_count]);
        let min_task_length = MIN_VALUES_PER_TASK / self.baseline.len();
        let evaluate_energy = |interior_coordinates: &[f64]| {
            let mut sphere_points = vec![first_sphere_point.clone()];
            sphere_points.par_extend(
                interior_coordinates
                    .par_chunks(dimension)
                    .with_min_len(min_task_length)
                    .map(|coordinates| self.map_to_sphere(coordinates)),
            );
            sphere_points.push(last_sphere_point.clone());
            let (squared_chords, gradients): (Vec<f64>, Vec<Vec<f64>>) = (0..segment_count)
                .into_par_iter()
                .with_min_len(min_task_length)
                .map(|segment| self.evaluate_segment(&sphere_points, segment))
                .map(|energy| (energy.squared_chord, energy.end_gradient))
                .unzip();
            Some((squared_chords.iter().sum(), gradients.concat()))
        };
        let interior_vertices = &mut vertices[1..segment_count];
        let blocks: Vec<WhiteningBlock> = interior_vertices
            .iter()
            .map(|vertex| self.compute_covariance(&self.compute_distribution(vertex).probabilities))
            .map(WhiteningBlock::new)
            .collect();
        let minimum = minimise_whitened(
            evaluate_energy,
            &interior_vertices.concat(),
            &blocks,
            GRADIENT_TOLERANCE / (segment_count * segment_count) as f64,
            MAX_RELAXATION_STEPS,
        );
        for (vertex, relaxed) in interior_vertices.iter_mut().zip(minimum.point.chunks(dimension)) {
            vertex.copy_from_slice(relaxed);
        }
    }

    /// Evaluates the segment from `sphere_points[segment]` to the next point.
    fn evaluate_segment(&self, sphere_points: &[Vec<f64>], segment: usize) -> SegmentEnergy {
        let start = &sphere_points[segment];
        let end = &sphere_points[segment + 1];
        let mut gradient: Vec<f64> =
            end.iter().zip(start).map(|(end_value, start_value)| end_value - start_value).collect();
        let squared_chord = dot(&gradient, &gradient);
        let Some(next) = sphere_points.get(segment + 2) else {
            return SegmentEnergy { squared_chord, end_gradient: Vec::new() };
        };
        for ((component, end_value), next_value) in gradient.iter_mut().zip(end).zip(next) {
            *component += end_value - next_value;
        }
        // Project onto the sphere's tangent space, and apply the chain rule from √P to the logits.
        let radial_component = dot(&gradient, end);
        for (component, end_value) in gradient.iter_mut().zip(end) {
            *component = (*component - radial_component * end_value) * end_value;
        }
        SegmentEnergy { squared_chord, end_gradient: self.compute_weighted_sums(&gradient) }
    }
}

/// One segment's contribution to the sum of squared chords and to its gradient.
struct SegmentEnergy {
    squared_chord: f64,
    /// The gradient with respect to the segment's end vertex. Empty for the last, fixed vertex.
    end_gradient: Vec<f64>,
}

/// Returns the vertices that divide a straight line into `segment_count` equal segments.
fn subdivide_line(from: &[f64], to: &[f64], segment_count: usize) -> Vec<Vec<f64>> {
    (0..=segment_count)
        .map(|vertex| interpolate_points(from, to, vertex as f64 / segment_count as f64))
        .collect()
}

fn interpolate_points(from: &[f64], to: &[f64], fraction: f64) -> Vec<f64> {
    from.iter().zip(to).map(|(from, to)| (1.0 - fraction) * from + fraction * to).collect()
}
