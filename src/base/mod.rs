//! What every other folder may use. Nothing here knows of games or stores.
//!
//! | part | what it holds |
//! |---|---|
//! | `error/` | the one error type, and the remedies that it suggests |
//! | `bits/` | bitmaps, planes, and the choice of SIMD level |
//! | `work/` | threads, memory, progress and cancelling; shards |
//! | `track.rs` | the choice between cold heaps and nim-values |
//! | `wording.rs` | figures as messages show them |

pub mod bits;
pub mod error;
pub mod track;
pub mod wording;
pub mod work;
