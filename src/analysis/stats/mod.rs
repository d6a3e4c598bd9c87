//! Statistics of the cold heaps and nim-values in a store: counts, gaps, ratios, digits and growth.
//!
//! Say what to measure in a [`StatsRequest`], and [`statistics`] answers in one parallel pass.
//! A *term* is a cold heap other than 0, and `a(n)` is the `n`-th term.
//!
//! ```
//! use coldheap::stats::{RowsBy, StatsRequest, statistics};
//! use coldheap::{Control, Game, Run};
//!
//! let store = Run::new(Game::fibonacci()).to(1_000_000).in_memory()?;
//! let request = StatsRequest::up_to(1_000_000).rows_by(RowsBy::DECADE);
//! let found = statistics(&store, &request, &Control::new())?;
//! assert_eq!((found.overall.terms, found.overall.odd_terms), (165_109, 1184));
//! assert_eq!(found.rows[0].alone.last_term, Some(10)); // the first row is heaps 0 to 10
//! # Ok::<(), coldheap::Error>(())
//! ```

// How the parts fit. `fold` cuts the heaps into pieces, which `profile`, `gaps`, `digits` and
// `residues` measure. Their results merge exactly, so threads and shards may cut the heaps anywhere,
// and memory does not grow with the bound. `measure` gathers them into `Measurements`, from which
// `summary` works out the public `Statistics`.

mod classes;
mod closed_form;
mod compare;
mod digits;
pub(crate) mod echoes;
mod fold;
mod frequency;
mod gaps;
mod intervals;
mod measure;
mod nim_residues;
mod piece;
mod profile;
mod request;
mod residues;
mod results;
mod row_starts;
mod shards;
pub(crate) mod spectrum;
mod summary;
pub(crate) mod teeth;
mod term_counts;
#[cfg(test)]
mod tests;
mod trends;
mod zoom;

pub use gaps::RecordGap;
pub use intervals::RowsBy;
pub use request::StatsRequest;
pub use results::{
    DigitCounts, Figures, Growth, NimValueCount, RatioAt, Statistics, StatisticsRow,
};
pub use summary::statistics;
pub use trends::{Burst, PowerLaw};

pub(crate) use compare::StoreSummary;
pub(crate) use digits::{MAX_BASE, validate_bases};
pub(crate) use frequency::Frequency;
pub(crate) use gaps::record_gaps;
pub(crate) use measure::share;
pub(crate) use measure::{Measurements, measure, measure_with_residues};
pub(crate) use nim_residues::residues_by_nim_value;
pub(crate) use piece::Piece;
pub(crate) use profile::{Bin, Term, bin_end};
pub(crate) use residues::count as count_residues;
pub(crate) use residues::{Residues, default_moduli, residues, validate_moduli};
pub(crate) use row_starts::RowStarts;
pub(crate) use shards::{ShardInput, StatsTask};
pub(crate) use summary::Summary;
pub(crate) use term_counts::TermCounts;
pub(crate) use trends::nim_growth;
pub(crate) use zoom::Zoom;
