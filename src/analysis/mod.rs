//! What is found out from a game's results: `stats/` measures them, and `claims/` judges statements
//! about them. Both only read.

pub mod claims;
pub mod stats;
