//! The algorithm that this library grew from, rendered literally, defects and all.
//!
//! It is a baseline to measure against. A game that wants its feel uses `Config::classic()`.

use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, CapsuleShape, Hit, PhysicsQuery};

/// The casts are this much thinner than the capsule, and a blocked move steps this far back.
const PADDING: f32 = 0.01;
/// The fail-safe's overlap test is this much thinner than the capsule.
const OVERLAP_TOLERANCE: f32 = 0.001;
/// No slip is shorter.
const MIN_SLIP: f32 = 0.01;
/// The overlap test fills an array of this many colliders, and never sees the rest.
const OVERLAP_BUFFER: usize = 5;
/// Unity normalises a shorter vector to zero.
const SHORTEST_DIRECTION: f32 = 1e-5;

/// The original mover, on any world. Its casts ignore every collider that they start in, as Unity's
/// do, whichever way the world itself treats those.
///
/// It filters colliders by itself, and not always: give it a world that leaves nothing out, and name
/// the layers with [`with_mask`](Self::with_mask) and its own colliders with
/// [`with_own`](Self::with_own).
#[derive(Clone, Copy)]
pub struct Original<'a, Id> {
    shape: CapsuleShape,
    in_mask: &'a dyn Fn(Id) -> bool,
    is_own: &'a dyn Fn(Id) -> bool,
}

/// What a move of the [`Original`] did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OriginalMove<Id> {
    /// Where it ended.
    pub position: Vec3,
    /// Where the first stage stopped it, which is the end of the yellow line.
    pub stop: Option<Vec3>,
    /// The collider that the fail-safe warned of.
    pub fail_safe: Option<Id>,
}

impl<'a, Id: Copy + Eq> Original<'a, Id> {
    /// A mover in metres, with every layer in its mask and no collider of its own.
    pub fn new(shape: CapsuleShape) -> Self {
        Self {
            shape,
            in_mask: &|_| true,
            is_own: &|_| false,
        }
    }

    /// Says which colliders are on the layers that should block it.
    #[must_use]
    pub fn with_mask(self, in_mask: &'a dyn Fn(Id) -> bool) -> Self {
        Self { in_mask, ..self }
    }

    /// Says which colliders belong to the character itself.
    #[must_use]
    pub fn with_own(self, is_own: &'a dyn Fn(Id) -> bool) -> Self {
        Self { is_own, ..self }
    }

    /// Moves a character whose body is where its mover is.
    pub fn move_by<W>(&self, world: &W, start: Vec3, displacement: Vec3) -> OriginalMove<Id>
    where
        W: PhysicsQuery<ColliderId = Id> + ?Sized,
    {
        self.move_with_body(world, start, displacement, start)
    }

    /// Moves a character whose `body` may trail its mover. The fail-safe ends halfway between them.
    pub fn move_with_body<W>(
        &self,
        world: &W,
        start: Vec3,
        displacement: Vec3,
        body: Vec3,
    ) -> OriginalMove<Id>
    where
        W: PhysicsQuery<ColliderId = Id> + ?Sized,
    {
        let mut moved = OriginalMove {
            position: start,
            stop: None,
            fail_safe: None,
        };
        let Some(direction) = unity_direction(displacement) else {
            return moved;
        };
        let distance = displacement.length();
        let thin = self.thinner(start, PADDING);
        if let Some(hit) = unity_cast(world, &thin, direction, distance, self.in_mask) {
            let stop = start + direction * (hit.distance - PADDING);
            moved.stop = Some(stop);
            moved.position = stop + self.slip(world, stop, direction, distance, hit.normal);
        } else {
            let target = start + displacement;
            moved.fail_safe = self.first_foreign_overlap(world, target);
            moved.position = match moved.fail_safe {
                Some(_) => body.midpoint(start),
                None => target,
            };
        }
        moved
    }

    /// The whole slip along the wall, or none of it.
    fn slip<W>(&self, world: &W, stop: Vec3, direction: Vec3, distance: f32, normal: Vec3) -> Vec3
    where
        W: PhysicsQuery<ColliderId = Id> + ?Sized,
    {
        let faces_wall = direction.dot(normal) < 0.0;
        let along = unity_direction(direction.reject_from_normalized(normal));
        let Some(along) = along.filter(|_| faces_wall) else {
            return Vec3::ZERO;
        };
        let length = MIN_SLIP.max(distance / 2.0);
        let thin = self.thinner(stop, PADDING);
        // The original forgot its mask here.
        match unity_cast(world, &thin, along, length, &|_| true) {
            Some(_) => Vec3::ZERO,
            None => along * length,
        }
    }

    /// The first collider in the overlap buffer that is not the character's own.
    fn first_foreign_overlap<W>(&self, world: &W, target: Vec3) -> Option<Id>
    where
        W: PhysicsQuery<ColliderId = Id> + ?Sized,
    {
        let mut buffer = [None; OVERLAP_BUFFER];
        world.overlap_capsule(&self.thinner(target, OVERLAP_TOLERANCE), &mut |overlap| {
            let collider = Some(overlap.collider);
            if (self.in_mask)(overlap.collider)
                && !buffer.contains(&collider)
                && let Some(free) = buffer.iter_mut().find(|slot| slot.is_none())
            {
                *free = collider;
            }
        });
        buffer.into_iter().flatten().find(|&id| !(self.is_own)(id))
    }

    fn thinner(&self, position: Vec3, by: f32) -> Capsule {
        let capsule = self.shape.at(position);
        capsule.with_radius(capsule.radius() - by)
    }
}

fn unity_direction(vector: Vec3) -> Option<Vec3> {
    let length = vector.length();
    (length > SHORTEST_DIRECTION && length.is_finite()).then(|| vector / length)
}

/// The nearest hit among the colliders that `capsule` does not touch at the start.
fn unity_cast<W: PhysicsQuery + ?Sized>(
    world: &W,
    capsule: &Capsule,
    direction: Vec3,
    distance: f32,
    accept: &dyn Fn(W::ColliderId) -> bool,
) -> Option<Hit<W::ColliderId>> {
    let mut touched = Vec::new();
    loop {
        let is_wanted = |id| accept(id) && !touched.contains(&id);
        let hit = world.capsule_cast(capsule, direction, distance, &is_wanted)?;
        // A world that ignores the predicate would keep this loop going.
        if hit.distance > 0.0 || touched.contains(&hit.collider) {
            return Some(hit);
        }
        touched.push(hit.collider);
    }
}

#[cfg(all(test, feature = "parry"))]
mod tests;
