//! Rays. Each is the cast of the thinnest ball that every backend supports, so none slips through a seam.

use core::fmt::Debug;

use glam::Vec3;

use super::host::{Host, Viewer};
use super::tick::{Company, Stepper};
use crate::character::{ContactRules, Solidity};
use crate::contract::{Hit, PhysicsQuery, Piece};
use crate::crowd::{CrowdId, MemberId};
use crate::error::{self, Error};
use crate::geometry::{Capsule, Obstacle};
use crate::stages::Contact;
use crate::support::{List, builders};

/// The radius of that ball.
const THICKNESS: f32 = 0.0005;
/// A ray passes at most this many surfaces that let it through. The next one stops it.
const MAX_PASSED: usize = 32;
/// No world reaches farther, so a longer ray is cut to this.
const MAX_DISTANCE: f32 = 1e7;
/// A hit at a flatter angle than this cosine is taken where the ball touches, and not where its centre would.
const GRAZING_COS: f32 = 0.02;
/// This far off a surface the ball is clear of it, also from feet that rest a little inside.
const CLEARANCE: f32 = 2.5 * THICKNESS;
/// A surface whose normal has this part along up is a floor or a ceiling, and no wall.
const LEVEL_COS: f32 = 0.5;

/// A straight line to test against the world, its triggers and its characters.
///
/// It heeds surfaces: it passes what is ignored, and a one-way platform unless it comes down on its top.
/// One that starts inside a convex shape hits that at distance 0. One that starts on a surface hits it only if it
/// points into it, and starts on the upper side of a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "raycast", alias = "cast_ray")]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it goes, of any length but zero.
    pub direction: Vec3,
    /// How far it goes. It may be infinite.
    pub max_distance: f32,
    /// The layers of the world that it can hit. Default all.
    pub mask: u32,
    /// The teams of characters that it can hit. Default all.
    pub teams: u32,
    /// Whether it can hit triggers. Default off.
    pub hits_triggers: bool,
    /// The character that casts it. The ray does not hit that one, and takes its up and its host's filter.
    pub shooter: Option<MemberId>,
}

/// What a [`Ray`] hits first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit<Id> {
    /// The collider or character.
    pub collider: Id,
    /// Its triangle, cell or part.
    pub piece: Piece,
    /// How far that is from the origin.
    pub distance: f32,
    /// Where it is hit.
    pub point: Vec3,
    /// Unit length, on the side that the ray came from.
    pub normal: Vec3,
}

impl Ray {
    /// A ray that hits solids and characters.
    pub const fn new(origin: Vec3, direction: Vec3, max_distance: f32) -> Self {
        Self {
            origin,
            direction,
            max_distance,
            mask: u32::MAX,
            teams: u32::MAX,
            hits_triggers: false,
            shooter: None,
        }
    }

    builders! {
        with_mask => mask: u32,
        with_teams => teams: u32,
        with_triggers => hits_triggers: bool,
    }

    /// Sets [`shooter`](Self::shooter).
    #[must_use]
    pub const fn with_shooter(mut self, shooter: MemberId) -> Self {
        self.shooter = Some(shooter);
        self
    }

    /// The first collider of `host` that it hits. [`Characters::ray`](crate::Characters::ray) can hit
    /// characters too.
    ///
    /// # Errors
    ///
    /// An origin or direction that is not finite, a direction of no length, or a negative distance.
    pub fn cast<H: Host>(&self, host: &H) -> Result<Option<RayHit<H::Id>>, Error> {
        Ok(self.checked()?.cast_in(host, Vec3::Y))
    }

    fn checked(mut self) -> Result<Self, Error> {
        error::finite_vector("origin", self.origin)?;
        self.direction = error::direction("direction", self.direction)?;
        self.max_distance = self.max_distance.clamp(f32::MIN, MAX_DISTANCE);
        error::not_negative("max_distance", self.max_distance).map(|()| self)
    }

    fn ball(&self) -> Capsule {
        Capsule::new(self.origin, Vec3::ZERO, THICKNESS)
    }

    fn cast_in<H: Host>(&self, host: &H, up: Vec3) -> Option<RayHit<H::Id>> {
        let viewer = Viewer::new(self.shooter.map(|it| it.index()), self.mask);
        let (world, rules) = (host.solids(viewer), host.surfaces());
        let mut solid = self.first_solid(&world, self.ball(), rules, up);
        if let Some(hit) = solid.as_mut().filter(|it| it.distance == 0.0)
            && let Some(ball) = self.leave_surface(&world, hit, up)
        {
            solid = self.first_solid(&world, ball, rules, up);
        }
        let reach = solid.map_or(self.max_distance, |it| it.distance);
        let sensors = self.hits_triggers.then(|| host.sensors(viewer)).flatten();
        let sensor =
            sensors.and_then(|it| it.capsule_cast(&self.ball(), self.direction, reach, &|_| true));
        let hit = sensor.or(solid)?;
        Some(self.exact(
            &hit,
            host.piece_at(&Contact::new(hit.collider, hit.point, hit.normal)),
        ))
    }

