//! Lets the controllers meet dynamic bodies, once all of them have moved.

use avoidance_core::{
    CharacterMass, DynamicBodies, DynamicBody, Error, MassState, PhysicsQuery, Push, Shove, glam,
};

use super::super::{AvianBodies, Contact, ToBevy, ToCore};
use super::active::{ActiveController, ActiveControllers};
use super::avian3d::prelude::*;
use super::bevy::ecs::system::SystemParam;
use super::bevy::prelude::*;
use super::events::EventQueue;
use super::members::CrowdMembers;
use super::scenery::Scenery;
use super::warnings::Warnings;
use super::{ControllerOutput, ControllerShoved, bevy_ecs, bevy_reflect};

/// A body that already presses on a controller sends another event if it closes in faster than this, in
/// metres a second.
const IMPACT_SPEED: f32 = 1.0;

/// A controller's mass toward dynamic bodies, which it has by default too. A much lighter body bounces off
/// it, and a heavier one shoves it. It is not avian's `Mass`, nor the mass of [`Yielding`](super::Yielding).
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
    active: ResMut<ActiveControllers>,
    mut outputs: Query<&mut ControllerOutput>,
    mut events: ResMut<EventQueue>,
    mut warnings: Warnings,
    mut contacts: Local<Vec<avoidance_core::Contact<Entity>>>,
) {
    let ActiveControllers {
        entries, members, ..
    } = active.into_inner();
    let (has_bodies, length_unit) = (
        physics.p0().has_dynamic_bodies(),
        physics.p0().length_unit.0,
    );
    for entry in entries {
        let Ok(mut output) = outputs.get_mut(entry.entity) else {
            continue;
        };
        if has_bodies {
            contacts.clear();
            contacts.extend(output.contacts.iter().map(to_core));
            if let Err(error) = meet(&mut physics, entry, members, &contacts, &mut output) {
                warnings.error(entry.entity, &error.into());
            }
        }
        let Some(memory) = entry.result.as_mut().map(|it| &mut it.memory) else {
            continue;
        };
        if !has_bodies {
            memory.mass = MassState::default();
        }
        let is_news =
            |it: &ControllerShoved| !memory.is_shoved || it.speed > IMPACT_SPEED * length_unit;
        events.shoves.extend(output.shove.filter(is_news));
        memory.is_shoved = output.shove.is_some();
    }
}

fn meet(
    physics: &mut Physics,
    entry: &mut ActiveController,
    members: &CrowdMembers,
    contacts: &[avoidance_core::Contact<Entity>],
    output: &mut ControllerOutput,
) -> Result<(), Error> {
    let Some(result) = &mut entry.result else {
        return Ok(());
    };
    let (step, mut state) = (&result.bodies, result.end);
    let found = {
        let scenery = physics.p0();
        let view = scenery.view(entry.entity, entry.collider.layers);
        // A controller that is a sensor stops nothing.
        let is_met = |it| !members.has_collider(it) && entry.collider.is_solid;
        let world = scenery.obstacles(view, entry.entity, is_met);
        let rules = scenery
            .surfaces
            .rules()
            .filter(|_| result.state.character.is_some());
        let solids = rules.map(|rules| result.character.solid_parts(&world, &state, rules));
        let solid: &dyn PhysicsQuery<ColliderId = Entity> = solids.as_ref().map_or(&world, |it| it);
        let ground = output.walkable_ground().as_ref().map(to_core);
        step.find_contacts(solid, &scenery, &state, contacts, ground)
    };
    let shove = found.apply(&mut physics.p1(), &mut state, &mut result.memory.mass)?;
    output.shove = shove.map(|it| to_event(entry.entity, &it));
    if state.velocity() != result.end.velocity() {
        output.velocity = state.velocity().to_bevy();
        output.velocity_along_ground = result.character.velocity_along_ground(&state).to_bevy();
        result.state.character = result.state.character.and(Some(state));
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
