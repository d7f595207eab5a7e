//! Tells matrices from text by a file's first bytes, and finds the right one in a MAT-file.

use std::io::{self, Read};
use std::path::Path;

use crate::formats::binary::invalid;
use crate::formats::matlab::{self, Variable};
use crate::formats::{Matrix, matrix_market, numpy};
use crate::table::Lines;
use crate::{Error, Result, source};

pub(crate) enum Opened {
    Matrix(Found),
    Text(Lines),
}

pub(crate) struct Found {
    pub matrix: Matrix,
    pub format: &'static str,
    /// The number that stands for node 0 where the values are ids: MATLAB counts from 1.
    pub first_id: f64,
    pub notes: Vec<String>,
}

/// What a matrix is wanted for, which decides among a MAT-file's variables.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Graph,
    Features,
    Pairs,
    Labels,
    /// The first graph, or else the first matrix.
    Any,
}

impl Wanted {
    fn suits(self, variable: &Variable<'_>) -> bool {
        let ((rows, columns), name) = (variable.shape, variable.name.to_lowercase());
        match self {
            Self::Graph | Self::Any => rows == columns && rows > 1,
            Self::Features => ["fea", "attr"].iter().any(|part| name.contains(part)) || name == "x",
            Self::Pairs => columns == 2,
            Self::Labels => {
                ["label", "group", "gnd", "class"].iter().any(|part| name.contains(part)) || name == "y"
            }
        }
    }
}

pub(crate) fn open_any(path: &Path, wanted: Wanted) -> Result<Opened> {
    let (file, variable) = source::split_variable(path);
    let (mut reader, mut start) = (source::open(file)?, Vec::new());
    reader.by_ref().take(10).read_to_end(&mut start).map_err(|error| Error::system(path, error))?;
    let mut reader = io::Cursor::new(start.clone()).chain(reader);
    let plain = |format, matrix| Found { matrix, format, first_id: 0.0, notes: Vec::new() };
    let found = match &start[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => {
            numpy::read_npy(reader).map(|matrix| plain("npy", matrix))
        }
        [b'P', b'K', 3, 4, ..] => {
            whole(&mut reader).and_then(|bytes| numpy::read_npz(&bytes)).map(|matrix| plain("npz", matrix))
        }
        b"MATLAB 5.0" | b"MATLAB 7.3" => {
            whole(&mut reader).and_then(|bytes| choose(&bytes, variable, wanted))
        }
        _ if variable.is_some() => Err(invalid("only a MAT-file has variables to choose from")),
        _ => match Lines::of(path, Box::new(reader))? {
            lines if matrix_market::is_matrix_market(lines.ahead()) => {
                Ok(plain("mtx", matrix_market::read(lines)?))
            }
            lines => return Ok(Opened::Text(lines)),
        },
    };
    found.map(Opened::Matrix).map_err(|error| Error::system(path, error))
}

fn whole(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map(|_| bytes)
}

fn choose(file: &[u8], name: Option<&str>, wanted: Wanted) -> io::Result<Found> {
    let mut variables = matlab::variables(file)?;
    let listed: Vec<_> = variables
        .iter()
        .take(30)
        .map(|found| format!("{} ({} x {})", found.name.escape_debug(), found.shape.0, found.shape.1))
        .collect();
    let suits = |&place: &usize| {
        name.map_or_else(
            || variables.len() == 1 || wanted.suits(&variables[place]),
            |name| variables[place].name == name,
        )
    };
    let variable = match (0..variables.len()).filter(suits).collect::<Vec<_>>()[..] {
        [place] => variables.swap_remove(place),
        [place, ..] if wanted == Wanted::Any => variables.swap_remove(place),
        [] if wanted == Wanted::Any && name.is_none() && !variables.is_empty() => variables.swap_remove(0),
        _ if variables.is_empty() => return Err(invalid("there is no real matrix in it")),
        _ => {
            return Err(invalid(format!(
                "choose one of its matrices as FILE.mat:NAME; they are {}",
                listed.join(", ")
            )));
        }
    };
    let notes = vec![format!("read {} of the matrices {}", variable.name.escape_debug(), listed.join(", "))];
    Ok(Found { matrix: variable.read()?, format: "mat", first_id: 1.0, notes })
}
