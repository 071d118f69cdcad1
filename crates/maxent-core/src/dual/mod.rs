//! A maximum entropy solver that minimises the dual function by Newton's method.
//!
//! The model P ∝ exp(Σ λf) matches its targets μ at the minimum of the convex function
//! ln Z(λ) − λ·μ, and that minimum is the maximum entropy. The gradient is ⟨f⟩ − μ, and the Hessian
//! is the covariance of the features. Damped Newton steps use a Cholesky factorisation of that
//! matrix if the engine provides it, and otherwise matrix-free conjugate gradients.

mod cholesky;
mod conjugate_gradients;
mod curvature;
mod direction;
mod inference;
mod newton;

pub use self::conjugate_gradients::solve_conjugate_gradients;
pub use self::curvature::Curvature;
pub use self::inference::Inference;
pub use self::newton::{Solution, SolverStatus, solve};
