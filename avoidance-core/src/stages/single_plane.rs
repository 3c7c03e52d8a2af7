//! The fast path for the commonest free move: along the one surface that the capsule rests on. It is the first round
//! of [`Slide::run`] without the list of planes, and ends on the same bits.

use core::fmt::Debug;

use glam::DVec3;

use super::block::PathSegment;
use super::solver::{Plane, project};
use super::verify::Verifier;
use super::{ContactSet, MoveContext, Slide};

/// A cast and a verify.
pub(crate) const SINGLE_PLANE_QUERIES: usize = 2;

impl<Id: Copy + Eq + Debug> Slide<Id> {
    /// Makes the move if only one surface is near `start` and nothing else gets in the way. After
    /// `None`, the move is still to be run.
    #[inline]
    pub fn slide_on_single_plane(
        &mut self,
        context: &MoveContext<Id>,
        start: &ContactSet<Id>,
        motion: DVec3,
        margin: f64,
    ) -> Option<()> {
        let [near] = &*start.contacts else {
            return None;
        };
        let (normal, offset) = (near.normal(), 0.0);
        let displacement = project(motion, &[Plane { normal, offset }])?;
        let end = (start.at + displacement).as_vec3().as_dvec3();
        let end_depth = near.depth() - normal.dot(end - start.at);
        let rests =
            context.is_touching(near) && near.depth().max(end_depth) <= context.harmless_depth();
        if !rests
            || start.has_coplanar
            || end == start.at
            || displacement.length_squared() > motion.length_squared()
        {
            return None;
        }
        let verifier = Verifier {
            context,
            allowed_depth: context.allowed_depth(start.depth()),
            margin,
        };
        let segment = PathSegment::between(start.at, end);
        self.travel(&verifier, start, &segment, end).ok()?;
        if displacement != motion {
            self.contacts.add(near.contact());
            self.corners.push(start.at);
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stages::{Config, TruePlanes};
    use crate::test_world::{TestWorld, random_direction};

    #[test]
    fn it_ends_on_the_bits_of_the_general_slide() {
        let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
        for case in 0..4000 {
            let (world, capsule) = TestWorld::resting(random_direction(&mut random), &mut random);
            let context = MoveContext::new(&world, capsule, &Config::default());
            let start = context.contacts_at(context.start());
            let motion = random_direction(&mut random) * random.f64().powi(3) * 3.0;
            let (mut fast, mut general) = (Slide::at(start.at), Slide::at(start.at));
            if fast
                .slide_on_single_plane(&context, &start, motion, 0.0)
                .is_none()
            {
                continue;
            }
            general.run(&context, &TruePlanes, &start, motion, 0.0);
            assert_eq!(fast.end.at, general.end.at, "case {case}");
            assert_eq!(fast.contacts, general.contacts, "case {case}");
            assert_eq!(fast.corners, general.corners, "case {case}");
            taken += 1;
        }
        assert!(taken > 2000, "the fast path ran only {taken} times");
    }
}
