//! All reading and writing of files. What checkpoints and job folders hold is defined in `store`.

mod disk;
pub(crate) mod envelope;
mod listing;

pub(crate) use disk::{Disk, failed, read, refused};
pub(crate) use listing::ListingFile;
