//! The model file: `graphkin-model`, a version, a length and a CRC-32, then the model in postcard's format.
//!
//! Any change to a type that is serialised here needs a new version, and a reader for the old one.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, Result};

const MAGIC: &[u8] = b"graphkin-model\n\0";
const VERSION: u32 = 1;

pub(super) fn seal(model: &impl Serialize) -> Vec<u8> {
    let body = postcard::to_stdvec(model).expect("every sequence in a model has a known length");
    [
        MAGIC,
        &VERSION.to_le_bytes(),
        &(body.len() as u64).to_le_bytes(),
        &crc32fast::hash(&body).to_le_bytes(),
        &body,
    ]
    .concat()
}

pub(super) fn unseal<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let cut_short = || Error::Model("the model is cut short".into());
    if !bytes.starts_with(&MAGIC[..MAGIC.len().min(bytes.len())]) {
        return Err(Error::Model("this is not a graphkin model".into()));
    }
    let (version, rest) =
        bytes.get(MAGIC.len()..).and_then(<[u8]>::split_first_chunk).ok_or_else(cut_short)?;
    let version = u32::from_le_bytes(*version);
    if version > VERSION {
        return Err(Error::Model(format!(
            "the model has format version {version}, and needs a newer graphkin than this one"
        )));
    }
    let (length, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
    let (check, body) = rest
        .split_first_chunk()
        .filter(|parts| parts.1.len() as u64 >= u64::from_le_bytes(*length))
        .ok_or_else(cut_short)?;
    let intact = version == VERSION && crc32fast::hash(body) == u32::from_le_bytes(*check);
    intact
        .then(|| postcard::from_bytes(body).ok())
        .flatten()
        .ok_or_else(|| Error::Model("the model is damaged: its checksum or contents are wrong".into()))
}

/// Makes a module for `#[serde(with)]` that stores a type as plain values.
macro_rules! stored_as {
    ($name:ident, $type:ty, $plain:ty, $to:expr, $from:expr) => {
        pub(super) mod $name {
            use super::*;

            pub fn serialize<S: Serializer>(value: &$type, sink: S) -> std::result::Result<S::Ok, S::Error> {
                let to: fn(&$type) -> $plain = $to;
                to(value).serialize(sink)
            }

            pub fn deserialize<'a, D: Deserializer<'a>>(source: D) -> std::result::Result<$type, D::Error> {
                let from: fn($plain) -> Result<$type> = $from;
                from(Deserialize::deserialize(source)?).map_err(D::Error::custom)
            }
        }
    };
}

use graphkin_graph::{Embedding, Ids, Interner};
use graphkin_linalg::{Csr, RowMatrix};

type Dense = (usize, Vec<f32>);

fn flat(matrix: &RowMatrix<f32>) -> Dense {
    (matrix.columns(), matrix.values().to_vec())
}

fn shaped((columns, values): Dense) -> RowMatrix<f32> {
    RowMatrix::from_values(&values, columns)
}

fn names(ids: &Ids) -> Vec<String> {
    ids.iter().map(Into::into).collect()
}

stored_as!(matrix, RowMatrix<f32>, Dense, flat, |dense| Ok(shaped(dense)));
stored_as!(matrices, Vec<RowMatrix<f32>>, Vec<Dense>, |all| all.iter().map(flat).collect(), |all| Ok(all
    .into_iter()
    .map(shaped)
    .collect()));
stored_as!(embedding, Embedding, (Vec<String>, Dense), |all| (names(all.ids()), flat(all.rows())), |(
    ids,
    dense,
)| Ok(
    Embedding::new(ids, shaped(dense))?
));
stored_as!(
    sparse,
    Csr<f32>,
    (usize, Vec<(u32, u32, f32)>),
    |square| (square.rows(), square.triplets().collect()),
    |(side, entries)| Ok(Csr::from_triplets(side, side, entries)?)
);
stored_as!(ids, Ids, Vec<String>, names, |names| {
    let mut interner = Interner::default();
    names.iter().for_each(|name| _ = interner.intern(name));
    Ok(interner.finish()?.0)
});
