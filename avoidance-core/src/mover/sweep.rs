//! A move that stops at the first hit.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::{Mover, Request};
use crate::contract::{Hit, PhysicsQuery};
use crate::error::Error;
use crate::stages::{
    ContactSet, MoveContext, NearContact, PathSegment, Status, TruePlanes, block, depenetrate,
    sweep,
};

/// Where a sweep ended, and on what.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Swept<Id> {
    /// Where the capsule stopped. Unless it is stuck, it is clear there, and the next sweep or move
    /// may start from it.
    pub position: Vec3,
    /// What stopped it, and after what distance. `None` if it went all the way.
    pub hit: Option<Hit<Id>>,
    /// Whether it started clear, was freed first, or is stuck. A stuck one hits at distance 0.
    pub status: Status<Id>,
}

impl Mover {
    /// Goes straight from `position` by `displacement`, and stops at the first hit.
    ///
    /// Unlike an engine's cast, it is safe from a start that touches something: it goes along or
    /// away from that surface freely, and into it not at all. A start inside something is freed first.
    /// With [`CapsuleShape::sphere`](crate::CapsuleShape::sphere) it serves cameras and grenades.
    ///
    /// # Errors
    ///
    /// As [`move_with`](Self::move_with).
    #[doc(
        alias = "shape_cast",
        alias = "sphere_cast",
        alias = "move_and_collide"
    )]
    pub fn sweep<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        position: Vec3,
        displacement: Vec3,
    ) -> Result<Swept<W::ColliderId>, Error> {
        Request::by(position, displacement).validate(self.config())?;
        let context = MoveContext::new(&world, self.shape().at(position), self.config());
        Ok(free_and_sweep(&context, displacement.as_dvec3()).0)
    }
}

/// A sweep from the start of `context`, and the contacts at its end.
pub(crate) fn free_and_sweep<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    motion: DVec3,
) -> (Swept<Id>, ContactSet<Id>) {
    let mut start = context.contacts_at(context.start());
    let status = depenetrate(context, &TruePlanes, &mut start, None, &mut ());
    let (end, stopped_by) = match status.is_stuck() {
        true => (start, start.contacts.first().copied()),
        false => first_hit(context, &start, motion),
    };
    let distance = end.at.distance(start.at) as f32;
    let swept = Swept {
        position: end.at.as_vec3(),
        hit: stopped_by.map(|near| Hit::new(near.collider, distance, near.point, near.normal)),
        status,
    };
    (swept, end)
}

fn first_hit<Id: Copy + Eq + Debug>(
    context: &MoveContext<Id>,
    start: &ContactSet<Id>,
    motion: DVec3,
) -> (ContactSet<Id>, Option<NearContact<Id>>) {
    /// How often a way whose end cannot be verified is halved.
    const HALVINGS: usize = 4;
    if start.at + motion == start.at {
        return (*start, None);
    }
    if let Some(swept) = sweep(context, start, motion) {
        return (swept.end, swept.stopped_by);
    }
    // It is wedged to within rounding, as far down a narrow funnel. So it stops short of that place.
    let segment = PathSegment::between(start.at, start.at + motion);
    let hit = block(context, start, &segment);
    let reached = hit.map_or(segment.length, |hit| hit.distance);
    let cause = (hit.map(|hit| hit.near))
        .or_else(|| (context.contacts_at(segment.at(reached)).contacts.first()).copied());
    let shorter = core::iter::successors(Some(reached / 2.0), |length| Some(length / 2.0))
        .take(HALVINGS)
        .find_map(|length| sweep(context, start, segment.direction * length));
    (shorter.map_or(*start, |swept| swept.end), cause)
}
