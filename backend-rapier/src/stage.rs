//! rapier's side of a tick: what is done before and after the core moves the characters.

use avoidance_core::controller::{self, Controller, Surface};
use avoidance_core::glam::Vec3;
use avoidance_core::{Drive, Error, Settings};
use rapier3d::data::Coarena;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{Aabb, ColliderHandle, Group, InteractionGroups, RigidBodyHandle};

use crate::awake::Awake;
use crate::mirrored::unmirrored;
use crate::nearby::{Nearby, Role, Survey};
use crate::own_body::{CLOSE_RADII, CharacterBody, close};
use crate::reading::Reading;
use crate::roster::Roster;
use crate::solver::Chore;
use crate::{RapierSets, View};

/// The core looks for triggers within this many heights of a character's centre.
const TRIGGER_HEIGHTS: f32 = 1.5;

/// It looks for movers as far as this many paddings a second take them, and for dynamic bodies less far.
const MOVER_PADDINGS: f32 = 12_800.0;

/// What a survey adds for a move that was not foreseen, in radii.
const SPARE_RADII: f32 = 0.25;

/// How far a survey reaches from the axis where nothing moves: over the capsule and all that is close to it.
const SURVEY_RADII: f32 = 1.0 + CLOSE_RADII + SPARE_RADII;

/// A character and its body.
pub(crate) type Cast<'a> = (&'a Controller<ColliderHandle>, &'a mut CharacterBody);

/// What one member sees.
#[derive(Clone, Debug)]
pub(crate) struct Outlook {
    pub presence: Result<bool, Error>,
    body: RigidBodyHandle,
    pub groups: InteractionGroups,
    /// Whether its capsule is enabled.
    pub is_solid: bool,
    has_joints: bool,
    /// The surveys of this tick and the last. They hold only during a step.
    pub now: Nearby,
    pub before: Nearby,
    pub is_still: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Stage {
    /// By the members' indices.
    pub outlooks: Vec<Outlook>,
    pub roster: Roster,
    /// `None` until the game gives one.
    pub surfaces: Option<Coarena<Option<Surface>>>,
    /// Whether a dynamic body is near any member.
    pub has_bodies: bool,
    pub dt: f32,
    awake: Awake,
    chores: Vec<(ColliderHandle, Chore)>,
    /// How many colliders the world had when the last character joined.
    colliders_seen: Option<usize>,
}

impl Default for Outlook {
    fn default() -> Self {
        Self {
            presence: Ok(false),
            body: RigidBodyHandle::invalid(),
            groups: InteractionGroups::all(),
            is_solid: false,
            has_joints: false,
            now: Nearby::default(),
            before: Nearby::default(),
            is_still: true,
        }
    }
}

impl Outlook {
    #[inline]
    fn read(&mut self, world: &Reading, own: &CharacterBody, roster: &mut Roster) {
        self.presence = own.parts(world).map(|(body, capsule)| {
            own.enrol(world, body, roster);
            (self.body, self.groups) = (own.body(), capsule.collision_groups());
            (self.is_solid, self.has_joints) =
                (capsule.is_enabled(), world.joints().hold(self.body));
            body.is_enabled()
        });
    }

    /// What of `view` it collides with.
    #[inline]
    pub fn filter<'w>(&self, view: View<'w>, world: &Reading<'w>) -> View<'w> {
        (view.excluding_owner(self.body).with_groups(self.groups))
            .excluding_joined(self.has_joints.then(|| world.joints()))
    }
}

impl Stage {
    pub fn set_surface(&mut self, collider: ColliderHandle, surface: Surface) {
        // The arena grows to the handle's index, which for the invalid handle is four billion.
        if collider != ColliderHandle::invalid() {
            (self.surfaces.get_or_insert_default()).insert(collider.0, Some(surface));
        }
    }

