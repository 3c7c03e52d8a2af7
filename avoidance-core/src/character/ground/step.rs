//! The one question that a walk asks of each touch: is this a floor, a step or a wall?

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::{CharacterContext, ContactKind};
use crate::character::data::Surface;
use crate::contract::Overlap;
use crate::stages::{Contact, NearContact};
use crate::tolerances::MIN_SUPPORT_UP_DOT;

/// A ledge with a wall behind it is a tread from this share of the radius on. Without a least depth,
/// the character would run up the courses of a brick wall.
const MIN_TREAD_DEPTH: f64 = 0.2;

/// The ball that looks for the floor before a step has this share of the radius, so it finds rungs too.
const FLOOR_BALL: f64 = 0.5;

/// The ball over a tread is raised for a slope limit of at most 60°. Higher up it would miss low walls.
const MIN_BALL_COS: f64 = 0.5;

/// A round riser, such as a log, is followed this many times on the way to its top.
const TOP_TRIES: usize = 3;

/// Seen from above, a riser goes on in a face that is turned from it by at most 60°.
const SAME_RISER_COS: f64 = 0.5;

/// What a touch is to a character that moves against it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Touch {
    /// It lifts the foot.
    Floor,
    /// The steep side of an edge that has a tread behind it, within the step limit.
    Rim,
    /// A steep face that ends within the step limit, at this height or lower.
    Riser(f64),
    Wall,
}

