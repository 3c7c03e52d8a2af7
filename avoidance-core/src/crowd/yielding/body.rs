//! A member as the solver sees it: where it is carried, what it wishes, and the walls near it.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::CrowdMember;
use super::planes::{self, Plane};
use super::tree::Bounds;
use crate::character::MAX_WALLS;
use crate::crowd::Teams;
use crate::error::{self, Error};
use crate::geometry::{Axis, Capsule, Obstacle, Segment};
use crate::stages::Trace;

use crate::{CharacterState, ContactRules, PhysicsQuery};

/// The longest shove in one tick, in radii. A longer one would make every list of neighbours longer.
const MAX_SHOVE: f32 = 0.5;

/// The most speed at which members come apart by themselves, in radii a second: 1.6 m/s for 0.4.
const PARTING_SPEED: f32 = 4.0;

/// A member's capsule.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
    pub center: DVec3,
    pub up: Vec3,
    /// From the centre to either end of the axis.
    pub half_length: f32,
    pub radius: f32,
}

impl Pose {
    pub fn new(radius: f32, state: &CharacterState) -> Self {
        let half_height = state.height / 2.0;
        Self {
            center: state.position.as_dvec3() + (state.up * half_height).as_dvec3(),
            up: state.up,
            half_length: half_height - radius,
            radius,
        }
    }

    pub fn capsule(&self) -> Capsule {
        let origin = self.center.as_vec3();
        Capsule::new(origin, self.up * self.half_length, self.radius)
            .translated((self.center - origin.as_dvec3()).as_vec3())
    }

    pub fn bounds(&self, margin: f32) -> Bounds {
        let half_axis = self.up * self.half_length;
        let grown = Capsule::new(self.center.as_vec3(), half_axis, self.radius + margin);
        grown.bounds().into()
    }

    /// The shortest way from the axis of `other` to this one's.
    #[inline]
    pub fn offset_from(&self, other: &Self) -> Vec3 {
        if self.up != other.up {
            return self.skew_offset_from(other);
        }
        let (between, span) = (
            (self.center - other.center).as_vec3(),
            self.half_length + other.half_length,
        );
        between - self.up * between.dot(self.up).max(-span).min(span)
    }

    fn skew_offset_from(&self, other: &Self) -> Vec3 {
        let half = |pose: &Self| (pose.up * pose.half_length).as_dvec3();
        let theirs = Segment::new(other.center - half(other), other.center + half(other));
        let separation = theirs.separation(&Axis {
            center: self.center,
            half: half(self),
        });
        (separation.normal * separation.distance).as_vec3()
    }

    /// How far the two overlap; negative where they are apart.
    #[inline]
    pub fn depth_in(&self, other: &Self) -> f32 {
        self.radius + other.radius - self.offset_from(other).length()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    /// Where it starts, moved by `drift`. So all are carried before any of them walks.
    pub pose: Pose,
    /// How far it can move by itself or be shoved, in any direction.
    pub reach: f32,
    /// The horizontal displacement that it asks for.
    pub wish: Vec3,
    /// The direction of `wish`, or zero.
    pub heading: Vec3,
    /// The part of `heading` that its walls take.
    pub blocked: Vec3,
    /// The displacement along up that it asks for.
    pub rise: f32,
    pub mass: f32,
    pub teams: Teams,
    /// How far it is moved horizontally before anyone walks.
    pub drift: Vec3,
    /// The part of `drift` by which it makes room for others. Its step must add that to its stride.
    pub room_made: Vec3,
    /// How far its ground lifts it, if it has one.
    pub lift: Option<f32>,
    pub dt: f32,
    pub tolerance: f32,
    /// Why it cannot step. It then stands as an obstacle.
    pub refusal: Option<Error>,
    walls: [Plane; MAX_WALLS],
    wall_count: u8,
}

impl Body {
    pub fn survey<W: PhysicsQuery>(
        member: &CrowdMember,
        world: &W,
        rules: Option<&impl ContactRules<W::ColliderId>>,
    ) -> Self {
        let mut body = Self::obstacle(member, None);
        let surveyed = body.read_input(member).and_then(|up| {
            let is_turned = up != member.state.up;
            let is_still = body.look_around(member, &member.state, world, rules);
            if is_turned || !is_still || member.state.inherited != Vec3::ZERO {
                body.carry(member, up, world, rules)?;
            }
            if body.is_walking() {
                body.blocked = (body.wish - body.clip(body.wish)) / body.wish.length();
            }
            Ok(body)
        });
        surveyed.unwrap_or_else(|error| Self::obstacle(member, Some(error)))
    }