    /// Readies the world for a new character, whose collider is `added` to it or was there. A survey would do
    /// that too, but only after rapier's next step.
    pub fn welcome(&mut self, sets: &mut RapierSets, added: usize) {
        let count = sets.colliders.len();
        if self.colliders_seen.replace(count) == Some(count - added) {
            return;
        }
        let (world, mut mirrored) = (sets.read(), Vec::new());
        for (handle, collider) in world.sets.colliders.iter() {
            let body = world.body_of(collider);
            let chore = Chore::of(collider, body, sets.parameters.length_unit);
            // It may yet be fired, so it is judged when it comes near.
            let chore = chore
                .filter(|_| collider.is_sensor() || !body.is_some_and(|it| it.is_ccd_enabled()));
            self.chores.extend(chore.map(|it| (handle, it)));
            mirrored.extend(unmirrored(collider.shape()).map(|_| handle));
        }
        sets.refresh_colliders(mirrored);
        self.do_chores(sets);
    }

    /// Makes the member at `index` known to the queries before the next step.
    pub fn enrol(&mut self, world: &Reading, index: usize, own: &CharacterBody) {
        if self.outlooks.len() <= index {
            self.outlooks.resize_with(index + 1, Outlook::default);
        }
        self.outlooks[index].read(world, own, &mut self.roster);
    }

    /// Starts a tick of `dt` seconds for these bodies, of which `None` is a vacant place.
    pub fn call_roll<'a>(
        &mut self,
        world: &Reading,
        bodies: impl ExactSizeIterator<Item = Option<&'a CharacterBody>>,
        dt: f32,
    ) -> Result<(), Error> {
        // The core's own check would come after the surveys have replaced the noted poses.
        controller::check_dt(dt)?;
        (self.dt, self.has_bodies) = (dt, false);
        self.roster.clear();
        self.outlooks.resize_with(bodies.len(), Outlook::default);
        for (outlook, own) in self.outlooks.iter_mut().zip(bodies) {
            match own {
                Some(own) => outlook.read(world, own, &mut self.roster),
                None => outlook.presence = Ok(false),
            }
        }
        let own = (self.outlooks.first()).and_then(|it| world.sets.bodies.get(it.body));
        self.awake
            .list(world, &self.roster, own, self.outlooks.len());
        Ok(())
    }

    /// Surveys what is round the member at `index`, once the roll is called.
    #[inline]
    pub fn look(&mut self, world: &Reading, unit: f32, index: usize, (controller, own): Cast) {
        let outlook = &mut self.outlooks[index];
        if outlook.presence != Ok(true) {
            return own.nearby.forget();
        }
        own.follow_jump(world, &world.sets.bodies[own.body()], controller.state());
        std::mem::swap(&mut outlook.before, &mut own.nearby);
        let survey = survey(world, outlook, &self.roster, controller.settings(), unit);
        let (near, dt) = (way(controller, self.dt), self.dt);
        let far = || near.loosened(reach_of_movers(controller, dt));
        let region = if self.awake.may_meet(far) {
            far()
        } else {
            near
        };
        outlook.now.survey(&survey, region, &mut self.chores);
        outlook.is_still = outlook.now.is_still(&outlook.before, world);
        self.has_bodies |= outlook.now.has(Role::Dynamic) || outlook.now.has(Role::Soft);
    }

    /// Puts the body of the member at `index` where the step has left that.
    #[inline]
    pub fn settle(&mut self, sets: &mut RapierSets, index: usize, (controller, own): Cast) {
        let (outlook, state) = (&mut self.outlooks[index], controller.state());
        if outlook.presence != Ok(true) {
            return;
        }
        std::mem::swap(&mut outlook.now, &mut own.nearby);
        // Bad numbers must stay out of rapier's tree. The body stays where the last good tick left it.
        if controller.report().error.is_some() {
            return own.stay(sets);
        }
        let close = close(state, self.dt);
        if !own.nearby.covers(&close) {
            let (world, unit) = (sets.read(), sets.parameters.length_unit);
            let survey = survey(&world, outlook, &self.roster, controller.settings(), unit);
            (own.nearby).survey(&survey, close, &mut self.chores);
        }
        own.nearby.narrow(close);
        if state.character.position() != own.feet {
            own.wake_neighbours(sets, state);
        }
        own.place(sets, state);
        own.lead(sets, state, controller.report().world_velocity, self.dt);
        own.hide_from_solver(sets);
    }

