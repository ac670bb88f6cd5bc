//! The files through which C and Java call kernels. [`Interface`] says what a source file offers, [`Payload`] holds its
//! kernels for each back end, and [`c`] and [`java`] write the two out.

pub mod c;
pub mod cuda;
mod interface;
pub mod java;
mod literals;
mod names;
pub mod opencl;
mod shapes;

pub use interface::Interface;
use sha2::{Digest, Sha256};

/// `CLPORT_KERNELS_VERSION` in `clport_kernels.h`.
const VERSION: u32 = 1;

/// What `clport_module` carries. A text is empty where a back end has no such form.
#[derive(Default)]
pub struct Payload {
    /// The source file's name, for messages.
    pub name: String,
    /// In the module format.
    pub opencl: Vec<u8>,
    pub ptx: Vec<u8>,
    pub cuda: Vec<u8>,
    pub nvrtc_options: Vec<String>,
}

impl Payload {
    fn digest(&self) -> String {
        let texts = [self.name.as_bytes(), &self.opencl, &self.ptx, &self.cuda];
        format!(
            "{:.32x}",
            texts.iter().fold(Sha256::new(), |hash, it| hash.chain_update(Sha256::digest(it))).finalize()
        )
    }
}
