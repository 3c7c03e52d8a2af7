//! Writes states, reports and contacts, as `src/report.ts` and `src/results.ts` read them.

use avoidance_parry::controller::Controller;
use avoidance_parry::glam::Vec3;
use avoidance_parry::{ColliderHandle, Contact, Crossing, CrowdId, Hit, Observer, Status};

use crate::character::Member;
use crate::error::Failure;
use crate::exchange::Writer;
use crate::world::RawWorld;

pub type Id = CrowdId<ColliderHandle>;

/// A step at a wall draws two lines for each stride. More would not fit the exchange.
const MAX_LINES: usize = 16;

pub fn write_state(controller: &Controller<ColliderHandle>) -> Writer {
    let (mut writer, state) = (Writer::default(), &controller.state().character);
    writer.vector(state.position());
    writer.vector(state.velocity());
    writer.vector(state.inherited_velocity());
    writer.vector(state.up());
    writer.vector(controller.report().smoothed_position(0.0));
    writer.vector(controller.report().smoothed_position(1.0));
    writer.number(state.height());
    writer.number(controller.state().radius);
    writer.number(state.is_grounded());
    writer
}

impl RawWorld {
    pub(crate) fn write_report(&self, member: &Member) -> Result<(), Failure> {
        let report = member.controller.report();
        if let Some(error) = report.error {
            return Err(error.into());
        }
        let (stepped, writer) = (&report.stepped, &mut write_state(&member.controller));
        writer.number(report.jumped);
        writer.number(stepped.landed());
        writer.number(stepped.left_ground());
        writer.number(stepped.hit_ceiling());
        writer.number(matches!(stepped.status(), Status::Stuck { .. }));
        writer.numbers(&[stepped.impact_speed(), stepped.step_height(), report.yaw]);
        writer.numbers(&stepped.turn().to_array());
        writer.vector(report.velocity);
        writer.vector(report.world_velocity);
        self.write_contacts(writer, member);
        let mut lines = Lines(Vec::new());
        if member.has_debug_lines {
            report.replay(&mut lines);
        }
        writer.list(&lines.0[..lines.0.len().min(MAX_LINES)], |writer, it| {
            writer.number(it.0);
            writer.vector(it.1);
            writer.vector(it.2);
        });
        writer.list(report.trigger_events(), |writer, it| {
            self.write_id(writer, CrowdId::World(it.sensor));
            writer.number(it.crossing == Crossing::Entered);
        });
        self.write_sensors(writer, report.triggers());
        Ok(())
    }

    fn write_contacts(&self, writer: &mut Writer, member: &Member) {
        let report = member.controller.report();
        let stepped = &report.stepped;
        for contact in [stepped.ground().contact(), stepped.wall()] {
            writer.optional(contact, |writer, it| self.write_contact(writer, &it));
        }
        let hits = [
            (stepped.pushed_by()).map(|it| Hit::new(it.collider, it.depth, it.point, it.normal)),
            (report.ledge).map(|it| Hit::new(it.collider, it.overhang, it.point, it.outward)),
        ];
        for hit in hits {
            writer.optional(hit, |writer, it| self.write_hit(writer, &it));
        }
        writer.optional(report.shove, |writer, it| {
            let collider = CrowdId::World(it.collider);
            self.write_contact(writer, &Contact::new(collider, it.point, it.normal));
            writer.numbers(&[it.impulse, it.speed]);
        });
        writer.optional(report.resize_blocker, |writer, it| {
            self.write_id(writer, it)
        });
        writer.list(stepped.contacts(), |writer, it| {
            self.write_contact(writer, it)
        });
    }

    pub(crate) fn write_sensors(&self, writer: &mut Writer, sensors: &[ColliderHandle]) {
        writer.list(sensors, |writer, &it| {
            self.write_id(writer, CrowdId::World(it))
        });
    }

    /// A collider's slot, or the complement of a member's index. No slot has the number of a removed one.
    fn write_id(&self, writer: &mut Writer, id: Id) {
        writer.number(match id {
            CrowdId::World(handle) => self.slot(handle).map_or(i32::MAX, |it| it as i32),
            CrowdId::Member(member) => !(member.index() as i32),
        });
    }

    pub(crate) fn write_contact(&self, writer: &mut Writer, contact: &Contact<Id>) {
        self.write_id(writer, contact.collider);
        writer.vector(contact.point);
        writer.vector(contact.normal);
    }

    pub(crate) fn write_hit(&self, writer: &mut Writer, hit: &Hit<Id>) {
        self.write_contact(writer, &Contact::new(hit.collider, hit.point, hit.normal));
        writer.number(hit.distance);
    }
}

/// Each is whether it is a slip, its start and its end.
struct Lines(Vec<(bool, Vec3, Vec3)>);

impl Observer<Id> for Lines {
    fn blocked(&mut self, start: Vec3, stop: Vec3) {
        self.0.push((false, start, stop));
    }

    fn slipped(&mut self, start: Vec3, end: Vec3) {
        self.0.push((true, start, end));
    }
}
