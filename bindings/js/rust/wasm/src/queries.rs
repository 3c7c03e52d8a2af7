//! Questions about the world, and about a member's surroundings. Each reads its arguments and writes its answer.

use avoidance_parry::controller::{Controller, Queries, Stepper};
use avoidance_parry::glam::Vec3;
use avoidance_parry::{Contact, Error, Fit, Hit, Host, Piece, Ray, Settings, Swept};
use wasm_bindgen::prelude::*;

use crate::error::succeeds;
use crate::exchange::{Reader, Writer};
use crate::group::RawGroup;
use crate::report::{Id, write_state};
use crate::settings::ANCHORS;
use crate::world::RawWorld;

type Question<'a> = dyn FnMut(&Queries<RawWorld>, &mut Reader) -> Result<(), Error> + 'a;

#[wasm_bindgen]
impl RawGroup {
    pub fn ground_below(&self, world: &RawWorld, index: usize) -> bool {
        self.ask(world, index, &mut |queries, reader| {
            Writer::default().optional(queries.ground_below(reader.number())?, |writer, it| {
                world.write_contact(writer, &it.contact);
                writer.number(it.distance);
                writer.number(it.is_walkable);
            });
            Ok(())
        })
    }

    pub fn touching(&self, world: &RawWorld, index: usize) -> bool {
        self.ask(world, index, &mut |queries, reader| {
            let hits = queries.touching(reader.number())?;
            Writer::default().list(&hits, |writer, hit| world.write_hit(writer, hit));
            Ok(())
        })
    }

    pub fn fits(&self, world: &RawWorld, index: usize) -> bool {
        self.ask(world, index, &mut |queries, reader| {
            Writer::default().number(queries.fits(reader.vector(), reader.number())? == Fit::Fits);
            Ok(())
        })
    }

    pub fn nearest_fit(&self, world: &RawWorld, index: usize) -> bool {
        self.ask(world, index, &mut |queries, reader| {
            let place = queries.nearest_fit(reader.vector(), reader.number())?;
            Writer::default().optional(place, Writer::vector);
            Ok(())
        })
    }

    pub fn sweep(&self, world: &RawWorld, index: usize) -> bool {
        self.ask(world, index, &mut |queries, reader| {
            world.write_sweep(&queries.sweep(reader.vector(), reader.vector())?);
            Ok(())
        })
    }

    /// Reads a height, and takes it if there is room. Writes the state, and whether there was.
    pub fn resize(&self, world: &RawWorld, index: usize, anchor: usize) -> bool {
        let (height, mut resized) = (Reader::default().number(), None);
        let scale = self.members[index].borrow().controller.settings().scale;
        let has_worked = self.ask(world, index, &mut |queries, _| {
            (queries.resized(height * scale, ANCHORS[anchor])).map(|it| resized = it)
        });
        let member = &mut *self.members[index].borrow_mut();
        if let Some(state) = resized {
            member.controller.state_mut().character = state;
            member.kept_height =
                Some(height).filter(|&it| it != member.controller.settings().height);
        }
        write_state(&member.controller).number(resized.is_some());
        has_worked
    }

    /// Reads a ray. A `shooter` that is no member's index is nobody.
    pub fn raycast(&self, world: &RawWorld, shooter: usize) -> bool {
        let mut reader = Reader::default();
        let mut ray = Ray::new(reader.vector(), reader.vector(), reader.number())
            .with_mask(reader.integer())
            .with_teams(reader.integer())
            .with_triggers(reader.flag());
        ray.shooter = self.stepper.id(shooter);
        succeeds(|| {
            Writer::default().optional(self.stepper.ray(world, ray)?, |writer, it| {
                world.write_hit(
                    writer,
                    &Hit::new(it.collider, it.distance, it.point, it.normal),
                );
                write_triangle(writer, it.piece);
            });
            Ok(())
        })
    }
}

impl RawGroup {
    fn ask(&self, world: &RawWorld, index: usize, question: &mut Question) -> bool {
        let member = self.members[index].borrow();
        let queries = self.stepper.queries(world, index, &member.controller);
        succeeds(|| Ok(question(&queries, &mut Reader::default())?))
    }
}

#[wasm_bindgen]
impl RawWorld {
    /// Reads a radius, a start and a displacement. The sphere is a character of that size, so it heeds surfaces.
    pub fn sweep_sphere(&self, mask: u32) -> bool {
        let mut reader = Reader::default();
        let (radius, nobody) = (reader.number(), Stepper::default());
        let mut settings = Settings::new(radius, 2.0 * radius).with_mask(mask);
        settings.config.max_step = 0.0;
        let feet = reader.vector() - Vec3::Y * radius;
        succeeds(|| {
            let sphere = Controller::new(settings, feet)?;
            let mut swept = nobody
                .queries(self, 0, &sphere)
                .sweep(feet, reader.vector())?;
            swept.position.y += radius;
            self.write_sweep(&swept);
            Ok(())
        })
    }

    /// Reads a point and a normal on the collider in `slot`.
    pub fn triangle_at(&self, slot: usize) {
        let mut reader = Reader::default();
        let contact = Contact::new(self.handles[slot], reader.vector(), reader.vector());
        write_triangle(&mut Writer::default(), self.piece_at(&contact));
    }
}

impl RawWorld {
    fn write_sweep(&self, swept: &Swept<Id>) {
        let mut writer = Writer::default();
        writer.vector(swept.position);
        writer.optional(swept.hit.as_ref(), |writer, hit| {
            self.write_hit(writer, hit)
        });
    }
}

fn write_triangle(writer: &mut Writer, piece: Piece) {
    writer.number(match piece {
        Piece::Triangle(index) => f64::from(index),
        _ => -1.0,
    });
}
