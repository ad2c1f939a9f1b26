//! What a file may hold. Each limit is far above any real study.

pub const COLUMNS: usize = 5_000;
/// One row of a dataset, as it is stored.
pub const ROW_BYTES: usize = 16 << 20;
/// A file that is read whole, such as define.xml.
pub const DOCUMENT_BYTES: u64 = 256 << 20;
pub const SPECIFICATION_ROWS: usize = 500_000;
/// Excel's own width, since a saved sheet may carry every empty column that was ever formatted.
pub const SHEET_COLUMNS: usize = 16_384;