    /// The ball just off the surface of `hit`, if the ray starts on that and does not point into it. A mesh's
    /// normal can be either side's, so this turns it up.
    fn leave_surface<W: PhysicsQuery>(
        &self,
        world: &W,
        hit: &mut Hit<W::ColliderId>,
        up: Vec3,
    ) -> Option<Capsule> {
        let collider = hit.collider;
        let clear_toward = |side: Vec3| {
            let (ball, mut is_clear) = (self.ball().translated(side * CLEARANCE), true);
            world.overlap_capsule(&ball, &mut |it| is_clear &= it.collider != collider);
            is_clear.then_some(ball)
        };
        if hit.normal.dot(up) < -LEVEL_COS && clear_toward(-hit.normal).is_some() {
            hit.normal = -hit.normal;
        }
        (hit.normal.dot(self.direction) > -GRAZING_COS).then(|| clear_toward(hit.normal))?
    }

    fn first_solid<W: PhysicsQuery>(
        &self,
        world: &W,
        start: Capsule,
        rules: Option<&impl ContactRules<W::ColliderId>>,
        up: Vec3,
    ) -> Option<Hit<W::ColliderId>> {
        let (mut travelled, mut entered) = (0.0, List::<W::ColliderId, MAX_PASSED>::new());
        let lets_through = |hit: &Hit<_>| match rules.map(|it| {
            it.response(&Contact::new(hit.collider, hit.point, hit.normal))
                .solidity
        }) {
            Some(Solidity::OneWay) => hit.distance == 0.0 || hit.normal.dot(up) <= GRAZING_COS,
            solidity => solidity == Some(Solidity::Ignored),
        };
        for passed in 0.. {
            let (ball, left) = (
                start.translated(self.direction * travelled),
                self.max_distance - travelled,
            );
            let mut hit = world.capsule_cast(&ball, self.direction, left.max(0.0), &|it| {
                !entered.contains(&it)
            })?;
            if passed == MAX_PASSED || !lets_through(&hit) {
                hit.distance += travelled;
                return Some(hit);
            }
            match hit.distance == 0.0 {
                // It is inside a solid, which it has to leave out whole.
                true => _ = entered.push(hit.collider),
                false => travelled += hit.distance + 2.5 * self.delay(&hit),
            }
        }
        None
    }

    /// How much farther than the ball's centre the line goes, until it meets the plane of `hit`.
    fn delay<Id>(&self, hit: &Hit<Id>) -> f32 {
        THICKNESS / (-hit.normal.dot(self.direction)).max(GRAZING_COS)
    }

    fn exact<Id: Copy>(&self, hit: &Hit<Id>, piece: Piece) -> RayHit<Id> {
        let delay = if hit.distance > 0.0 {
            self.delay(hit)
        } else {
            0.0
        };
        let distance = (hit.distance + delay).min(self.max_distance);
        RayHit {
            collider: hit.collider,
            piece,
            distance,
            point: self.origin + self.direction * distance,
            normal: hit.normal,
        }
    }

    fn first_member(&self, company: &Company, reach: f32) -> Option<Hit<MemberId>> {
        let (ball, mut best) = (self.ball(), None::<Hit<MemberId>>);
        company
            .crowd
            .visit_near(ball.swept_bounds(self.direction * reach), |member| {
                if Some(member) != self.shooter
                    && company.teams(member.index()).own & self.teams != 0
                    && let Some(capsule) = company.crowd.get(member)
                    && let Some(hit) = capsule.sweep(&ball, self.direction, reach, member)
                    && best.is_none_or(|best| hit.precedes(&best))
                {
                    best = Some(hit);
                }
            });
        best
    }
}

impl<Id: Copy> RayHit<Id> {
    /// The same hit under another id.
    pub fn with_collider<Other>(self, collider: Other) -> RayHit<Other> {
        RayHit {
            collider,
            piece: self.piece,
            distance: self.distance,
            point: self.point,
            normal: self.normal,
        }
    }
}

impl<Id: Copy + Eq + Debug> Stepper<Id> {
    /// As [`Characters::ray`](crate::Characters::ray), with the members where the last step left them.
    ///
    /// # Errors
    ///
    /// As [`Ray::cast`].
    pub fn ray(
        &self,
        host: &impl Host<Id = Id>,
        ray: Ray,
    ) -> Result<Option<RayHit<CrowdId<Id>>>, Error> {
        let ray = ray.checked()?;
        let shooter = ray.shooter.and_then(|it| self.company.crowd.get(it));
        let up = shooter.map_or(Vec3::Y, |it| it.offset().normalize_or(Vec3::Y));
        let world = ray
            .cast_in(host, up)
            .map(|it| it.with_collider(CrowdId::World(it.collider)));
        let member = ray.first_member(
            &self.company,
            world.map_or(ray.max_distance, |it| it.distance),
        );
        Ok(member
            .map(|it| {
                ray.exact(
                    &it.with_collider(CrowdId::Member(it.collider)),
                    Piece::Whole,
                )
            })
            .or(world))
    }

    /// The id by which reports and rays name the member at `index` of the last step.
    pub fn id(&self, index: usize) -> Option<MemberId> {
        self.company.crowd.id(index)
    }
}
