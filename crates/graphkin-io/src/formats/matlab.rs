//! MAT-files of level 5, which MATLAB writes up to `-v7`: their real numeric, logical and sparse arrays.

use std::io::{self, Read};

use flate2::read::ZlibDecoder;

use super::Matrix;
use super::binary::{Number, invalid};
use crate::source::check_expansion;

const HEADER: usize = 128;
const MI_MATRIX: u32 = 14;
const MI_COMPRESSED: u32 = 15;
const SPARSE_CLASS: u32 = 5;
const NUMERIC_CLASSES: std::ops::RangeInclusive<u32> = 6..=15;
const COMPLEX_FLAG: u32 = 0x800;
const LOGICAL_FLAG: u32 = 0x200;

/// A matrix whose name and shape are known, and whose values are still unread.
pub(crate) struct Variable<'a> {
    pub name: String,
    pub shape: (u64, u64),
    flags: u32,
    elements: Elements<'a>,
}

struct Elements<'a> {
    reader: Box<dyn Read + 'a>,
    big_endian: bool,
    /// The padding that is left of the last element.
    padding: u64,
}

impl Elements<'_> {
    fn word(&mut self) -> io::Result<u32> {
        let mut bytes = [0; 4];
        self.reader.read_exact(&mut bytes)?;
        Ok(if self.big_endian { u32::from_be_bytes(bytes) } else { u32::from_le_bytes(bytes) })
    }

    /// The next element's type and length. One of up to four bytes shares a word between them.
    fn tag(&mut self) -> io::Result<(u32, u64)> {
        io::copy(&mut self.reader.by_ref().take(self.padding), &mut io::sink())?;
        let first = self.word()?;
        let (kind, length, unit) =
            if first >> 16 > 0 { (first & 0xffff, first >> 16, 4) } else { (first, self.word()?, 8) };
        self.padding = u64::from(length).next_multiple_of(unit) - u64::from(length);
        Ok((kind, length.into()))
    }

    /// The type and the count of the next element's numbers.
    fn numbers(&mut self) -> io::Result<(Number, u64)> {
        let (kind, length) = self.tag()?;
        let (letter, size) = match kind {
            1..=6 => (if kind % 2 == 1 { 'i' } else { 'u' }, 1 << ((kind - 1) / 2)),
            7 => ('f', 4),
            9 => ('f', 8),
            12 => ('i', 8),
            13 => ('u', 8),
            16 => ('u', 1),
            _ => ('?', 1),
        };
        let number = Number::new(letter, size, self.big_endian)
            .ok_or_else(|| invalid(format!("an element has the unknown type {kind}")))?;
        Ok((number, length / size as u64))
    }

    fn all(&mut self, most: u64) -> io::Result<Vec<f64>> {
        match self.numbers()? {
            (number, count) if count <= most => number.read_all(&mut self.reader, count),
            _ => Err(invalid("an element is longer than its matrix allows")),
        }
    }
}

/// The variables that are real matrices. Cells, structures, text and the like are passed over.
pub(crate) fn variables(file: &[u8]) -> io::Result<Vec<Variable<'_>>> {
    let big_endian = match file.get(HEADER - 4..HEADER) {
        Some(b"\x00\x01IM") => false,
        Some(b"\x01\x00MI") => true,
        Some(_) => return Err(invalid("this is not a level 5 MAT-file; in MATLAB, save it with -v7")),
        None => return Err(io::ErrorKind::UnexpectedEof.into()),
    };
    let (mut rest, mut found) = (&file[HEADER..], Vec::new());
    while !rest.is_empty() && found.len() < 1000 {
        let (kind, length) = Elements { reader: Box::new(rest), big_endian, padding: 0 }.tag()?;
        let (body, after) = rest
            .get(8..)
            .and_then(|rest| rest.split_at_checked(length as usize))
            .ok_or(io::ErrorKind::UnexpectedEof)?;
        rest = after;
        let mut elements = Elements { reader: Box::new(body), big_endian, padding: 0 };
        if kind == MI_COMPRESSED {
            elements.reader = Box::new(ZlibDecoder::new(body));
            let (_, expanded) = elements.tag()?;
            check_expansion(length, expanded)?;
            elements = Elements { reader: Box::new(elements.reader.take(expanded)), big_endian, padding: 0 };
        } else if kind != MI_MATRIX || length == 0 {
            continue;
        }
        let flags = elements.all(2)?.first().map_or(0, |&flags| flags as u32);
        if flags & COMPLEX_FLAG == 0
            && (flags & 0xff == SPARSE_CLASS || NUMERIC_CLASSES.contains(&(flags & 0xff)))
            && let [rows, columns] = elements.all(64)?[..]
        {
            let name = elements.all(4096)?.into_iter().map(|byte| char::from(byte as u8)).collect();
            found.push(Variable { name, shape: (rows as u64, columns as u64), flags, elements });
        }
    }
    Ok(found)
}

impl Variable<'_> {
    pub fn read(mut self) -> io::Result<Matrix> {
        let (elements, (rows, columns)) = (&mut self.elements, self.shape);
        let mut matrix = Matrix::claimed(rows, columns).map_err(invalid)?;
        if self.flags & 0xff != SPARSE_CLASS {
            let (number, count) = elements.numbers()?;
            graphkin_linalg::check_size("the number of values", count as usize, (rows * columns) as usize)
                .map_err(invalid)?;
            return Matrix::read_dense(number, &mut elements.reader, self.shape, true);
        }
        let (indices, starts) = (elements.all(u64::MAX)?, elements.all(columns + 1)?);
        // MATLAB tags a logical array's bytes as doubles, and they are all ones anyway.
        let values =
            if self.flags & LOGICAL_FLAG == 0 { elements.all(u64::MAX)? } else { vec![1.0; indices.len()] };
        matrix.fill_compressed(&starts, &indices, &values, true).map(|()| matrix)
    }
}
