//! Boolean convolution by a real FFT in double precision.
//!
//! The members and the moves each become a signal of zeros and ones. The product of their transforms
//! is the transform of a signal that counts, for each slot, the pairs whose sum it is.
//!
//! Each output counts pairs, so it is an integer and only needs telling 0 from 1. For 0/1 inputs
//! with `a` and `b` ones and length `n`, the error of an output is under `13 log2(n) ε √(ab)`
//! (Percival, Math. Comp. 72, 2003, for radix 2). Lengths stay under 2^24, so that is under 10^-6.
//! Every output that is used is also checked to lie within [`TOLERANCE`] of an integer; if one
//! did not, the scatter step would do the band instead.

use super::scatter::scatter;
use realfft::{RealFftPlanner, num_complex::Complex64};
use std::sync::{LazyLock, Mutex};

const TOLERANCE: f64 = 1e-3;

/// Two convolutions run at a time: their buffers are large, and they are worth reusing.
static WORKSPACES: LazyLock<[Mutex<Workspace>; 2]> = LazyLock::new(Default::default);
static PLANNER: LazyLock<Mutex<RealFftPlanner<f64>>> = LazyLock::new(Mutex::default);

#[derive(Default)]
struct Workspace {
    signal: Vec<f64>,
    spectra: [Vec<Complex64>; 2],
    scratch: Vec<Complex64>,
}

/// Frees the buffers and plans, so that the next game in this process has all its memory. A run that is
/// going on makes new ones.
pub fn release_buffers() {
    for workspace in &*WORKSPACES {
        *workspace.lock().expect("no thread panics") = Workspace::default();
    }
    *PLANNER.lock().expect("no thread panics") = RealFftPlanner::default();
}

/// About the transform length for sets of these spans and a target of `target_slots`.
pub fn length(member_span: u64, move_span: u64, target_slots: u64) -> u64 {
    let (shorter, longer) = (member_span.min(move_span), member_span.max(move_span));
    (shorter + longer.min(target_slots)).max(longer).next_power_of_two()
}

/// Sets bit `member + half - base` of `target` wherever there is such a bit.
pub fn convolve(target: &mut [u64], members: &[u32], halves: &[u64], base: i64) {
    convolve_disturbed(target, members, halves, base, |_| {});
}

/// `disturb` may change the outputs, so that a test can stand in for rounding errors.
fn convolve_disturbed(
    target: &mut [u64],
    members: &[u32],
    halves: &[u64],
    base: i64,
    disturb: fn(&mut [f64]),
) {
    let (Some(&first_member), Some(&first_half)) = (members.first(), halves.first()) else {
        return;
    };
    let first_member = u64::from(first_member);
    let sums = u64::from(members[members.len() - 1]) - first_member + halves[halves.len() - 1]
        - first_half
        + 1;
    // Bit x of the target is output x + origin.
    let origin = base - (first_member + first_half) as i64;
    let outputs = origin.max(0)..(origin + 64 * target.len() as i64).min(sums as i64);
    if outputs.is_empty() {
        return;
    }
    // The convolution is cyclic: a sum `s` past the length comes out at `s − length`. The length is
    // long enough that all those land before the outputs that are used.
    let length = (outputs.end.max(sums as i64 - outputs.start).max(2) as usize).next_power_of_two();

    debug_assert!(length <= 1 << 24, "the bound on the rounding error holds up to this length");

    // A thread takes a free workspace, or else waits for the one that its number picks.
    let free = WORKSPACES.iter().find_map(|workspace| workspace.try_lock().ok());
    let own = || WORKSPACES[rayon::current_thread_index().unwrap_or(0) % WORKSPACES.len()].lock();
    let mut workspace = free.map_or_else(own, Ok).expect("no thread panics");
    let Workspace { signal, spectra, scratch } = &mut *workspace;
    let (forward, inverse) = {
        let mut planner = PLANNER.lock().expect("no thread panics");
        (planner.plan_fft_forward(length), planner.plan_fft_inverse(length))
    };
    scratch.resize(forward.get_scratch_len().max(inverse.get_scratch_len()), Complex64::ZERO);
    let mut transform = |spectrum: &mut Vec<Complex64>, places: &mut dyn Iterator<Item = u64>| {
        signal.clear();
        signal.resize(length, 0.0);
        places
            .take_while(|&place| place < length as u64)
            .for_each(|place| signal[place as usize] = 1.0);
        spectrum.resize(length / 2 + 1, Complex64::ZERO);
        forward.process_with_scratch(signal, spectrum, scratch).expect("the lengths match");
    };
    let [product, factor] = spectra;
    transform(product, &mut members.iter().map(|&member| u64::from(member) - first_member));
    transform(factor, &mut halves.iter().map(|half| half - first_half));
    let scale = 1.0 / length as f64;
    product.iter_mut().zip(&*factor).for_each(|(product, factor)| *product *= factor * scale);
    inverse.process_with_scratch(product, signal, scratch).expect("the lengths match");
    disturb(signal);

    let counts = &signal[outputs.start as usize..outputs.end as usize];
    if !counts.iter().all(|&count| (count - (count + 0.5) as i64 as f64).abs() <= TOLERANCE) {
        return scatter(target, members, halves, base, &false.into());
    }
    for (bit, &count) in ((outputs.start - origin) as usize..).zip(counts) {
        target[bit / 64] |= u64::from(count > 0.5) << (bit % 64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inexact_outputs_are_not_believed() {
        let members: Vec<u32> = (0..40).map(|at| at * at).collect();
        let halves: Vec<u64> = (1..30).map(|at| 7 * at * at).collect();
        let base = 100;
        let mut expected = [0; 64];
        for sum in members
            .iter()
            .flat_map(|&member| halves.iter().map(move |half| half + u64::from(member)))
        {
            if let Some(bit) = sum.checked_sub(base).filter(|&bit| bit < 64 * 64) {
                expected[bit as usize / 64] |= 1 << (bit % 64);
            }
        }
        // Taken at their word, the last two would mark every slot, and none.
        let disturbances: [fn(&mut [f64]); 3] = [
            |_| {},
            |outputs| outputs.iter_mut().for_each(|output| *output += 0.7),
            |outputs| outputs.fill(f64::NAN),
        ];
        for disturb in disturbances {
            let mut target = [0; 64];
            convolve_disturbed(&mut target, &members, &halves, base as i64, disturb);
            assert_eq!(target, expected);
        }
    }
}
