use core::fmt::Debug;
use core::marker::PhantomData;

use glam::Vec3;

use super::{Hit, Overlap, PhysicsQuery};
use crate::geometry::Capsule;

/// A world with nothing in it.
pub(crate) struct Empty<Id>(PhantomData<Id>);

impl<Id> Empty<Id> {
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<Id: Copy + Eq + Debug> PhysicsQuery for Empty<Id> {
    type ColliderId = Id;

    fn capsule_cast(
        &self,
        _: &Capsule,
        _: Vec3,
        _: f32,
        _: &dyn Fn(Id) -> bool,
    ) -> Option<Hit<Id>> {
        None
    }

    fn overlap_capsule(&self, _: &Capsule, _: &mut dyn FnMut(Overlap<Id>)) {}
}