/// Where a move starts from.
#[derive(Clone, Copy)]
pub(crate) struct Footing<'a> {
    pub feet: DVec3,
    /// `None` in the air.
    pub ground: Option<&'a Surface>,
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// What `near` is, which was measured from `feet` on a move from `footing`.
    #[inline]
    pub fn classify(&self, near: &NearContact<Id>, feet: DVec3, footing: &Footing) -> Touch {
        let (contact, point) = (near.contact(), self.exact_point(feet, near));
        match self.kind(&contact) {
            ContactKind::Walkable if self.height(point) <= self.floor_reach(&contact, footing) => {
                Touch::Floor
            }
            ContactKind::Walkable => self.classify_high_floor(near, feet, footing),
            ContactKind::Steep if self.is_forbidden_floor(&contact) => Touch::Floor,
            ContactKind::Steep if !self.is_out_of_reach(&contact, point, footing) => {
                self.classify_steep(near, feet, footing)
            }
            _ => Touch::Wall,
        }
    }

    /// Whether a walk from `feet` on `ground` would get onto `contact`, which a move through the stages has met.
    pub fn is_step(&self, contact: &Contact<Id>, feet: DVec3, ground: &Surface) -> bool {
        let near = NearContact::new(
            &Overlap::new(contact.collider, 0.0, contact.point, contact.normal),
            0.0,
        );
        let touching = contact.point.as_dvec3() + (near.normal() - self.up) * self.mover.radius;
        self.classify(
            &near,
            touching,
            &Footing {
                feet,
                ground: Some(ground),
            },
        ) != Touch::Wall
    }

    /// Whether `near` is a wall, beyond any need to probe it.
    #[inline]
    pub fn is_sure_wall(&self, near: &NearContact<Id>, footing: &Footing) -> bool {
        let contact = near.contact();
        match self.kind(&contact) {
            ContactKind::Walkable => false,
            ContactKind::Steep => self.is_out_of_reach(&contact, near.point.as_dvec3(), footing),
            ContactKind::Ceiling | ContactKind::Character => true,
        }
    }

    /// Whether the walkable `near` is the edge of a ledge that is no tread. Only under a high slope limit does the
    /// foot touch an edge from so far off that a wall can be that close behind it.
    #[inline]
    pub fn is_narrow_ledge(&self, near: &NearContact<Id>, feet: DVec3) -> bool {
        let reach = 1.0 - MIN_TREAD_DEPTH;
        !near.is_face
            && self.horizontal(near.normal()).length_squared() > reach * reach
            && !self.has_tread(&near.contact(), self.exact_point(feet, near))
    }

    /// The height up to which a walkable touch is a floor without question. In the air, that is where the
    /// foot touches a slope at the limit.
    #[inline]
    fn floor_reach(&self, contact: &Contact<Id>, footing: &Footing) -> f64 {
        match footing.ground {
            Some(ground) => ground.footing(self.up) + self.step_limit_at(contact),
            None => {
                let sag = self.mover.radius * (1.0 - self.cos_max_slope());
                self.height(footing.feet) + sag + self.slack()
            }
        }
    }

    /// Whether `point` is over a step above both the footing and the slope that leads on from there.
    #[inline]
    fn is_out_of_reach(&self, contact: &Contact<Id>, point: DVec3, footing: &Footing) -> bool {
        let rise = match footing.ground {
            Some(ground) => (self.height(point) - ground.footing(self.up))
                .min(self.rise_over_slope(ground, point)),
            None => {
                self.height(point - footing.feet) - self.mover.radius * (1.0 - self.cos_max_slope())
            }
        };
        rise > self.step_limit_at(contact)
    }

    fn rise_over_slope(&self, ground: &Surface, point: DVec3) -> f64 {
        ground.rise_to(point, self.up) + f64::from(ground.above_footing)
    }

    /// A walkable touch that is higher than a step is a floor if a slope leads up to it.
    #[inline(never)]
    fn classify_high_floor(&self, near: &NearContact<Id>, feet: DVec3, footing: &Footing) -> Touch {
        let (contact, point) = (near.contact(), self.exact_point(feet, near));
        let goes_on = footing.ground.is_some_and(|ground| {
            let off_plane = (point - ground.point.as_dvec3()).dot(ground.contact_normal.as_dvec3());
            self.rests_at_walkable_angle(ground)
                && off_plane.abs().max(ground.above_footing.into()) <= self.slack()
        });
        let moved = feet - footing.feet;
        let lift = self.height(moved) + near.depth() / self.height(near.normal());
        let is_slope = || {
            lift <= self.max_rise_over(self.horizontal(moved).length()) + self.slack()
                && (near.is_face
                    || self
                        .face_beside(point, self.outward(near.normal()))
                        .is_some())
        };
        let is_step = || {
            !self.is_out_of_reach(&contact, point, footing)
                && self.floor_before(&contact, point, footing).is_some()
        };
        let is_lip = || {
            footing.ground.is_none()
                && (self.lip_reach(&contact, feet, footing))
                    .is_some_and(|it| self.height(point) <= it)
        };
        match goes_on || is_slope() || is_step() || is_lip() {
            true => Touch::Floor,
            false => Touch::Wall,
        }
    }

    /// A step is measured from the footing, or else from the floor before it.
    #[inline(never)]
    fn classify_steep(&self, near: &NearContact<Id>, feet: DVec3, footing: &Footing) -> Touch {
        let (contact, point) = (near.contact(), self.exact_point(feet, near));
        let from = |base: f64| self.step_under(near, point, base + self.step_limit_at(&contact));
        let from_floor = || from(self.floor_before(&contact, point, footing)?);
        let step = match footing.ground {
            None => from_floor()
                .or_else(|| self.step_under(near, point, self.lip_reach(&contact, feet, footing)?)),
            Some(ground) => {
                let base = ground.footing(self.up);
                let rises =
                    self.rise_over_slope(ground, point) < self.height(point) - base - self.slack();
                from(base).or_else(|| rises.then(from_floor)?)
            }
        };
        step.unwrap_or(Touch::Wall)
    }

    /// The height of the floor in front of `point`, if that is within a step below it. On the ground it must be
    /// its own slope, at the very step, or a tilted pebble would put a table within reach.
    fn floor_before(&self, contact: &Contact<Id>, point: DVec3, footing: &Footing) -> Option<f64> {
        let (padding, outward) = (self.mover.padding, self.outward(contact.normal.as_dvec3()));
        let lowest = self.height(point) - self.step_limit_at(contact);
        let Some(ground) = footing.ground else {
            let radius = FLOOR_BALL * self.mover.radius;
            let floor = self.floor_within(
                point + outward * (radius + padding) + self.up * radius,
                radius,
                lowest,
            )?;
            return Some(self.height(floor.point.as_dvec3()));
        };
        // The slope goes on from the probe to the step.
        let rise = ground.rise_over(outward * padding, self.up).max(0.0);
        let floor = self.floor_under(point + (outward + self.up) * padding, lowest - rise)?;
        let is_on_its_slope =
            ground.rise_to(floor.point.as_dvec3(), self.up).abs() <= padding / 2.0;
        is_on_its_slope.then(|| self.height(floor.point.as_dvec3()) + rise)
    }

    /// The floor or tread that a ball lands on, above the height `lowest`. It does not fall between open stairs.
    pub fn floor_within(&self, center: DVec3, radius: f64, lowest: f64) -> Option<Contact<Id>> {
        (self.drop_ball_to(center, radius, lowest))
            .filter(|hit| self.is_walkable(hit) || self.has_tread(hit, hit.point.as_dvec3()))
    }

    /// The step that the steep touch at `point` belongs to, if that tops out under the height `reach`.
    fn step_under(&self, near: &NearContact<Id>, point: DVec3, reach: f64) -> Option<Touch> {
        if self.height(point) > reach {
            return None;
        }
        let (contact, normal) = (near.contact(), near.normal());
        let may_be_edge = !near.is_face && self.height(normal) > MIN_SUPPORT_UP_DOT;
        if may_be_edge && self.has_tread(&contact, point) {
            return Some(Touch::Rim);
        }
        // A face may also end at once, in a slope that leads on out of reach.
        let ends_here = || {
            let top = reach.min(self.height(point) + MIN_TREAD_DEPTH * self.mover.radius);
            let is_steep = near.is_face && !self.is_within_slope_limit(normal);
            (is_steep && self.has_tread(&contact, point)).then_some(top)
        };
        (self.top_of_riser(contact, point, reach).or_else(ends_here)).map(Touch::Riser)
    }

    /// The height under `reach` at which a steep face ends in something that can be walked on or over. It drops
    /// the tread's ball where the face would arrive at `reach`.
    fn top_of_riser(&self, mut face: Contact<Id>, mut point: DVec3, reach: f64) -> Option<f64> {
        for _ in 0..TOP_TRIES {
            let (normal, from) = (face.normal.as_dvec3(), self.height(point));
            let spot = self.up_the_face(point, normal, reach);
            if !self.has_tread(&face, spot) {
                return None;
            }
            let (center, radius) = self.tread_ball(spot, normal);
            let Some(top) = self.drop_ball_to(center, radius, from) else {
                return Some(reach);
            };
            let (height, landing) = (self.height(top.point.as_dvec3()), top.normal.as_dvec3());
            if self.is_walkable(&top) || height > reach {
                return (height <= reach).then_some(height);
            }
            // The far side of a ridge or a corner, or another obstacle behind it.
            if self.outward(landing).dot(self.outward(normal)) < SAME_RISER_COS
                || landing.dot(point - top.point.as_dvec3()) > self.slack()
            {
                return Some(reach);
            }
            (face, point) = (top, top.point.as_dvec3());
        }
        None
    }

    /// Where the face with this `normal` through `point` arrives at `height`. An overhang counts as vertical.
    pub fn up_the_face(&self, point: DVec3, normal: DVec3, height: f64) -> DVec3 {
        let (level, rise) = (self.horizontal(normal), height - self.height(point));
        let lean = self.height(normal).max(0.0) / level.length_squared().max(f64::EPSILON);
        point + (self.up - level * lean) * rise
    }

    /// Whether the collider of `contact` could be stood on at `point`: nothing steep is within a tread's depth
    /// of the space over it. This one query tells a stair, a rung or a ridge from a steep face.
    pub fn has_tread(&self, contact: &Contact<Id>, point: DVec3) -> bool {
        let top = Contact::new(contact.collider, contact.point, self.up.as_vec3());
        let mut is_clear = self.kind(&top) == ContactKind::Walkable;
        let (center, radius) = self.tread_ball(point, contact.normal.as_dvec3());
        let ball = self.mover.sphere_at(center, radius);
        (self.mover.world).deepest_overlaps(&ball, &|_| true, &mut |it| {
            let is_edge_itself = it.point.as_dvec3().distance(point) <= self.slack();
            is_clear &= is_edge_itself
                || self.kind(&Contact::new(it.collider, it.point, it.normal)) != ContactKind::Steep;
            if is_clear { 0.0 } else { f32::INFINITY }
        });
        is_clear
    }

    /// The centre and radius of a ball that fills the slope limit's cone over `point`. It stands a padding out
    /// from the face with this `normal`, since some engines see nothing from a centre that is on a surface.
    fn tread_ball(&self, point: DVec3, normal: DVec3) -> (DVec3, f64) {
        let (depth, padding) = (MIN_TREAD_DEPTH * self.mover.radius, self.mover.padding);
        let height = (depth / self.cos_max_slope().max(MIN_BALL_COS)).max(depth + 2.0 * padding);
        (
            point + self.up * height + self.outward(normal) * padding,
            depth + padding,
        )
    }
}
