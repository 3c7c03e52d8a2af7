//! Lets the controllers meet dynamic bodies, once all of them have moved.

use avoidance_core::{
    CharacterMass, DynamicBodies, DynamicBody, Error, PhysicsQuery, Push, Shove, glam,
};

use super::super::{AvianBodies, Contact, ToBevy, ToCore};
use super::active::{ActiveController, ActiveControllers};
use super::avian3d::prelude::*;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::controller_step::Meeting;
use super::events::EventQueue;
use super::members::CrowdMembers;
use super::movement::{Written, WrittenItem};
use super::scenery::Scenery;
use super::warnings::Warnings;
use super::{ControllerShoved, bevy_ecs, bevy_reflect};

/// A body that already presses on a controller sends another event if it closes in faster than this, in
/// metres a second.
const IMPACT_SPEED: f32 = 1.0;

/// A controller's mass toward dynamic bodies, which it has by default too. A much lighter body bounces off
/// it, and a heavier one shoves it. It is not avian's `Mass`, nor the mass of [`Yielding`](super::Yielding).
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{CharacterController, ControllerMass, bevy::prelude::*};
/// fn spawn_one_who_tips_see_saws(mut commands: Commands) {
///     commands.spawn((CharacterController::default(), ControllerMass::new(90.0).with_weight(true)));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Debug, PartialEq)]
#[non_exhaustive]
pub struct ControllerMass {
    /// In kilograms, above 0; 70 by default.
    pub mass: f32,
    /// Whether it presses the body that it stands on, under avian's `Gravity`. Off by default.
    pub weight: bool,
}

impl ControllerMass {
    /// This `mass`, with no weight.
    pub const fn new(mass: f32) -> Self {
        Self {
            mass,
            weight: false,
        }
    }

    setters! {
        with_weight sets weight: bool,
    }

    pub(super) fn to_core(self, push_force: f32, length_unit: f32) -> Result<CharacterMass, Error> {
        let mass = CharacterMass::new(self.mass)?.with_push(Push::new(push_force)?);
        Ok(mass.with_weight(self.weight).with_length_unit(length_unit))
    }
}

impl Default for ControllerMass {
    fn default() -> Self {
        Self::new(CharacterMass::default().mass())
    }
}

/// avian's dynamic bodies, with their restitution.
#[derive(SystemParam)]
pub(super) struct Bodies<'w, 's> {
    bodies: AvianBodies<'w, 's>,
    restitutions: Query<'w, 's, &'static Restitution>,
    owners: Query<'w, 's, &'static ColliderOf>,
    default: Option<Res<'w, DefaultRestitution>>,
}

impl DynamicBodies for Bodies<'_, '_> {
    type ColliderId = Entity;

    fn body(&self, collider: Entity) -> Option<DynamicBody> {
        let of_body = || {
            self.restitutions
                .get(self.owners.get(collider).ok()?.body)
                .ok()
        };
        let restitution = (self.restitutions.get(collider).ok().or_else(of_body))
            .or(self.default.as_ref().map(|it| &it.0));
        Some(
            self.bodies
                .body(collider)?
                .with_restitution(restitution.map_or(0.0, |it| it.coefficient)),
        )
    }

    fn apply_impulse(&mut self, collider: Entity, impulse: glam::Vec3, point: glam::Vec3) {
        self.bodies.apply_impulse(collider, impulse, point);
    }
}

type Physics<'w, 's> = ParamSet<'w, 's, (Scenery<'static, 'static>, Bodies<'static, 'static>)>;

pub(super) fn meet_bodies(
    mut physics: Physics,
    active: Res<ActiveControllers>,
    mut controllers: Query<Written>,
    mut events: ResMut<EventQueue>,
    mut warnings: Warnings,
    mut contacts: Local<Vec<avoidance_core::Contact<Entity>>>,
) {
    let length_unit = physics.p0().length_unit.0;
    for entry in &active.entries {
        let Some(meeting) = entry.moved.as_ref().and_then(|it| it.meeting.as_deref()) else {
            continue;
        };
        let Ok(mut it) = controllers.get_mut(entry.entity) else {
            continue;
        };
        contacts.clear();
        contacts.extend(it.output.contacts.iter().map(to_core));
        if let Err(error) = meet(
            &mut physics,
            entry,
            meeting,
            &active.members,
            &contacts,
            &mut it,
        ) {
            warnings.error(entry.entity, &error.into());
        }
        let is_news = |shove: &ControllerShoved| {
            !it.memory.is_shoved || shove.speed > IMPACT_SPEED * length_unit
        };
        events.shoves.extend(it.output.shove.filter(is_news));
        it.memory.is_shoved = it.output.shove.is_some();
        (it.last.state, it.last.memory) = (*it.state, *it.memory);
    }
}

fn meet(
    physics: &mut Physics,
    entry: &ActiveController,
    meeting: &Meeting,
    members: &CrowdMembers,
    contacts: &[avoidance_core::Contact<Entity>],
    written: &mut WrittenItem,
) -> Result<(), Error> {
    let (step, mut state, output) = (&meeting.bodies, meeting.end, &mut *written.output);
    let found = {
        let scenery = physics.p0();
        let view =
            (scenery.view(entry.entity, entry.collider.layers)).excluding_all(&members.colliders);
        // A controller that is a sensor stops nothing.
        let world = scenery.obstacles(view, entry.entity, |_| entry.collider.is_solid);
        let rules = scenery
            .surfaces
            .rules()
            .filter(|_| written.state.character.is_some());
        let solids = rules.map(|rules| meeting.character.solid_parts(&world, &state, rules));
        let solid: &dyn PhysicsQuery<ColliderId = Entity> = solids.as_ref().map_or(&world, |it| it);
        let ground = output.walkable_ground().as_ref().map(to_core);
        step.find_contacts(solid, &scenery, &state, contacts, ground)
    };
    let shove = found.apply(&mut physics.p1(), &mut state, &mut written.memory.mass)?;
    output.shove = shove.map(|it| to_event(entry.entity, &it));
    if state.velocity() != meeting.end.velocity() {
        output.velocity = state.velocity().to_bevy();
        output.velocity_along_ground = meeting.character.velocity_along_ground(&state).to_bevy();
        written.state.character = written.state.character.and(Some(state));
    }
    Ok(())
}

fn to_core(contact: &Contact) -> avoidance_core::Contact<Entity> {
    avoidance_core::Contact::new(
        contact.collider,
        contact.point.to_core(),
        contact.normal.to_core(),
    )
}

fn to_event(entity: Entity, shove: &Shove<Entity>) -> ControllerShoved {
    ControllerShoved {
        entity,
        contact: avoidance_core::Contact::new(shove.collider, shove.point, shove.normal).into(),
        impulse: shove.impulse,
        speed: shove.speed,
    }
}