    /// Puts a body where its character now is, between steps, and takes the world's poses as they are.
    pub fn place(&mut self, sets: &mut RapierSets, (controller, own): Cast) -> Result<(), Error> {
        let (state, parameters) = (controller.state(), sets.parameters);
        own.parts(&sets.read())?;
        // This refuses bad numbers, which must stay out of rapier's tree.
        Controller::<ColliderHandle>::new(*controller.settings(), Vec3::ZERO)?.restore(*state)?;
        let was_moved = own.place(sets, state);
        let (world, mut outlook, mut roster) = (sets.read(), Outlook::default(), Roster::default());
        outlook.read(&world, own, &mut roster);
        let (settings, region) = (controller.settings(), close(state, parameters.dt));
        let survey = survey(&world, &outlook, &roster, settings, parameters.length_unit);
        own.nearby.survey(&survey, region, &mut self.chores);
        // In a world that was rolled back, the body's next position is already what it was.
        if was_moved {
            own.lead(
                sets,
                state,
                state.character.inherited_velocity(),
                parameters.dt,
            );
        }
        own.hide_from_solver(sets);
        self.do_chores(sets);
        Ok(())
    }

    #[inline]
    pub fn do_chores(&mut self, sets: &mut RapierSets) {
        for (handle, chore) in self.chores.drain(..) {
            if let Some(collider) = sets.colliders.get_mut(handle) {
                chore.apply(collider);
            }
        }
    }
}

/// The solids of `world` on the layers of `mask`.
#[inline]
pub(crate) fn masked<'w>(world: &Reading<'w>, mask: u32) -> View<'w> {
    let view = View::unfiltered(world.tree, world.sets.bodies, world.sets.colliders);
    match mask {
        u32::MAX => view,
        _ => view.with_mask(Group::from_bits_retain(mask)),
    }
}

#[inline]
fn survey<'a>(
    world: &'a Reading<'a>,
    outlook: &Outlook,
    roster: &'a Roster,
    settings: &Settings,
    length_unit: f32,
) -> Survey<'a> {
    Survey {
        world,
        view: (outlook.filter(masked(world, settings.mask), world)).with_sensors(),
        roster,
        length_unit,
    }
}

/// The box that a tick's queries are expected to stay in. One that leaves it asks rapier's tree.
#[inline]
fn way(controller: &Controller<ColliderHandle>, dt: f32) -> Aabb {
    let (state, controls) = (controller.state(), &controller.controls);
    let asked = match controls.drive {
        Drive::Velocity(velocity) => velocity * dt,
        Drive::RootMotion(way) => way,
        Drive::Input(input) => input.wished_velocity() * dt,
        _ => Vec3::ZERO,
    };
    let speed = state.character.velocity().abs() + state.character.inherited_velocity().abs();
    // What is close at the tick's end lies another tick's travel ahead.
    let travel = 2.0 * (speed * dt).max(asked.abs()) + controls.nudge.abs();
    let capsule = state.capsule();
    let half = capsule.half_axis().abs() + travel + SURVEY_RADII * state.radius;
    Aabb::from_half_extents(capsule.center(), half)
}

/// How much farther than that the core looks for bodies and triggers that move.
#[inline]
fn reach_of_movers(controller: &Controller<ColliderHandle>, dt: f32) -> f32 {
    let state = controller.state();
    let padding = controller.settings().config.mover.padding * state.scale;
    let from_axis = (state.radius + MOVER_PADDINGS * padding * dt)
        .max(TRIGGER_HEIGHTS * state.character.height());
    (from_axis - (SURVEY_RADII - SPARE_RADII) * state.radius).max(0.0)
}
