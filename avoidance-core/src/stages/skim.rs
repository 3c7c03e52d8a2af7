//! The commonest free move, along the one surface that the capsule rests on. It is the first round
//! of [`Slide::run`] without the list of planes, and ends on the same bits.

use core::fmt::Debug;

use glam::DVec3;

use super::block::Leg;
use super::solver::{Plane, project};
use super::verify::Verifier;
use super::{Body, Nearby, Slide};

/// A cast and a verify.
pub(crate) const SKIM_QUERIES: usize = 2;

impl<Id: Copy + Eq + Debug> Slide<Id> {
    /// Makes the move if only one surface is near `start` and nothing else gets in the way. After
    /// `None`, the move is still to be run.
    #[inline]
    pub fn skim(
        &mut self,
        body: &Body<Id>,
        start: &Nearby<Id>,
        motion: DVec3,
        margin: f64,
    ) -> Option<()> {
        let [touch] = &*start.touches else {
            return None;
        };
        let (normal, offset) = (touch.normal(), 0.0);
        let displacement = project(motion, &[Plane { normal, offset }])?;
        let end = (start.at + displacement).as_vec3().as_dvec3();
        let end_depth = touch.depth() - normal.dot(end - start.at);
        let rests = body.meets(touch) && touch.depth().max(end_depth) <= body.harmless_depth();
        if !rests || end == start.at || displacement.length_squared() > motion.length_squared() {
            return None;
        }
        let verifier = Verifier {
            body,
            allowed_depth: body.allowed_depth(start.depth()),
            margin,
        };
        let leg = Leg::between(start.at, end);
        self.travel(&verifier, start, &leg, end).ok()?;
        if displacement != motion {
            self.contacts.add(touch.contact());
            self.corners.push(start.at);
        }
        Some(())
    }
}
