//! Keeps a draft that has worked, and finds the triggers and bodies that it has met.

use alloc::vec::Vec;
use core::fmt::Debug;

use crate::contract::{Empty, PhysicsQuery};
use crate::controller::data::Controller;
use crate::controller::host::{Host, Viewer};
use crate::error::Error;
use crate::geometry::Capsule;
use crate::push::{BodyContacts, DynamicBodies, MassState};

/// The smoothed position makes up this share of its lag on stairs in a second, at least.
const STAIR_SMOOTHING: f32 = 12.0;

impl<Id: Copy + Eq + Debug> Controller<Id> {
    #[inline]
    pub(super) fn commit<H: Host<Id = Id>>(
        &mut self,
        host: &H,
        index: usize,
        meetings: &mut Vec<(usize, BodyContacts<Id>)>,
    ) {
        self.spend_controls();
        let viewer = Viewer::new(Some(index), self.settings.mask);
        if let Err(error) = self
            .draft
            .outcome
            .and_then(|()| self.find_triggers(host, viewer))
        {
            return self.report.stop(Some(error));
        }
        self.smooth();
        (self.state, self.report.error, self.report.shove) = (self.draft.state, None, None);
        if self.draft.bodies.is_some()
            && let Some(contacts) = self.find_bodies(host, viewer)
        {
            return meetings.push((index, contacts));
        }
        self.state.bodies = MassState::default();
        self.round();
    }

    /// Gives the bodies of `contacts` their impulses.
    pub(super) fn meet(
        &mut self,
        contacts: BodyContacts<Id>,
        bodies: &mut (impl DynamicBodies<ColliderId = Id> + ?Sized),
    ) {
        match contacts.apply(bodies, &mut self.state.character, &mut self.state.bodies) {
            Ok(shove) => self.report.shove = shove,
            Err(error) => self.report.error = Some(error),
        }
        self.round();
    }

    #[inline]
    fn round(&mut self) {
        if self.settings.rounds_state {
            self.state = self.state.rounded();
        }
    }

    #[inline]
    fn find_triggers<H: Host<Id = Id>>(&mut self, host: &H, viewer: Viewer) -> Result<(), Error> {
        if let Some(restored) = self.report.triggers.restored {
            self.catch_up_before_teleport(host, viewer, &restored)?;
            // A replay meets motions again that are new to the restored state.
            if self.draft.state.character.stamp != self.state.character.stamp {
                self.report.triggers.stamps.clear();
            }
        }
        let sensors = self
            .settings
            .detects_triggers
            .then(|| {
                host.sensors(Viewer {
                    end: Some(self.draft.state.capsule().bounds()),
                    ..viewer
                })
            })
            .flatten();
        let (tracker, nothing) = (&mut self.report.triggers, Empty::new());
        let sensors: &dyn PhysicsQuery<ColliderId = Id> = match &sensors {
            Some(sensors) => sensors,
            None if tracker.rests() => return Ok(()),
            None => &nothing,
        };
        tracker.begin(self.draft.start.as_vec3());
        self.report.trace.replay(tracker);
        tracker
            .finish(sensors, &self.draft.state.capsule(), self.draft.input.dt)
            .map(drop)
    }

    /// Finds the triggers of the capsule that a rollback has `restored`, if a teleport has followed. That crosses them as any other.
    #[cold]
    fn catch_up_before_teleport<H: Host<Id = Id>>(
        &mut self,
        host: &H,
        viewer: Viewer,
        restored: &Capsule,
    ) -> Result<(), Error> {
        if restored.origin() != self.position()
            && self.settings.detects_triggers
            && let Some(sensors) = host.sensors(viewer)
        {
            (self.report.triggers).finish(&sensors, restored, 0.0)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn find_bodies<H: Host<Id = Id>>(&self, host: &H, viewer: Viewer) -> Option<BodyContacts<Id>> {
        let (step, bodies) = (self.draft.bodies.as_ref()?, host.bodies()?);
        let (state, stepped) = (&self.state.character, &self.report.stepped);
        let blockers = stepped
            .contacts()
            .iter()
            .filter_map(|it| it.collider.into());
        step.may_meet(bodies, state, blockers).then_some(())?;
        let world = host.solids(viewer);
        let rules = host.surfaces().filter(|_| self.controls.mode.has_ground());
        let parts = rules.map(|rules| self.tuning.character.solid_parts(&world, state, rules));
        let solids: &dyn PhysicsQuery<ColliderId = Id> = parts.as_ref().map_or(&world, |it| it);
        let nothing = Empty::new();
        let is_ghost = viewer.member.is_some_and(|it| !host.stops_bodies(it));
        let solids = if is_ghost { &nothing } else { solids };
        let ground = stepped.ground().contact().filter(|_| state.is_grounded());
        Some(step.find_contacts(solids, bodies, state, stepped.contacts(), ground))
    }

    /// Takes this tick's steps out of the position that is shown, and lets that catch up.
    #[inline]
    fn smooth(&mut self) {
        let (report, now) = (&mut self.report, &self.draft.state.character);
        let (config, was) = (self.tuning.character.config(), report.stair_offset);
        let most = config.max_step.max(config.snap);
        let (lag, dt) = (was - report.stepped.step_height(), self.draft.input.dt);
        // A run catches up by its way and not by the time, or it would lag by more than a step.
        let speed = || report.velocity.reject_from_normalized(now.up).length();
        let lag = match lag != 0.0 && most > 0.0 {
            true => (lag / (1.0 + STAIR_SMOOTHING.max(speed() / most) * dt)).clamp(-most, most),
            false => 0.0,
        };
        report.stair_offset = if lag.abs() > config.mover.tolerance {
            lag
        } else {
            0.0
        };
        report.shown = [
            self.draft.start.as_vec3() + self.state.character.up * was,
            now.position + now.up * report.stair_offset,
        ];
    }
}
