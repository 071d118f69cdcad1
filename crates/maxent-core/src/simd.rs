//! Run-time dispatch on the instruction set.
//!
//! A kernel is compiled once for each instruction set. Simple loops are auto-vectorised through
//! [`run_kernel`]; the others use pulp's vector types.

pub use pulp::Arch;

/// Returns the instruction sets that this processor supports, so that a test can run on each.
pub fn list_available_archs() -> Vec<Arch> {
    #[cfg(target_arch = "x86_64")]
    let avx2 = pulp::x86::V3::try_new().map(Arch::V3);
    #[cfg(not(target_arch = "x86_64"))]
    let avx2 = None;
    [Some(Arch::Scalar), avx2, Some(Arch::new())].into_iter().flatten().collect()
}

#[cfg(target_arch = "x86_64")]
pulp::simd_type!({
    /// AVX-512 with vector population count, which pulp's predefined levels omit.
    struct VectorPopcount {
        popcnt: f!("popcnt"),
        avx512f: f!("avx512f"),
        avx512vl: f!("avx512vl"),
        avx512vpopcntdq: f!("avx512vpopcntdq"),
    }
});

/// Runs `kernel` compiled for `arch`. The closure must be marked `#[inline(always)]`.
#[inline(always)]
pub fn run_kernel<Output>(arch: Arch, kernel: impl FnMut() -> Output) -> Output {
    arch.dispatch(Kernel(kernel))
}

/// Runs `kernel` compiled with the fastest population count instruction of this processor. The
/// closure must be marked `#[inline(always)]`.
#[inline(always)]
pub fn run_with_popcount<Output>(kernel: impl FnMut() -> Output) -> Output {
    #[cfg(target_arch = "x86_64")]
    if let Some(instruction_set) = VectorPopcount::try_new() {
        return instruction_set.vectorize(Kernel(kernel));
    }
    run_kernel(Arch::new(), kernel)
}

/// A wrapper that forces a closure to be inlined into pulp's dispatch function.
///
/// pulp calls a bare closure as `FnOnce`, through a shim that is not always inlined. The kernel
/// would then be compiled for the baseline instruction set.
struct Kernel<Closure>(Closure);

impl<Output, Closure: FnMut() -> Output> pulp::NullaryFnOnce for Kernel<Closure> {
    type Output = Output;

    #[inline(always)]
    fn call(mut self) -> Output {
        self.0()
    }
}
