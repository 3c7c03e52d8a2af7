//! What is kept in a character's [`Patch`](avoidance_core::Patch) from tick to tick.
//!
//! Nothing here is told of edits. Each tick still asks the broad phase, and knows a shape again by its address.
//! A weak pointer keeps that address from being reused, and makes an edit in place copy the shape to a new one.

mod mesh;
mod search;
mod snapshot;

use std::sync::{Arc, Weak};

use avoidance_core::glam::Vec3;

use self::mesh::KeptMesh;
pub(super) use self::search::NearMesh;
pub(super) use self::snapshot::Snapshot;
use super::parry3d::shape::{Shape, ShapeType, SharedShape};
use super::region::Region;
use crate::convex::Frame;

/// The most meshes that serve one move. Any others near it are searched afresh.
pub(super) const MAX_NEAR: usize = 8;

/// A few that it has left are kept too, for a walk to and fro between tiles.
const MAX_KEPT: usize = MAX_NEAR + 4;

/// The triangles round one character.
#[derive(Default)]
pub(super) struct KeptMeshes(Vec<KeptMesh>);

impl KeptMeshes {
    /// Makes the mesh at `place` hold all of `shape` that lies in `region`, unless that is too dense. It says whether
    /// `shape` is of a kind to keep. The meshes before `place` stay as they are. `travel` is the way of one tick.
    #[inline]
    pub fn keep<'a>(
        &mut self,
        place: usize,
        (shape, frame): (&dyn Shape, &Frame),
        share: impl FnOnce() -> Option<&'a SharedShape>,
        (region, travel): (&Region, Vec3),
    ) -> bool {
        let is_mesh = matches!(
            shape.shape_type(),
            ShapeType::TriMesh | ShapeType::HeightField
        );
        if !is_mesh {
            return false;
        }
        let local = region.in_frame(frame);
        let holds = |it: &KeptMesh| it.shape.is(shape) && it.covers(&local);
        let index = match self.0[place..].iter().position(holds) {
            Some(found) => place + found,
            None => {
                let Some(held) = share().and_then(|it| HeldShape::new(it, shape)) else {
                    return false;
                };
                let index = self.make_room(place, held, (shape, frame), local.radius);
                self.0[index].gather(shape, frame, &local, travel);
                index
            }
        };
        if index != place {
            self.0.swap(index, place);
        }
        self.0[place].count_tick();
        true
    }

    /// The index, from `place` on, of a mesh whose buffers `shape` may take over: its own, if it has any.
    #[inline(never)]
    fn make_room(
        &mut self,
        place: usize,
        held: HeldShape,
        (shape, frame): (&dyn Shape, &Frame),
        radius: f64,
    ) -> usize {
        let is_free =
            |it: &KeptMesh| it.shape.is_gone() || it.shape.is(shape) && it.was_for(frame, radius);
        let free = self.0[place..].iter().position(is_free);
        let last = (self.0.len() == MAX_KEPT).then_some(MAX_KEPT - 1);
        let Some(index) = free.map(|found| place + found).or(last) else {
            self.0.push(KeptMesh::new(held));
            return self.0.len() - 1;
        };
        self.0[index].shape = held;
        index
    }

    /// The meshes in the order of their places.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut KeptMesh> {
        self.0.iter_mut()
    }
}

/// The identity of a shape that cannot change while this exists.
struct HeldShape(Weak<dyn Shape>);

impl HeldShape {
    /// `None` unless `shared` is `shape`.
    fn new(shared: &SharedShape, shape: &dyn Shape) -> Option<Self> {
        Some(Self(Arc::downgrade(&shared.0))).filter(|it| it.is(shape))
    }

    #[inline]
    fn is(&self, shape: &dyn Shape) -> bool {
        std::ptr::addr_eq(self.0.as_ptr(), shape)
    }

    fn is_gone(&self) -> bool {
        self.0.strong_count() == 0
    }
}
