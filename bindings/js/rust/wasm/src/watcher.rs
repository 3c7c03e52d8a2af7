//! What watches a character's step: its sensors and its debug lines.

use avoidance_parry::glam::Vec3;
use avoidance_parry::{Capsule, ColliderHandle, Crossing, Error, Observer, SensorTracker};

use crate::exchange::Writer;
use crate::world::RawWorld;

/// A step at a wall draws two lines for each stride. More would not fit the exchange.
const MAX_LINES: usize = 16;

struct Line {
    is_slip: bool,
    start: Vec3,
    end: Vec3,
}

#[derive(Default)]
pub struct Watcher {
    tracker: SensorTracker<ColliderHandle>,
    is_tracking: bool,
    /// The twin of JavaScript's list of the sensors that it is in.
    inside: Vec<ColliderHandle>,
    /// The slot of each sensor entered, or for one left, the complement of its index in `inside`. A
    /// sensor that was removed has no slot.
    pub crossings: Vec<i32>,
    is_drawing: bool,
    lines: Vec<Line>,
}

impl Watcher {
    pub fn begin(&mut self, world: &RawWorld, position: Vec3, is_drawing: bool) {
        self.is_tracking = world.has_sensors() || !self.inside.is_empty();
        self.is_drawing = is_drawing;
        self.lines.clear();
        self.crossings.clear();
        self.tracker.begin(position);
    }

    pub fn finish(
        &mut self,
        world: &RawWorld,
        mask: u32,
        end: &Capsule,
        dt: f32,
    ) -> Result<(), Error> {
        if !self.is_tracking {
            return Ok(());
        }
        for event in (self.tracker).finish(&world.view(mask).only_sensors(), end, dt)? {
            if event.crossing == Crossing::Entered {
                self.inside.push(event.sensor);
                self.crossings.push(world.slot(event.sensor) as i32);
            } else if let Some(index) = self.inside.iter().position(|&it| it == event.sensor) {
                self.inside.remove(index);
                self.crossings.push(!(index as i32));
            }
        }
        Ok(())
    }

    /// Drops the path that it has seen, so that sensors are met on a straight line from `position`.
    pub fn forget_path(&mut self, position: Vec3) {
        self.tracker.begin(position);
    }

    pub fn write(&self, writer: &mut Writer) {
        writer.list(&self.lines, |writer, line| {
            writer.number(line.is_slip);
            writer.vector(line.start);
            writer.vector(line.end);
        });
        writer.number(self.crossings.len() as u32);
    }

    fn draw(&mut self, is_slip: bool, start: Vec3, end: Vec3) {
        if self.is_drawing && self.lines.len() < MAX_LINES {
            self.lines.push(Line {
                is_slip,
                start,
                end,
            });
        }
    }
}

impl Observer<ColliderHandle> for Watcher {
    fn blocked(&mut self, start: Vec3, stop: Vec3) {
        self.draw(false, start, stop);
    }

    fn slipped(&mut self, start: Vec3, end: Vec3) {
        self.draw(true, start, end);
    }

    fn passed(&mut self, corner: Vec3) {
        if self.is_tracking {
            Observer::<ColliderHandle>::passed(&mut self.tracker, corner);
        }
    }
}
