//! What is found out from a game's results: `stats/` measures them, `conditions/` counts the heaps
//! that meet a user's own condition, and `claims/` judges statements about them. All only read.

pub mod claims;
pub mod conditions;
pub mod stats;
