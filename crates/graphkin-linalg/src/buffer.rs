//! Large arrays: sized up before they are asked for, aligned to cache lines, and on huge pages.

use std::fmt;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;
use sysinfo::System;

use crate::{Error, Result};

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// Refuses work that needs more memory than the machine, or its container, has available.
///
/// # Errors
///
/// [`Error::TooLarge`], with the size.
pub fn ensure_fits(bytes: f64) -> Result<()> {
    // Asking the system takes longer than small jobs do.
    if bytes < f64::from(256 << 20) || !sysinfo::IS_SUPPORTED_SYSTEM {
        return Ok(());
    }
    let mut system = System::new();
    system.refresh_memory();
    let container =
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    // Reserving the whole, untouched, finds a limit on address space too.
    let fits =
        bytes <= system.available_memory().min(container) as f64 && MmapMut::map_anon(bytes as usize).is_ok();
    if fits { Ok(()) } else { Err(Error::TooLarge { bytes }) }
}

/// A fixed-length array that starts on a cache line. It dereferences to a slice.
pub struct Buffer<T> {
    storage: Storage<T>,
    len: usize,
}

enum Storage<T> {
    Heap { padded: Vec<T>, start: usize },
    Mapped(MmapMut),
}

impl<T: Pod> Buffer<T> {
    /// `len` zeros. Like a `Vec`, it aborts when memory runs out: call [`ensure_fits`] first where
    /// `len` grows faster than the input.
    pub fn zeros(len: usize) -> Self {
        let bytes = len.saturating_mul(size_of::<T>());
        if bytes >= HUGE_PAGE
            && let Ok(map) = MmapMut::map_anon(bytes)
        {
            // Only advice: without huge pages the array is merely slower.
            #[cfg(target_os = "linux")]
            map.advise(memmap2::Advice::HugePage).ok();
            return Self { storage: Storage::Mapped(map), len };
        }
        let padding = CACHE_LINE / size_of::<T>().max(1);
        let padded = vec![T::zeroed(); len + padding];
        let start = padded.as_ptr().align_offset(CACHE_LINE).min(padding);
        Self { storage: Storage::Heap { padded, start }, len }
    }

    /// A copy of `values`.
    pub fn copy_of(values: &[T]) -> Self {
        let mut copy = Self::zeros(values.len());
        copy.copy_from_slice(values);
        copy
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.storage {
            Storage::Heap { padded, start } => &padded[*start..][..self.len],
            Storage::Mapped(map) => bytemuck::cast_slice(map),
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.storage {
            Storage::Heap { padded, start } => &mut padded[*start..][..self.len],
            Storage::Mapped(map) => bytemuck::cast_slice_mut(map),
        }
    }
}

impl<T: Pod> AsRef<[T]> for Buffer<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: Pod> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self::copy_of(self)
    }
}

impl<T: Pod + PartialEq> PartialEq for Buffer<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}
