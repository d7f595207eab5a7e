//! Numbers ids as they arrive.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use graphkin_linalg::{Buffer, check_parameter, inverse_permutation, prefetch};
use rayon::prelude::*;

use crate::ids::{Names, shorter_first};
use crate::{Ids, Result};

/// An id of up to 23 bytes with its length, or the hash of a longer one. Most ids are short, and are
/// then found with one read of memory.
type Key = [u64; 3];
/// A key, and its number plus 1. Zero marks an empty slot.
type Slot = [u64; 4];

const KEY_BYTES: usize = size_of::<Key>();

/// Numbers ids as they arrive, on the way to [`Ids`].
#[derive(Debug, Clone)]
pub struct Interner {
    names: Names,
    /// Open addressing, so that a slot can be fetched before it is needed.
    slots: Buffer<Slot>,
    hasher: RandomState,
}

impl Default for Interner {
    fn default() -> Self {
        Self { names: Names::default(), slots: Buffer::zeros(16), hasher: RandomState::default() }
    }
}

impl Interner {
    /// The number of `id`, in order of first arrival.
    #[inline]
    pub fn intern(&mut self, id: &str) -> u32 {
        let key = self.key(id);
        self.find_or_add(id, key, self.hasher.hash_one(key))
    }

    /// Interns each of `ids` in turn. In a large table, their waits for memory overlap.
    pub(crate) fn intern_all(&mut self, ids: &Names, numbers: &mut Vec<u32>) {
        let keyed = |place: u32| (self.key(ids.get(place)), place);
        let keys: Vec<_> = (0..ids.len() as u32)
            .map(keyed)
            .map(|(key, place)| (key, self.hasher.hash_one(key), place))
            .collect();
        let slots = &*self.slots;
        prefetch(keys.iter().map(|&(_, hash, _)| slots[hash as usize & (slots.len() - 1)][3] as u32));
        numbers
            .extend(keys.into_iter().map(|(key, hash, place)| self.find_or_add(ids.get(place), key, hash)));
    }

    #[inline]
    fn key(&self, id: &str) -> Key {
        if id.len() >= KEY_BYTES {
            return [self.hasher.hash_one(id), u64::MAX, u64::MAX];
        }
        let mut bytes = [0; KEY_BYTES];
        bytes[..id.len()].copy_from_slice(id.as_bytes());
        bytes[KEY_BYTES - 1] = id.len() as u8;
        [0, 1, 2].map(|word| u64::from_le_bytes(bytes.as_chunks().0[word]))
    }

    #[inline]
    fn find_or_add(&mut self, id: &str, key: Key, hash: u64) -> u32 {
        let Self { names, slots, .. } = self;
        let is_same =
            |slot: &Slot| slot[..3] == key && (id.len() < KEY_BYTES || names.get(slot[3] as u32 - 1) == id);
        let place = probe(slots, hash, is_same);
        if slots[place][3] == 0 {
            names.push(id);
            slots[place] = [key[0], key[1], key[2], names.len() as u64];
        }
        let number = slots[place][3] as u32 - 1;
        if 2 * names.len() > slots.len() {
            self.grow();
        }
        number
    }

    #[cold]
    fn grow(&mut self) {
        let mut larger = Buffer::zeros(2 * self.slots.len());
        for &slot in self.slots.iter().filter(|slot| slot[3] > 0) {
            let place = probe(&larger, self.hasher.hash_one([slot[0], slot[1], slot[2]]), |_| false);
            larger[place] = slot;
        }
        self.slots = larger;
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
        let Self { names, .. } = self;
        check_parameter("the number of ids", names.len(), ..u32::MAX as usize)?;
        // The length and the first bytes settle most comparisons without a look at the text.
        let prefix = |id: &str| {
            id.bytes().chain([0; 15]).take(15).fold(id.len().min(255) as u128, |key, byte| {
                key << 8 | u128::from(if id.len() < 255 { byte } else { 0 })
            })
        };
        let mut order: Vec<(u128, u32)> =
            (0..names.len() as u32).map(|index| (prefix(names.get(index)), index)).collect();
        order.par_sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| shorter_first(names.get(a.1), names.get(b.1)))
        });
        let (order, mut sorted): (Vec<u32>, _) =
            (order.into_iter().map(|entry| entry.1).collect(), Names::default());
        order.iter().for_each(|&index| sorted.push(names.get(index)));
        Ok((Ids(sorted), inverse_permutation(&order)))
    }
}

/// The first slot from `hash` on that is empty or `is_same`.
#[inline]
fn probe(slots: &[Slot], hash: u64, is_same: impl Fn(&Slot) -> bool) -> usize {
    let mut place = hash as usize & (slots.len() - 1);
    while slots[place][3] > 0 && !is_same(&slots[place]) {
        place = (place + 1) & (slots.len() - 1);
    }
    place
}
