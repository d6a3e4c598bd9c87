//! What a run will take.
//!
//! | file | part |
//! |---|---|
//! | `workload.rs` | the one model of a run's time and memory |
//! | `trial.rs` | the short run that gives the model a pace beforehand |
//! | `estimate.rs`, `fit.rs` | a run's disk, memory and time, and whether the machine has them |
//! | `clock.rs` | the pace and the time left while it runs |

pub mod clock;
pub mod estimate;
pub mod fit;
pub mod trial;
pub mod workload;
