//! Reads each controller's body and capsule.

use bevy_rapier3d::geometry::ColliderView;
use bevy_rapier3d::plugin::context::{DefaultRapierContext, RapierContextSimulation};
use bevy_rapier3d::prelude::*;

use super::bevy::ecs::lifecycle::HookContext;
use super::bevy::ecs::query::QueryData;
use super::bevy::ecs::system::SystemParam;
use super::bevy::ecs::world::DeferredWorld;
use super::bevy::prelude::*;
use super::parry::shape::Shape;
use super::places::Place;
use super::plugin::capsule::{
    Body, CapsuleCollider, DEFAULT_LENGTH, DEFAULT_RADIUS, Layers, LocalCapsule,
};
use super::plugin::error::ControllerError;
use super::plugin::member::Member;
use super::plugin::prepare::Asked;
use super::plugin::timestep::PendingTime;
use super::plugin::warnings::Warnings;
use super::step::{InContext, Parts, PartsItem, Stepper};
use super::{ControllerOutput, bevy_ecs};

/// Brings the components that bevy_rapier needs on a controller.
#[derive(Component, Default)]
#[require(RigidBody::KinematicPositionBased, Place)]
pub struct OwnBody;

pub fn add_default_capsule(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.commands().queue(move |world: &mut World| {
        let mut contexts =
            world.query_filtered::<&RapierContextSimulation, With<DefaultRapierContext>>();
        let unit = contexts
            .single(world)
            .map_or(1.0, |it| it.integration_parameters.length_unit);
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.insert_if_new(Collider::capsule_y(
                DEFAULT_LENGTH * unit / 2.0,
                DEFAULT_RADIUS * unit,
            ));
        }
    });
}

#[derive(QueryData)]
pub(super) struct BodyData {
    entity: Entity,
    kind: Option<&'static RigidBody>,
    place: &'static Place,
    collider: Option<&'static Collider>,
    handle: Option<(
        &'static RapierColliderHandle,
        &'static RapierContextEntityLink,
    )>,
    groups: Option<&'static CollisionGroups>,
    locks: Option<&'static LockedAxes>,
    is_sensor: Has<Sensor>,
    is_collider_disabled: Has<ColliderDisabled>,
    is_disabled: Has<RigidBodyDisabled>,
}

impl BodyDataItem<'_, '_> {
    fn read(&self, length_unit: f32) -> Result<Body, ControllerError> {
        let kind = self.kind.ok_or(ControllerError::Missing("RigidBody"))?;
        if *kind != RigidBody::KinematicPositionBased {
            let why = format!(
                "its body is `RigidBody::{kind:?}`, and must be `RigidBody::KinematicPositionBased`"
            );
            return Err(ControllerError::BadBody(why));
        }
        let (capsule, groups) = (self.capsule()?, self.groups.copied().unwrap_or_default());
        let (position, rotation) = self.place.pose().ok_or(ControllerError::ColliderPending)?;
        let locks = [
            LockedAxes::TRANSLATION_LOCKED_X,
            LockedAxes::TRANSLATION_LOCKED_Y,
            LockedAxes::TRANSLATION_LOCKED_Z,
        ];
        let is_free = |lock| f32::from(self.locks.is_none_or(|it| !it.contains(lock)));
        let collider = CapsuleCollider {
            entity: self.entity,
            place: default(),
            capsule,
            layers: Layers {
                memberships: groups.memberships.bits(),
                filters: groups.filters.bits(),
            },
            is_solid: !self.is_sensor && !self.is_collider_disabled,
        };
        Ok(Body {
            position,
            rotation,
            collider,
            free_axes: locks.map(is_free).into(),
            length_unit,
        })
    }

    fn capsule(&self) -> Result<LocalCapsule, ControllerError> {
        let collider = self.collider.ok_or(ControllerError::Missing("Collider"))?;
        let shape: &dyn Shape = match collider.as_unscaled_typed_shape() {
            ColliderView::Capsule(it) => it.raw,
            ColliderView::Ball(it) => it.raw,
            _ => &*collider.raw,
        };
        let capsule = LocalCapsule::of(shape, collider.scale(), default())?;
        let why = || ControllerError::BadBody("its capsule must lie on the entity's Y axis".into());
        (capsule.is_upright() && capsule.center.xz() == Vec2::ZERO)
            .then_some(capsule)
            .ok_or_else(why)
    }

    /// Hands its body over to `stepper`, unless that has it.
    fn attach(
        &self,
        member: &mut Member,
        body: &Body,
        context: &mut PartsItem,
        stepper: &mut Stepper,
    ) -> Result<(), ControllerError> {
        let (handle, link) = self.handle.ok_or(ControllerError::ColliderPending)?;
        if link.0 != context.entity {
            return Err(ControllerError::BadBody(
                "it is not in the default rapier context".into(),
            ));
        }
        let own = match member
            .attachment
            .take()
            .filter(|it| it.collider() == handle.0)
        {
            Some(own) => own,
            None => {
                stepper
                    .rapier
                    .attach(context.sets(), handle.0, *member.controller.settings())?
                    .1
            }
        };
        // A crouch leaves the entity where it is.
        member
            .attachment
            .insert(own)
            .set_origin_height(-body.collider.capsule.feet().y);
        Ok(())
    }
}

#[derive(SystemParam)]
pub struct Capsules<'w, 's> {
    bodies: Query<'w, 's, (BodyData, &'static Member)>,
    simulation: InContext<'w, 's, &'static RapierContextSimulation>,
}

impl Capsules<'_, '_> {
    pub fn body(&self, controller: Entity) -> Option<Body> {
        let (data, member) = self.bodies.get(controller).ok()?;
        let mut body = data
            .read(self.simulation.integration_parameters.length_unit)
            .ok()?;
        // The `Collider` keeps the size that the game gave it.
        if member.position.is_some() {
            let (state, capsule) = (member.controller.state(), &mut body.collider.capsule);
            *capsule = capsule.resized(state.radius, state.character.height());
        }
        Some(body)
    }
}

/// Gives a turn to each controller that is set up rightly.
pub(super) fn prepare(
    mut controllers: Query<(Asked, BodyData, Option<&mut ControllerOutput>)>,
    mut context: InContext<Parts>,
    (mut stepper, pending): (ResMut<Stepper>, Res<PendingTime>),
    mut warnings: Warnings,
) {
    let length_unit = context.simulation.integration_parameters.length_unit;
    for (mut asked, data, output) in &mut controllers {
        asked.member.turn = None;
        if data.is_disabled {
            output
                .into_iter()
                .for_each(|mut it| ControllerOutput::stop(&mut it));
            continue;
        }
        let prepared = data.read(length_unit).and_then(|body| {
            asked.prepare(&body, false, pending.seconds)?;
            data.attach(&mut asked.member, &body, &mut context, &mut stepper)
        });
        if let Err(error) = prepared {
            asked.member.turn = None;
            warnings.error(data.entity, &error);
        }
    }
}
