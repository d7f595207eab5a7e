//! Numbers as binary files store them.

use std::io::{self, Read};

use graphkin_linalg::ensure_fits;

pub(crate) fn invalid(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

/// A type of stored number.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    pub size: usize,
    big_endian: bool,
    decode: fn(&[u8], &mut Vec<f64>),
}

impl Number {
    /// `kind` is `f`, `i` or `u`, and `size` is in bytes.
    pub fn new(kind: char, size: usize, big_endian: bool) -> Option<Self> {
        macro_rules! decoder {
            ($type:ty) => {
                |bytes, out| {
                    out.extend(
                        bytes.as_chunks().0.iter().map(|&number| <$type>::from_le_bytes(number) as f64),
                    )
                }
            };
        }
        let decode: fn(&[u8], &mut Vec<f64>) = match (kind, size) {
            ('f', 4) => decoder!(f32),
            ('f', 8) => decoder!(f64),
            ('i', 1) => decoder!(i8),
            ('i', 2) => decoder!(i16),
            ('i', 4) => decoder!(i32),
            ('i', 8) => decoder!(i64),
            ('u', 1) => decoder!(u8),
            ('u', 2) => decoder!(u16),
            ('u', 4) => decoder!(u32),
            ('u', 8) => decoder!(u64),
            _ => return None,
        };
        Some(Self { size, big_endian, decode })
    }

    /// Reads `count` numbers, and hands them to `visit` some thousands at a time.
    pub fn read(
        self,
        reader: &mut impl Read,
        mut count: u64,
        mut visit: impl FnMut(&[f64]) -> io::Result<()>,
    ) -> io::Result<()> {
        let (mut bytes, mut numbers) = (Vec::new(), Vec::new());
        while count > 0 {
            bytes.resize(count.min(1 << 14) as usize * self.size, 0);
            reader.read_exact(&mut bytes)?;
            bytes.chunks_mut(self.size).filter(|_| self.big_endian).for_each(<[u8]>::reverse);
            numbers.clear();
            (self.decode)(&bytes, &mut numbers);
            visit(&numbers)?;
            count -= numbers.len() as u64;
        }
        Ok(())
    }

    pub fn read_all(self, reader: &mut impl Read, count: u64) -> io::Result<Vec<f64>> {
        // There must also be room for what the numbers become.
        ensure_fits(32.0 * count as f64).map_err(invalid)?;
        let mut all = Vec::new();
        self.read(reader, count, |numbers| {
            all.extend_from_slice(numbers);
            Ok(())
        })?;
        Ok(all)
    }
}
