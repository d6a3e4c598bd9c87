//! Whole ranges of results as vectors. One that cannot fit is refused before it is made.

use crate::call::{Failure, Result};
use coldheap::{Activity, Control, Solution};
use std::ops::RangeInclusive;

/// An array must leave this part of the machine's memory to the engine, Python and the system.
const SPARED_DIVISOR: u64 = 8;
/// An array this small is not worth the time that it takes to ask about the memory.
const SURELY_FITS: u64 = 64 << 20;

/// The most bytes that an array may take.
pub fn most_bytes() -> u64 {
    coldheap::machine_memory().map_or(u64::MAX, |bytes| bytes - bytes / SPARED_DIVISOR)
}

pub fn require_room_for<T>(length: u64) -> Result<()> {
    let bytes = length.saturating_mul(size_of::<T>() as u64);
    let fits = bytes <= SURELY_FITS || bytes <= most_bytes();
    if fits { Ok(()) } else { Err(Failure::TooLarge(bytes)) }
}

fn with_room_for<T>(length: u64) -> Result<Vec<T>> {
    require_room_for::<T>(length)?;
    let mut vector = Vec::new();
    // A limit on the process's address space shows only here.
    let reserved = vector.try_reserve_exact(length.try_into().unwrap_or(usize::MAX));
    reserved.map(|()| vector).map_err(|_| Failure::TooLarge(length * size_of::<T>() as u64))
}

/// The numbers of all the `rows`, of which there are `expected` at least.
pub fn joined<T>(
    expected: u64,
    rows: impl Iterator<Item = coldheap::Result<impl IntoIterator<Item = T>>>,
) -> Result<Vec<T>> {
    let mut numbers = with_room_for(expected)?;
    for row in rows {
        for number in row? {
            if numbers.len() == numbers.capacity() {
                let doubled = 2 * numbers.len() as u64 + 1;
                require_room_for::<T>(doubled)?;
                numbers
                    .try_reserve(1)
                    .map_err(|_| Failure::TooLarge(doubled * size_of::<T>() as u64))?;
            }
            numbers.push(number);
        }
    }
    Ok(numbers)
}

/// Whether each of `heaps` is cold.
pub fn outcomes(
    solution: &Solution,
    heaps: RangeInclusive<u64>,
    control: &Control,
) -> Result<Vec<bool>> {
    let (first, end) = (*heaps.start(), heaps.end().saturating_add(1));
    let batches = solution.cold_batches(first..end)?;
    let mut is_cold = with_room_for(end - first)?;
    is_cold.resize((end - first) as usize, false);
    for batch in batches {
        batch?.into_iter().for_each(|heap| is_cold[(heap - first) as usize] = true);
        control.report(Activity::Reading, 0, 0)?;
    }
    Ok(is_cold)
}

pub fn cold(
    solution: &Solution,
    heaps: RangeInclusive<u64>,
    control: &Control,
) -> Result<Vec<u64>> {
    let (first, last) = heaps.into_inner();
    let cold_up_to =
        |heap| Ok::<_, Failure>(solution.count(heap)? + u64::from(solution.is_cold(0)?));
    let up_to_last = cold_up_to(last)?;
    if first > last {
        return Ok(Vec::new());
    }
    let under_first = if first == 0 { 0 } else { cold_up_to(first - 1)? };
    let mut cold = with_room_for(up_to_last.saturating_sub(under_first))?;
    for batch in solution.cold_batches(first..last + 1)? {
        cold.extend(batch?);
        let reached = cold.last().map_or(0, |heap| heap - first);
        control.report(Activity::Reading, reached, last - first)?;
    }
    Ok(cold)
}

pub fn nim(solution: &Solution, heaps: RangeInclusive<u64>, control: &Control) -> Result<Vec<u32>> {
    let end = heaps.end().saturating_add(1);
    let heaps = end.min(*heaps.start())..end;
    let batches = solution.nim_batches(heaps.clone())?;
    let mut values = with_room_for(end - heaps.start)?;
    for batch in batches {
        let batch = batch?;
        if batch.iter().fold(0, |bits, value| bits | value) > u32::MAX.into() {
            return Err(Failure::TooLarge(8 * (end - heaps.start)));
        }
        values.extend(batch.into_iter().map(|value| value as u32));
        control.report(Activity::Reading, values.len() as u64, end - heaps.start)?;
    }
    Ok(values)
}
