//! A record of what an [`Observer`] is shown, for a move that may still be made again.

use alloc::vec::Vec;

use glam::Vec3;

use super::Observer;

#[derive(Clone, Copy, Debug)]
enum Mark<Id> {
    Blocked(Vec3, Vec3),
    Slipped(Vec3, Vec3),
    FailSafe(Id, f32),
    Passed(Vec3),
}

#[derive(Clone, Debug)]
pub(crate) struct Trace<Id> {
    marks: Vec<Mark<Id>>,
    /// One that is off records nothing, and so never allocates.
    pub is_on: bool,
}

impl<Id> Trace<Id> {
    pub const fn off() -> Self {
        Self {
            marks: Vec::new(),
            is_on: false,
        }
    }

    pub const fn on() -> Self {
        Self {
            marks: Vec::new(),
            is_on: true,
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.marks.clear();
    }

    #[inline]
    fn push(&mut self, mark: Mark<Id>) {
        if self.is_on {
            self.marks.push(mark);
        }
    }
}

impl<Id: Copy> Trace<Id> {
    pub fn replay(&self, observer: &mut (impl Observer<Id> + ?Sized)) {
        for &mark in &self.marks {
            match mark {
                Mark::Blocked(start, stop) => observer.blocked(start, stop),
                Mark::Slipped(start, end) => observer.slipped(start, end),
                Mark::FailSafe(collider, depth) => observer.fail_safe(collider, depth),
                Mark::Passed(corner) => observer.passed(corner),
            }
        }
    }
}

impl<Id> Observer<Id> for Trace<Id> {
    fn blocked(&mut self, start: Vec3, stop: Vec3) {
        self.push(Mark::Blocked(start, stop));
    }

    fn slipped(&mut self, start: Vec3, end: Vec3) {
        self.push(Mark::Slipped(start, end));
    }

    fn fail_safe(&mut self, collider: Id, depth: f32) {
        self.push(Mark::FailSafe(collider, depth));
    }

    #[inline]
    fn passed(&mut self, corner: Vec3) {
        self.push(Mark::Passed(corner));
    }
}
