//! SIMD chosen at run time. Each kernel is written once, in `#[inline(always)]` functions, and
//! [`vectorized!`] compiles it for every level. Kernels are plain loops, or portable vectors where
//! the compiler vectorizes those badly: `scripts/bench.sh simd` shows where it does.

use fearless_simd::Level;
use std::sync::LazyLock;

/// The levels that this processor has, best first, by the names that `COLDHEAP_SIMD` takes.
pub fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let named = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        ("baseline", Some(Level::baseline())),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let named = [("baseline", Some(best))];
    named.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}

/// The level in use: the one that `COLDHEAP_SIMD` names if this processor has it, else the best.
pub static CHOSEN: LazyLock<(&'static str, Level)> = LazyLock::new(|| {
    let (levels, wanted) = (levels(), std::env::var("COLDHEAP_SIMD").unwrap_or_default());
    *levels.iter().find(|(name, _)| *name == wanted).unwrap_or(&levels[0])
});

/// Evaluates an expression compiled for the chosen level. `simd => …` gives it the level's token.
macro_rules! vectorized {
    ($simd:ident => $kernel:expr) => {
        fearless_simd::dispatch!($crate::base::bits::simd::CHOSEN.1, $simd => $kernel)
    };
    ($kernel:expr) => {
        $crate::base::bits::simd::vectorized!(_simd => $kernel)
    };
}
pub(crate) use vectorized;
