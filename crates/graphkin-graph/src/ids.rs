//! Node ids: opaque text, and the numbering that goes with it.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use graphkin_linalg::check_parameter;
use hashbrown::HashTable;
use petgraph::graph::{IndexType, NodeIndex};
use rayon::prelude::*;

use crate::Result;

/// Anything that can name a node. Ids are compared as text, so `7` is `"7"` and is not `"007"`.
pub trait NodeId {
    /// The id as text.
    fn as_id(&self) -> Cow<'_, str>;
}

impl NodeId for str {
    fn as_id(&self) -> Cow<'_, str> {
        Cow::Borrowed(self)
    }
}

impl NodeId for String {
    fn as_id(&self) -> Cow<'_, str> {
        Cow::Borrowed(self)
    }
}

impl<T: NodeId + ?Sized> NodeId for &T {
    fn as_id(&self) -> Cow<'_, str> {
        (**self).as_id()
    }
}

impl<Ix: IndexType> NodeId for NodeIndex<Ix> {
    fn as_id(&self) -> Cow<'_, str> {
        Cow::Owned(self.index().to_string())
    }
}

macro_rules! printed_ids {
    ($($kind:ty),*) => {$(
        impl NodeId for $kind {
            fn as_id(&self) -> Cow<'_, str> {
                Cow::Owned(self.to_string())
            }
        }
    )*};
}
printed_ids!(char, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

/// Many strings in one allocation.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Names {
    text: String,
    ends: Vec<usize>,
}

impl Names {
    fn push(&mut self, name: &str) {
        self.text.push_str(name);
        self.ends.push(self.text.len());
    }

    #[inline]
    fn get(&self, index: u32) -> &str {
        let index = index as usize;
        &self.text[if index == 0 { 0 } else { self.ends[index - 1] }..self.ends[index]]
    }
}

fn shorter_first(a: &str, b: &str) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| a.cmp(b))
}

/// Distinct ids, numbered from 0: shorter ids first, then by their bytes.
///
/// Whole numbers are therefore in numeric order, and the order of the input changes nothing.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Ids(Names);

impl Ids {
    /// The ids `0` to `count - 1`.
    pub fn numbered(count: usize) -> Self {
        let mut names = Names::default();
        (0..count).for_each(|number| names.push(&number.to_string()));
        Self(names)
    }

    /// All the ids in `parts`, and for each part the number of each of its ids among them.
    ///
    /// # Errors
    ///
    /// If there are more ids than 32 bits can number.
    pub fn union<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Result<(Self, Vec<Vec<u32>>)> {
        let mut interner = Interner::default();
        let mut numbers: Vec<Vec<u32>> =
            parts.into_iter().map(|part| part.iter().map(|id| interner.intern(id)).collect()).collect();
        let (ids, places) = interner.finish()?;
        numbers.iter_mut().flatten().for_each(|number| *number = places[*number as usize]);
        Ok((ids, numbers))
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.ends.is_empty()
    }

    /// The id with a given number. Like slice indexing, it panics past the end.
    #[inline]
    pub fn name(&self, index: u32) -> &str {
        self.0.get(index)
    }

    /// The number of an id, by binary search.
    pub fn index(&self, id: impl NodeId) -> Option<u32> {
        let (id, mut range) = (id.as_id(), 0..self.len() as u32);
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match shorter_first(self.name(middle), &id) {
                Ordering::Less => range.start = middle + 1,
                Ordering::Equal => return Some(middle),
                Ordering::Greater => range.end = middle,
            }
        }
        None
    }

    /// All ids, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|index| self.name(index))
    }
}

/// Numbers ids as they arrive, on the way to [`Ids`].
#[derive(Debug, Clone, Default)]
pub struct Interner {
    names: Names,
    table: HashTable<(Key, u32)>,
    hasher: RandomState,
}

/// An id of up to seven bytes with its length, or the hash of a longer one. Most ids are short, and
/// are then found without reading their text.
type Key = [u8; 8];

impl Interner {
    /// The number of `id`, in order of first arrival.
    #[inline]
    pub fn intern(&mut self, id: &str) -> u32 {
        let Self { names, table, hasher } = self;
        let short = id.len() < size_of::<Key>();
        let key = match short {
            true => id.bytes().fold(id.len() as u64, |key, byte| key << 8 | u64::from(byte)),
            false => hasher.hash_one(id) | 1 << 63,
        }
        .to_le_bytes();
        let same = |entry: &(Key, u32)| entry.0 == key && (short || names.get(entry.1) == id);
        let entry = table.entry(hasher.hash_one(key), same, |entry| hasher.hash_one(entry.0));
        let add = || {
            names.push(id);
            (key, names.ends.len() as u32 - 1)
        };
        entry.or_insert_with(add).get().1
    }

    /// The id that arrived as number `index`. Like slice indexing, it panics past the end.
    pub fn name(&self, index: u32) -> &str {
        self.names.get(index)
    }

    /// The ids in their final order, and the final number of each arrival number.
    ///
    /// # Errors
    ///
    /// If there are more ids than 32 bits can number.
    pub fn finish(self) -> Result<(Ids, Vec<u32>)> {
        let count = self.names.ends.len();
        check_parameter("the number of ids", count, ..u32::MAX as usize)?;
        let mut order: Vec<u32> = (0..count as u32).collect();
        order.par_sort_unstable_by(|&a, &b| shorter_first(self.name(a), self.name(b)));
        let mut sorted = Names::default();
        order.iter().for_each(|&index| sorted.push(self.name(index)));
        Ok((Ids(sorted), graphkin_linalg::inverse_permutation(&order)))
    }
}
