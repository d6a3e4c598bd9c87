//! Results in forms for people and for other programs: tables, exports, plots and the report.

pub mod comparison;
pub mod count;
pub mod export;
pub mod findings;
pub mod json;
pub mod periods;
#[cfg(feature = "plots")]
pub mod plot;
#[cfg(feature = "plots")]
pub mod report;
pub mod statistics;
pub mod store;
pub mod table;
