//! A character's kinematic body, through which rays, sensors, bullets and joints find it.

use avoidance_core::controller::{Controller, State};
use avoidance_core::glam::{DQuat, DVec3, Quat, Vec3};
use avoidance_core::{CharacterState, Error, Settings};
use rapier3d::prelude::{
    Aabb, CoefficientCombineRule, Collider, ColliderBuilder, ColliderHandle, InteractionGroups,
    Pose, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType, SharedShape,
};

use crate::nearby::{Nearby, Role};
use crate::reading::Reading;
use crate::roster::Roster;
use crate::{RapierSets, solver};

/// A capsule or an up is upright if its tilt has at most this sine, which allows only for rounding.
const UPRIGHT_SINE: f32 = 1e-5;

/// A body is in its place if it is off by at most this share of its coordinates, which is their rounding.
const IN_PLACE: f32 = 4.0 * f32::EPSILON;

/// A collider is close within this many radii, beyond a tick's travel. One that is slow enough to push a character
/// comes no farther than one.
pub(crate) const CLOSE_RADII: f32 = 2.0;

/// One character's body in a rapier world, and what it remembers of the poses round it.
///
/// [`RapierStepper::attach`](crate::RapierStepper::attach) makes one. Roll it back with its [`Controller`].
#[derive(Clone, Debug)]
pub struct CharacterBody {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    /// How far above the feet the body's origin stays. `None` keeps it at the capsule's centre.
    origin_height: Option<f32>,
    /// Its colliders that are sensors only while a soft body is near.
    hidden: Vec<ColliderHandle>,
    pub(crate) nearby: Nearby,
    /// Where the last tick left the feet.
    pub(crate) feet: Vec3,
    /// Where it left the body, and where rapier's next step was to take that.
    origins: [Vec3; 2],
}

impl CharacterBody {
    /// Adds a body with a collider at its centre, which gets its shape when it is placed.
    pub(crate) fn insert(sets: &mut RapierSets) -> Self {
        let body = (sets.bodies).insert(RigidBodyBuilder::kinematic_position_based());
        let ball = ColliderBuilder::ball(1.0);
        let collider = sets.colliders.insert_with_parent(ball, body, sets.bodies);
        Self::new(body, collider)
    }

    fn new(body: RigidBodyHandle, collider: ColliderHandle) -> Self {
        Self {
            body,
            collider,
            origin_height: None,
            hidden: Vec::new(),
            nearby: Nearby::default(),
            feet: Vec3::ZERO,
            origins: [Vec3::ZERO; 2],
        }
    }

    /// Takes over the body of `handle`, for a character of `settings` that has the collider's size.
    pub(crate) fn of(
        world: &Reading,
        handle: ColliderHandle,
        mut settings: Settings,
    ) -> Result<(Controller<ColliderHandle>, Self), Error> {
        let parts = world.collider(handle).and_then(|it| {
            Some((
                it.parent()?,
                radius_and_ends(it)?,
                it.position_wrt_parent()?,
            ))
        });
        let (body, (radius, ends), offset) = parts.ok_or(Error::BadCharacterBody)?;
        let mut own = Self::new(body, handle);
        let pose = own.parts(world)?.0.position();
        let [a, b] = ends.map(|end| offset * end);
        let (height, lowest) = ((a.y - b.y).abs() + 2.0 * radius, a.y.min(b.y) - radius);
        if ([a.x, a.z, b.x, b.z].iter()).any(|aside| aside.abs() > UPRIGHT_SINE * height) {
            return Err(Error::BadCharacterBody);
        }
        own.origin_height = (a.y != -b.y).then_some(-lowest);
        (settings.radius, settings.height) = (radius / settings.scale, height / settings.scale);
        let mut controller = Controller::new(settings, pose * (Vec3::Y * lowest))?;
        let state = &mut controller.state_mut().character;
        *state = state.with_up(pose.rotation * Vec3::Y);
        Ok((controller, own))
    }

    /// Its kinematic body. You may turn it, disable it, and add colliders and joints to it.
    pub const fn body(&self) -> RigidBodyHandle {
        self.body
    }

    /// Its capsule, whose collision groups say what it collides with.
    pub const fn collider(&self) -> ColliderHandle {
        self.collider
    }

    /// From the next step on, keeps the body's origin this far above the feet at any size.
    pub const fn set_origin_height(&mut self, height: f32) {
        self.origin_height = Some(height);
    }

    /// Makes the point `origin` the new (0, 0, 0) of what it remembers, for a world that does the same.
    pub fn shift_origin(&mut self, origin: Vec3) {
        self.nearby.translate(-origin);
        (self.feet, self.origins) = (self.feet - origin, self.origins.map(|it| it - origin));
    }

