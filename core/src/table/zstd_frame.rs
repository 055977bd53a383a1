//! Decompressing a zstd frame that is stored without its magic number.

use std::cell::RefCell;

pub const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

#[cfg(feature = "zstd")]
type Decoder = zstd::bulk::Decompressor<'static>;
#[cfg(not(feature = "zstd"))]
type Decoder = ruzstd::decoding::FrameDecoder;

thread_local! {
    /// A decoder, and room to put a frame together.
    static DECODER: RefCell<(Decoder, Vec<u8>)> = RefCell::default();
}

/// Gives the length of the content. `None` if the frame is none, or does not fit into `out`.
pub(super) fn decompress(frame: &[u8], out: &mut [u8]) -> Option<usize> {
    DECODER.with_borrow_mut(|(decoder, whole)| {
        whole.clear();
        whole.extend_from_slice(&ZSTD_MAGIC);
        whole.extend_from_slice(frame);
        #[cfg(feature = "zstd")]
        return decoder.decompress_to_buffer(whole, out).ok();
        #[cfg(not(feature = "zstd"))]
        return decoder.decode_all(whole, out).ok();
    })
}
