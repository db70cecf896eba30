//! NumPy's `.npz`: a zip archive of `.npy` arrays.

use flate2::Compression;
use flate2::write::DeflateEncoder;
use ndarray_npy::WriteNpyExt;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use std::io;

/// Planes are nearly all zeros, so a higher level gains little for its time.
const COMPRESSION: Compression = Compression::new(2);

pub(super) struct Npz(ZipArchiveWriter<Vec<u8>>);

impl Npz {
    pub fn new() -> Npz {
        Npz(ZipArchiveWriter::new(Vec::new()))
    }

    pub fn add(&mut self, name: &str, array: impl WriteNpyExt) -> io::Result<()> {
        let name = format!("{name}.npy");
        let file = self.0.new_file(name.as_str());
        let (mut entry, config) = file
            .compression_method(CompressionMethod::DEFLATE)
            .start()
            .map_err(io::Error::other)?;

        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, COMPRESSION));
        array.write_npy(&mut writer).map_err(io::Error::other)?;

        let (encoder, descriptor) = writer.finish().map_err(io::Error::other)?;
        encoder.finish()?;
        entry.finish(descriptor).map_err(io::Error::other)?;
        Ok(())
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.0.finish().map_err(io::Error::other)
    }
}
