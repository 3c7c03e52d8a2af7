//! Stage 3, verify: test the rounded end for overlap, and fall back when no repair holds.

use core::fmt::Debug;

use glam::DVec3;

use super::{ContactSet, MoveContext, NearContact};

/// How often the last segment is halved in search of a verified point.
const HALVINGS: usize = 4;

/// The queries of a fall-back, beside one for each corner.
pub(crate) const FALL_BACK_QUERIES: usize = HALVINGS + 1;

/// The test that the end of a move must pass.
#[derive(Clone, Copy)]
pub(crate) struct Verifier<'a, Id> {
    pub context: &'a MoveContext<'a, Id>,
    pub allowed_depth: f64,
    /// How far beyond the capsule to look, for a caller that goes on from the end.
    pub margin: f64,
}

impl<Id: Copy + Eq + Debug> Verifier<'_, Id> {
    /// Measures the capsule `at` into `nearby`, and gives the deepest overlap if it is too deep.
    #[inline]
    pub fn verify(&self, at: DVec3, nearby: &mut ContactSet<Id>) -> Result<(), NearContact<Id>> {
        debug_assert!(
            at == self.context.round(at),
            "the very position that is returned is verified"
        );
        nearby.measure(self.context, at, self.margin);
        match nearby.contacts.first() {
            Some(deepest) if deepest.depth() > self.allowed_depth => Err(*deepest),
            _ => Ok(()),
        }
    }

    /// The farthest verified point of a swept path, whose `corners` follow the verified `start`,
    /// and how many corners lie before it.
    pub fn farthest(&self, start: &ContactSet<Id>, corners: &[DVec3]) -> (ContactSet<Id>, usize) {
        let verified = |at: DVec3| {
            let mut nearby = ContactSet::unmeasured(at);
            let outcome = self.verify(self.context.round(at), &mut nearby);
            outcome.is_ok().then_some(nearby)
        };
        let (mut best, passed) = (corners.iter().enumerate().rev())
            .find_map(|(index, &corner)| Some((verified(corner)?, index + 1)))
            .unwrap_or((*start, 0));
        if let Some(mut too_far) = corners.get(passed).copied() {
            for _ in 0..HALVINGS {
                let middle = best.at.midpoint(too_far);
                match verified(middle) {
                    Some(nearby) => best = nearby,
                    None => too_far = middle,
                }
            }
        }
        (best, passed)
    }
}