    /// Refuses a body that the game has removed or changed.
    #[inline]
    pub(crate) fn parts<'w>(
        &self,
        world: &Reading<'w>,
    ) -> Result<(&'w RigidBody, &'w Collider), Error> {
        let is_fit = |(body, collider): &(&RigidBody, &Collider)| {
            body.body_type() == RigidBodyType::KinematicPositionBased
                && collider.parent() == Some(self.body)
        };
        let parts = (world.sets.bodies.get(self.body)).zip(world.collider(self.collider));
        parts.filter(is_fit).ok_or(Error::BadCharacterBody)
    }

    /// Adds its colliders to `roster`, but for the sensors that the game has given it.
    #[inline]
    pub(crate) fn enrol(&self, world: &Reading, body: &RigidBody, roster: &mut Roster) {
        for &handle in body.colliders() {
            if handle == self.collider
                || self.hidden.contains(&handle)
                || world.collider(handle).is_some_and(|it| !it.is_sensor())
            {
                roster.add(handle);
            }
        }
    }

    /// If the game has moved the character and the world, as for a new origin or a rollback, that is no motion.
    #[inline]
    pub(crate) fn follow_jump(&mut self, world: &Reading, body: &RigidBody, state: &State) {
        let jump = state.character.position() - self.feet;
        if jump == Vec3::ZERO {
            return;
        }
        if jump.length() > state.radius && self.nearby.went_along(world, jump) {
            self.nearby.translate(jump);
        } else if !self.origins.contains(&body.translation()) {
            self.nearby.forget();
        }
    }

    /// Puts the body where `state` is, at once, with the facing that the game gave it. Gives whether it had to.
    pub(crate) fn place(&mut self, sets: &mut RapierSets, state: &State) -> bool {
        let (whole, radius, state) = (state, state.radius, &state.character);
        let half_height = state.height() / 2.0;
        let origin_height = self.origin_height.unwrap_or(half_height);
        let center = Vec3::Y * (half_height - origin_height);
        let is_reshaped = self.reshape(sets, radius, half_height - radius, center);

        let body = &sets.bodies[self.body];
        let rotation = stood_along(body.next_position().rotation, state.up());
        let origin = self.origin(state);
        // rapier's own step has often led it there, and a teleport would cost both of us that work again.
        let was_led = body.translation() != self.origins[0];
        let rounding = f32::from(was_led) * IN_PLACE * origin.abs().max_element();
        let moves = is_reshaped
            || rotation != *body.rotation()
            || !origin.abs_diff_eq(body.translation(), rounding);
        if moves {
            let pose = Pose::from_parts(origin, rotation);
            sets.bodies[self.body].set_position(pose, true);
            self.refresh(sets, pose * Pose::from_translation(center), whole);
        }
        let body = &sets.bodies[self.body];
        self.feet = state.position();
        self.origins = [body.translation(), body.next_position().translation];
        moves
    }

    /// Shows rays the capsule of `state` at `pose`. Its box in the tree has some slack, which a small move stays in.
    #[inline]
    fn refresh(&self, sets: &mut RapierSets, pose: Pose, state: &State) {
        let (low, high) = state.capsule().bounds();
        let leaf = (sets.query_pipeline().bvh).leaf_node(self.collider.into_raw_parts().0);
        let holds = leaf.is_some_and(|it| (it.mins().cmple(low) & it.maxs().cmpge(high)).all());
        match holds && sets.bodies[self.body].colliders().len() == 1 {
            true => sets.colliders[self.collider].set_position(pose),
            false => sets.refresh_bodies([self.body]),
        }
    }

    /// Has rapier's next step of `dt` seconds take the body along at the character's velocity, which gives it that.
    /// `moved` is the velocity of its last tick.
    #[inline]
    pub(crate) fn lead(&mut self, sets: &mut RapierSets, state: &State, moved: Vec3, dt: f32) {
        let carried = state.character.inherited_velocity();
        let kept = state.character.velocity() + carried;
        // A character of another step sees this body, and would be shoved by a walk that may not happen.
        let velocity = match self.nearby.has(Role::Stranger) {
            true => carried,
            // The first is too fast on a landing, and the second in a jam.
            false if moved.length_squared() < kept.length_squared() => moved,
            false => kept,
        };
        let here = self.origins[0];
        let next = match velocity == Vec3::ZERO {
            true => here,
            false => self.origin(&state.character) + velocity * dt,
        };
        if next != self.origins[1] {
            sets.bodies[self.body].set_next_kinematic_translation(next);
            self.origins[1] = next;
        }
    }

    /// Wakes the bodies that it has come to. One that rapier wakes for a new contact falls for a step.
    #[inline]
    pub(crate) fn wake_neighbours(&self, sets: &mut RapierSets, state: &State) {
        if !self.nearby.has(Role::Dynamic) {
            return;
        }
        let (low, high) = state.capsule().bounds();
        for near in self.nearby.in_box(Role::Dynamic, Aabb::new(low, high)) {
            let parent = sets.colliders[near.handle].parent();
            if let Some(body) = parent.filter(|&it| sets.bodies[it].is_sleeping()) {
                sets.bodies[body].wake_up(true);
            }
        }
    }

    /// Takes the body back from where [`lead`](Self::lead) sent it, for a character that could not step.
    #[cold]
    pub(crate) fn stay(&mut self, sets: &mut RapierSets) {
        self.origins[1] = self.origins[0];
        sets.bodies[self.body].set_translation(self.origins[0], true);
        sets.refresh_bodies([self.body]);
    }

    fn origin(&self, state: &CharacterState) -> Vec3 {
        state.position() + state.up() * self.origin_height.unwrap_or(state.height() / 2.0)
    }

    #[inline]
    fn reshape(&self, sets: &mut RapierSets, radius: f32, half_length: f32, center: Vec3) -> bool {
        let collider = &sets.colliders[self.collider];
        let ends = [Vec3::Y * -half_length, Vec3::Y * half_length];
        let offset = Pose::from_translation(center);
        let capsule = collider.shape().as_capsule();
        let differs = capsule
            .is_none_or(|it| (it.radius, [it.segment.a, it.segment.b]) != (radius, ends))
            || collider.position_wrt_parent() != Some(&offset);
        if differs {
            let collider = &mut sets.colliders[self.collider];
            collider.set_shape(SharedShape::capsule(ends[0], ends[1], radius));
            collider.set_position_wrt_parent(offset);
        }
        differs
    }

    /// Keeps rapier's [`solver`] from shoving bodies with its colliders. A soft body ignores solver groups, so near
    /// one they are sensors.
    #[inline]
    pub(crate) fn hide_from_solver(&mut self, sets: &mut RapierSets) {
        let is_near_soft_body = self.nearby.has(Role::Soft);
        for &handle in sets.bodies[self.body].colliders() {
            let collider = &sets.colliders[handle];
            let hides = is_near_soft_body && !collider.is_sensor();
            let groups = match handle == self.collider {
                true => solver::CAPSULE,
                false => InteractionGroups::none(),
            };
            if collider.solver_groups() != groups {
                sets.colliders[handle].set_solver_groups(groups);
                // A projectile then bounces by its own restitution, as every other body does.
                sets.colliders[handle].set_restitution_combine_rule(CoefficientCombineRule::Max);
            }
            if hides {
                sets.colliders[handle].set_sensor(true);
                self.hidden.push(handle);
            }
        }
        while let Some(handle) = self.hidden.pop_if(|_| !is_near_soft_body) {
            if let Some(collider) = sets.colliders.get_mut(handle) {
                collider.set_sensor(false);
            }
        }
    }
}

