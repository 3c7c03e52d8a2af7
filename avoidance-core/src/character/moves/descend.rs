//! Going down until something holds.

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::CharacterContext;
use crate::character::data::Surface;
use crate::character::ground::Support;
use crate::stages::{Contact, ContactSet, NearContact, clip, sweep};
use crate::support::List;
use crate::tolerances::{DEAD_END, MIN_SUPPORT_UP_DOT, SAME_CURVE, SETTLED, VERTICAL, same_normal};

/// Straight down, along a face, along a crease, and some for rough ground.
const ROUNDS: usize = 6;

/// Walls that leave less than this share of a fall pinch the capsule.
const PINCHED: f64 = 0.5;

pub(crate) struct Descent<Id> {
    pub end: ContactSet<Id>,
    pub support: Support<Id>,
    /// Where the path bends, and on what.
    pub stops: List<(DVec3, Contact<Id>), ROUNDS>,
    /// How much of the fall is not used up.
    pub left: f64,
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// Falls up to `distance`, sliding down what is too steep and stopping dead on what holds. It stood on
    /// `last` before.
    pub fn descend(
        &self,
        from: &ContactSet<Id>,
        distance: f64,
        last: Option<&Surface>,
    ) -> Descent<Id> {
        let support = self.support(from, last);
        let mut descent = Descent {
            end: *from,
            support,
            stops: List::new(),
            left: distance,
        };
        for _ in 0..ROUNDS {
            let is_held = match descent.support {
                Support::Firm(..) => true,
                Support::Steep(contact) => self.is_forbidden_floor(&contact),
                Support::Nothing => false,
            };
            if is_held || descent.left <= 0.0 || self.fall_on(&mut descent).is_none() {
                break;
            }
            descent.support = self.support(&descent.end, last);
        }
        descent
    }

    /// Falls up to `distance`, and stops at the first touch.
    pub fn fall_straight(
        &self,
        from: &ContactSet<Id>,
        distance: f64,
        last: Option<&Surface>,
    ) -> Descent<Id> {
        let end = self
            .sweep_onto(from, -self.up * distance.max(self.mover.noise()))
            .map_or(*from, |it| it.0);
        Descent {
            end,
            support: self.support(&end, last),
            stops: List::new(),
            left: 0.0,
        }
    }

    /// Moves `place` straight down onto what is within `depth`, and gives that. With nothing there, it stays.
    pub fn drop_onto(&self, place: &mut ContactSet<Id>, depth: f64) -> Option<NearContact<Id>> {
        let Some((end, hit)) = self.sweep_onto(place, -self.up * depth.max(self.mover.noise()))
        else {
            // A sweep cannot tell where it meets a wall that is all but vertical.
            return self
                .touching(place)
                .find(|it| self.height(it.normal()) > VERTICAL)
                .copied();
        };
        hit.inspect(|_| *place = end)
    }

    /// A sweep whose end lists what stopped it, also where a backend reports one overlap for a whole mesh.
    fn sweep_onto(
        &self,
        from: &ContactSet<Id>,
        motion: DVec3,
    ) -> Option<(ContactSet<Id>, Option<NearContact<Id>>)> {
        let mut swept = sweep(&self.mover, from, motion)?;
        let Some(hit) = swept.stopped_by else {
            return Some((swept.end, None));
        };
        let seen = self
            .touching(&swept.end)
            .find(|it| same_normal(it.normal, hit.normal, SAME_CURVE))
            .copied();
        let hit = seen.unwrap_or(NearContact { depth: 0.0, ..hit });
        if seen.is_none()
            && self.foot(swept.end.at).distance(hit.point.as_dvec3())
                <= self.mover.radius + self.slack()
        {
            swept
                .end
                .contacts
                .insert_sorted(hit, |a, b| a.depth > b.depth);
        }
        Some((swept.end, Some(hit)))
    }

    #[inline(never)]
    fn fall_on(&self, descent: &mut Descent<Id>) -> Option<()> {
        let way = self.way_down(descent)?;
        let (end, hit) = self.sweep_onto(&descent.end, way * descent.left)?;
        descent.left -= end.at.distance(descent.end.at) / way.length();
        descent.end = end;
        match hit {
            Some(near) => _ = descent.stops.push((end.at, near.contact())),
            None => descent.left = 0.0,
        }
        Some(())
    }

    /// What is left of a unit fall along surfaces with these `normals`. Two walls that face each other meet in a
    /// crease whose direction is only noise, and must not hold it up.
    pub fn fall_along(&self, normals: impl Iterator<Item = DVec3> + Clone) -> DVec3 {
        let way = clip(-self.up, normals.clone());
        let is_wall = |it: DVec3| self.height(it) < MIN_SUPPORT_UP_DOT;
        match way.length() < PINCHED && { normals }.all(is_wall) {
            true => -self.up,
            false => way,
        }
    }

    /// What is left of a unit fall along all that the capsule touches.
    fn way_down(&self, descent: &Descent<Id>) -> Option<DVec3> {
        // A gap is closed first, or it could grow by the errors of a normal.
        let is_closed = |it: &&NearContact<Id>| {
            !descent.stops.is_empty() || -it.depth() <= SETTLED * self.mover.tolerance
        };
        let touching = self.touching(&descent.end).filter(is_closed);
        let way = self.fall_along(touching.clone().map(NearContact::normal));
        if way.length() > DEAD_END {
            return Some(way);
        }
        // One contact that bars the whole fall and is not ground is the top of another character's
        // head. Step off it in any direction, or the character would balance there for good.
        (touching.count() <= 1).then(|| self.up.any_orthonormal_vector())
    }
}