    /// A member that nothing moves.
    fn obstacle(member: &CrowdMember, refusal: Option<Error>) -> Self {
        Self {
            pose: Pose::new(member.character.radius(), &member.state),
            reach: 0.0,
            wish: Vec3::ZERO,
            heading: Vec3::ZERO,
            blocked: Vec3::ZERO,
            rise: 0.0,
            mass: f32::MAX,
            teams: member.teams,
            drift: Vec3::ZERO,
            room_made: Vec3::ZERO,
            lift: member.state.is_grounded().then_some(0.0),
            dt: 0.0,
            tolerance: member.character.config().mover.tolerance,
            refusal,
            walls: Default::default(),
            wall_count: 0,
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.pose.bounds(self.reach)
    }

    pub fn is_walking(&self) -> bool {
        self.heading != Vec3::ZERO
    }

    pub fn walls(&self) -> &[Plane] {
        &self.walls[..self.wall_count.into()]
    }

    /// What its walls leave of `stride`.
    #[inline]
    pub fn clip(&self, stride: Vec3) -> Vec3 {
        planes::clip(stride, self.pose.up, self.walls())
    }

    /// Moves it by the horizontal `way`, which its walls allow.
    pub fn make_room(&mut self, way: Vec3) {
        self.pose.center += way.as_dvec3();
        (self.drift, self.room_made) = (self.drift + way, way);
        for wall in &mut self.walls[..self.wall_count.into()] {
            wall.gap = (-wall.excess(way)).max(0.0);
        }
    }

    /// The longest stride that it can be given.
    pub fn max_stride(&self) -> f32 {
        let shove = (MAX_SHOVE * self.pose.radius).min(self.reach);
        self.wish.length().max(shove)
    }

    /// The longest stride with which it leaves an overlap.
    pub fn parting_stride(&self) -> f32 {
        self.pose.radius * (PARTING_SPEED * self.dt).min(MAX_SHOVE)
    }

    /// Gives the up for this tick.
    fn read_input(&mut self, member: &CrowdMember) -> Result<Vec3, Error> {
        let (state, config) = (&member.state, member.character.config());
        error::positive("mass", member.mass)?;
        member.input.validate()?;
        let up = member.input.up_for(state)?;
        let on_ground = state.is_grounded().then_some(self.tolerance.into());
        let wish = member
            .input
            .split(up.as_dvec3().normalize(), on_ground, 0.0);
        let (stride, rise) = (wish.stride.as_vec3(), wish.rise as f32);
        let target = state.position + stride + up * rise;
        (config.mover).check_range("position + displacement", target)?;
        (self.wish, self.heading) = (stride, stride.normalize_or_zero());
        (self.mass, self.dt) = (member.mass, member.input.dt);
        self.rise = if config.planar { 0.0 } else { rise };
        let stays_down = state.is_grounded() && !wish.rises();
        let flight = if stays_down { 0.0 } else { self.rise.abs() };
        self.reach = stride.length().max(MAX_SHOVE * self.pose.radius) + flight;
        Ok(up)
    }

    /// Finds where the world takes it, by a trial step that asks for no motion.
    fn carry<W: PhysicsQuery>(
        &mut self,
        member: &CrowdMember,
        up: Vec3,
        world: &W,
        rules: Option<&impl ContactRules<W::ColliderId>>,
    ) -> Result<(), Error> {
        let (mut state, start) = (member.state, self.pose.center);
        let idle = member.input.redirected(up, Vec3::ZERO, Some(0.0));
        let stepped = member.step_in(world, rules, &mut state, idle, &mut Trace::off())?;
        self.pose = Pose::new(self.pose.radius, &state);
        self.look_around(member, &state, world, rules);
        // Those in the air have a lift's speed in their own rise, so heights are compared without it.
        let lift = self.lift.map(|_| stepped.carried().dot(up));
        self.pose.center -= (up * lift.unwrap_or(0.0)).as_dvec3();
        self.drift = (self.pose.center - start).as_vec3();
        self.lift = lift;
        Ok(())
    }

    /// [`find_walls`](Self::find_walls), among what the rules call solid.
    fn look_around<Id: Copy + Eq + Debug>(
        &mut self,
        member: &CrowdMember,
        state: &CharacterState,
        world: &dyn PhysicsQuery<ColliderId = Id>,
        rules: Option<&impl ContactRules<Id>>,
    ) -> bool {
        match rules.map(|rules| member.character.solid_parts(world, state, rules)) {
            Some(solids) => self.find_walls(member, state, &solids),
            None => self.find_walls(member, state, world),
        }
    }

    /// Finds the walls round `state`, and says whether the world there stands still.
    fn find_walls<Id: Copy + Eq + Debug>(
        &mut self,
        member: &CrowdMember,
        state: &CharacterState,
        world: &dyn PhysicsQuery<ColliderId = Id>,
    ) -> bool {
        let config = member.character.config();
        // A dash would gather half the level, and its own step stops it anyway.
        let margin = self.max_stride().min(2.0 * self.pose.radius);

        let footprint = state.ground.map(|ground| ground.point);
        let (mut is_still, mut has_ground) = (true, footprint.is_none());
        let walls = member.character.walls(world, state, margin, |overlap| {
            is_still &= (world.motion(overlap.collider))
                .is_none_or(|motion| motion.linear == Vec3::ZERO && motion.angular == Vec3::ZERO);
            has_ground |= footprint.is_some_and(|point| {
                point.distance_squared(overlap.point) <= config.mover.padding * config.mover.padding
            });
        });
        self.wall_count = 0;
        for plane in walls
            .iter()
            .filter_map(|&(normal, gap)| Plane::facing(normal, gap, state.up))
        {
            self.walls[usize::from(self.wall_count)] = plane;
            self.wall_count += 1;
        }
        is_still && has_ground
    }
}
