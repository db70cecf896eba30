//! A reusable buffer of actions.

use crate::Action;
use std::ops::Deref;

/// Slides are written this many at a time, whether or not all of them count.
const LANES: usize = 8;

/// A list of actions that keeps its memory from one use to the next.
#[derive(Default)]
pub struct MoveList {
    buffer: Vec<Action>,
    len: usize,
}

impl MoveList {
    /// An empty list.
    pub fn new() -> MoveList {
        MoveList::default()
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Makes room for `most` moves of pieces and a pass.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, most: usize) {
        if self.buffer.len() <= most + LANES {
            self.buffer.resize(most + LANES + 1, Action::PASS);
        }
    }

    /// Replaces the list with what `write` pushes, which is `most` moves and a pass at the most.
    #[inline(always)]
    pub(crate) fn fill(&mut self, most: usize, write: impl FnOnce(&mut Writer)) {
        self.reserve(most);
        let mut writer = Writer { buffer: &mut self.buffer, len: 0 };
        write(&mut writer);
        self.len = writer.len;
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(Action) -> bool) {
        let mut writer = Writer { buffer: &mut self.buffer, len: self.len };
        writer.retain_since(0, keep);
        self.len = writer.len;
    }
}

impl Deref for MoveList {
    type Target = [Action];

    #[inline]
    fn deref(&self) -> &[Action] {
        &self.buffer[..self.len]
    }
}

impl Clone for MoveList {
    fn clone(&self) -> MoveList {
        MoveList { buffer: self.to_vec(), len: self.len }
    }
}

impl std::fmt::Debug for MoveList {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self[..].fmt(f)
    }
}

/// Appends to a list without branching on what is appended.
pub(crate) struct Writer<'a> {
    pub buffer: &'a mut [Action],
    pub len: usize,
}

impl Writer<'_> {
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, action: Action) {
        self.buffer[self.len] = action;
        self.len += usize::from(wanted);
    }

    /// Appends `count` actions with consecutive numbers.
    #[inline(always)]
    pub fn push_run(&mut self, first: u32, count: u32) {
        let mut done = 0;
        loop {
            let at = self.len + done as usize;
            let lanes: [u32; LANES] = std::array::from_fn(|lane| first + done + lane as u32);
            self.buffer[at..at + LANES].copy_from_slice(bytemuck::cast_slice(&lanes));
            done += LANES as u32;
            if done >= count {
                break;
            }
            std::hint::cold_path();
        }
        self.len += count as usize;
    }

    /// Drops the unwanted among the actions from index `start` on.
    #[inline(always)]
    pub fn retain_since(&mut self, start: usize, mut keep: impl FnMut(Action) -> bool) {
        for index in start..std::mem::replace(&mut self.len, start) {
            let action = self.buffer[index];
            self.push_if(keep(action), action);
        }
    }
}
