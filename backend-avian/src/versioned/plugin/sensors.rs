//! The sensors that controllers cross.

use avoidance_core::{Error, Observer, SensorTracker};

use super::super::ToBevy;
use super::active::{ActiveController, ActiveControllers};
use super::bevy::prelude::*;
use super::events::EventQueue;
use super::scenery::Scenery;
use super::timestep::PendingTime;
use super::warnings::Warnings;
use super::{ControllerCrossedSensor, bevy_ecs, bevy_reflect};

/// Add it beside a [`CharacterController`](super::CharacterController), and that sends a
/// [`ControllerCrossedSensor`] for each `Sensor` on its layers that it enters or leaves, at any speed.
///
#[doc = example!()]
/// # use avoidance_avian::v0_7::{CharacterController, ControllerCrossedSensor, ControllerSensors, bevy::prelude::*};
/// fn spawn(mut commands: Commands) {
///     commands
///         .spawn((CharacterController::default(), ControllerSensors::default()))
///         .observe(|it: On<ControllerCrossedSensor>| info!("{:?} {}", it.crossing, it.sensor));
/// }
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Clone, Default, Debug)]
#[doc(alias = "trigger")]
pub struct ControllerSensors {
    #[reflect(ignore)]
    tracker: SensorTracker<Entity>,
}

impl ControllerSensors {
    /// The sensors that it is in, in the order entered.
    pub fn inside(&self) -> &[Entity] {
        self.tracker.inside()
    }

    /// Follows the controller's step, if it made one.
    fn follow(
        &mut self,
        entry: &ActiveController,
        scenery: &Scenery,
        dt: f32,
    ) -> Result<bool, Error> {
        let Some(moved) = &entry.moved else {
            return Ok(false);
        };
        let view = scenery
            .view(entry.entity, entry.collider.layers)
            .only_sensors();
        let sensors = scenery.obstacles(view, entry.entity, |_| true);
        let (start, end) = moved.capsules;
        // A rollback crosses nothing.
        if entry.is_restored {
            self.tracker.finish(&sensors, &start, 0.0)?;
        }
        self.tracker.begin(start.origin());
        for &corner in &entry.path {
            Observer::<Entity>::passed(&mut self.tracker, corner);
        }
        self.tracker.finish(&sensors, &end, dt).map(|_| true)
    }
}

pub(super) fn find_crossings(
    scenery: Scenery,
    active: Res<ActiveControllers>,
    pending: Res<PendingTime>,
    mut trackers: Query<&mut ControllerSensors>,
    mut events: ResMut<EventQueue>,
    mut warnings: Warnings,
) {
    if trackers.is_empty() {
        return;
    }
    for entry in &active.entries {
        let Ok(mut sensors) = trackers.get_mut(entry.entity) else {
            continue;
        };
        match sensors.follow(entry, &scenery, pending.seconds) {
            Ok(true) => events
                .crossings
                .extend(
                    sensors
                        .tracker
                        .events()
                        .iter()
                        .map(|it| ControllerCrossedSensor {
                            entity: entry.entity,
                            sensor: it.sensor,
                            crossing: it.crossing,
                            position: it.position.to_bevy(),
                        }),
                ),
            Ok(false) => {}
            Err(error) => warnings.error(entry.entity, &error.into()),
        }
    }
}
