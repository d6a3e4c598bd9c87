//! Exchange formats: b-files, lists, NumPy arrays and bitmaps.
//!
//! A sequence is exported in three steps. An [`ExportRequest`] says how far the game must be
//! solved, then selects an [`Export`] from the results, and that is written as a stream.

mod bits;
mod condition;
mod draft;
mod format;
mod moves;
pub mod npy;
mod record_gaps;
mod request;
mod roaring;
pub mod rows;
mod write;

pub use condition::ConditionExport;
pub use format::ExportFormat;
pub use record_gaps::RecordGapExport;
pub use request::ExportRequest;
pub use write::{Export, ExportSummary};
