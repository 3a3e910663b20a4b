//! Files from which pieces are printed or cut.

mod cut;
mod kit;
mod mesh;
mod shape;
mod surface;

pub use kit::Kit;
pub use mesh::Mesh;
