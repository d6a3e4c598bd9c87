//! The formats that a sequence can be written in.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum ExportFormat {
    /// The OEIS's b-file: an index and a value on each line
    Bfile,
    /// A value on each line
    List,
    /// The OEIS's comma list
    Data,
    /// Columns index and value, with a header
    Csv,
    /// A NumPy array of unsigned integers
    Npy,
    /// A bit for each heap, for numpy.unpackbits with bitorder='little'
    Bits,
    /// A portable 64-bit Roaring bitmap
    Roaring,
    /// A draft of an entry for the OEIS: its name, data, offset, comments, program and keywords
    Oeis,
    /// One object, with the values in an array
    #[cfg_attr(feature = "cli", value(skip))]
    Json,
}

impl ExportFormat {
    pub fn is_binary(self) -> bool {
        match self {
            Self::Npy | Self::Bits | Self::Roaring => true,
            Self::Bfile | Self::List | Self::Data | Self::Csv | Self::Oeis | Self::Json => false,
        }
    }

    /// Whether the format holds a set of heaps, and so takes no other values.
    pub fn is_bitmap(self) -> bool {
        match self {
            Self::Bits | Self::Roaring => true,
            Self::Bfile
            | Self::List
            | Self::Data
            | Self::Csv
            | Self::Npy
            | Self::Oeis
            | Self::Json => false,
        }
    }
}
