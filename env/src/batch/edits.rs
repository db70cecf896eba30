//! Changes to a row of planes or masks, which are planned first and made a little later.
//!
//! The rows are too large for any cache. Made at once, each write would hold up all those after it.

use crate::prefetch::prefetch_item;

/// The places to clear, and then those to set.
pub(super) struct Edits {
    cleared: Places,
    set: Places,
}

struct Places {
    places: Box<[u32]>,
    len: usize,
}

impl Places {
    fn new(most: usize) -> Places {
        Places {
            places: vec![0; most + 1].into(),
            len: 0,
        }
    }

    #[inline(always)]
    fn add(&mut self, row: &[u8], place: Option<usize>) {
        if self.len == self.places.len() {
            self.grow();
        }
        // No branch on `place`, which a CPU could not predict.
        let index = place.unwrap_or(0);
        prefetch_item(row, index);
        self.places[self.len] = index as u32;
        self.len += usize::from(place.is_some());
    }

    #[cold]
    fn grow(&mut self) {
        self.places = self.places.repeat(2).into();
    }

    #[inline(always)]
    fn write(&mut self, row: &mut [u8], value: u8) {
        for &place in &self.places[..std::mem::take(&mut self.len)] {
            row[place as usize] = value;
        }
    }
}

impl Edits {
    /// It allocates nothing for up to `most` of either kind.
    pub fn new(most: usize) -> Edits {
        Edits {
            cleared: Places::new(most),
            set: Places::new(most),
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, row: &[u8], place: Option<usize>) {
        self.cleared.add(row, place);
    }

    #[inline(always)]
    pub fn set(&mut self, row: &[u8], place: Option<usize>) {
        self.set.add(row, place);
    }

    #[inline(always)]
    pub fn apply(&mut self, row: &mut [u8]) {
        self.cleared.write(row, 0);
        self.set.write(row, 1);
    }
}