/// The box of what is close to the character of `state` in a tick of `dt` seconds.
#[inline]
pub(crate) fn close(state: &State, dt: f32) -> Aabb {
    let travel = (state.character.velocity() + state.character.inherited_velocity()) * dt;
    let ((low, high), reach) = (
        state.capsule().swept_bounds(travel),
        CLOSE_RADII * state.radius,
    );
    Aabb::new(low - reach, high + reach)
}

fn radius_and_ends(collider: &Collider) -> Option<(f32, [Vec3; 2])> {
    let shape = collider.shape();
    (shape
        .as_capsule()
        .map(|it| (it.radius, [it.segment.a, it.segment.b])))
    .or_else(|| shape.as_ball().map(|it| (it.radius, [Vec3::ZERO; 2])))
}

/// The nearest rotation to `rotation` whose Y axis is `up`.
fn stood_along(rotation: Quat, up: Vec3) -> Quat {
    if up == Vec3::Y && rotation.x == 0.0 && rotation.z == 0.0 {
        return rotation;
    }
    // In `f64`, because glam's `f32` quaternions use SIMD, which rounds differently on each processor.
    let (before, up) = (rotation.as_dquat(), up.as_dvec3().normalize());
    let axis = (before * DVec3::Y).normalize();
    if axis.abs_diff_eq(up, UPRIGHT_SINE.into()) {
        return rotation;
    }
    let after = DQuat::from_rotation_arc(axis, up) * before;
    after.normalize().as_quat()
}
