//! NumPy's `.npz`: a zip archive of `.npy` arrays.

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use std::io::{self, Write};

/// NumPy pads a header so that the data is aligned to this.
const ALIGNMENT: usize = 64;
/// The magic string and format version 1.0.
const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";

/// The element of an array, with NumPy's code for its type.
pub(super) trait Element: bytemuck::NoUninit {
    const CODE: &str;
}

macro_rules! elements {
    ($($type:ty: $code:literal),*) => {$(
        impl Element for $type {
            const CODE: &str = $code;
        }
    )*};
}

elements!(bool: "b1", u8: "u1", i8: "i1", i32: "i4", i64: "i8", f32: "f4");

pub(super) struct Npz(ZipArchiveWriter<Vec<u8>>);

impl Npz {
    pub fn new() -> Npz {
        Npz(ZipArchiveWriter::new(Vec::new()))
    }

    /// Adds an array whose rows have the shape `row`.
    pub fn add<T: Element>(&mut self, name: &str, row: &[usize], elements: &[T]) -> io::Result<()> {
        let rows = elements.len() / row.iter().product::<usize>();
        let shape: String = [rows].iter().chain(row).map(|length| format!("{length},")).collect();
        let order = if cfg!(target_endian = "little") { '<' } else { '>' };
        let header = format!(
            "{{'descr': '{order}{}', 'fortran_order': False, 'shape': ({shape})}}",
            T::CODE
        );
        let before = MAGIC.len() + size_of::<u16>();
        let length = (before + header.len() + 1).next_multiple_of(ALIGNMENT) - before;

        let name = format!("{name}.npy");
        let file = self
            .0
            .new_file(name.as_str())
            .compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = file.start().map_err(io::Error::other)?;
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::new(2)));
        writer.write_all(&[MAGIC, &(length as u16).to_le_bytes()].concat())?;
        writeln!(writer, "{header:0$}", length - 1)?;
        writer.write_all(bytemuck::cast_slice(elements))?;
        let (encoder, descriptor) = writer.finish().map_err(io::Error::other)?;
        encoder.finish()?;
        entry.finish(descriptor).map(drop).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<Vec<u8>> {
        self.0.finish().map_err(io::Error::other)
    }
}
