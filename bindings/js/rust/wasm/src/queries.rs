//! A character's questions about its surroundings. Each reads its arguments and writes its answer.

use avoidance_parry::{Character, CharacterState, Error, Fit, View};
use wasm_bindgen::prelude::*;

use crate::character::RawCharacter;
use crate::error::succeeds;
use crate::exchange::{Reader, Writer};
use crate::world::RawWorld;

#[wasm_bindgen]
impl RawCharacter {
    pub fn ground_below(&self, world: &RawWorld) -> bool {
        self.ask(world, |character, view, state, reader| {
            let below = character.ground_below(view, state, reader.number())?;
            Writer::default().optional(below, |writer, it| {
                world.write_contact(writer, &it.contact);
                writer.number(it.distance);
                writer.number(it.is_walkable);
            });
            Ok(())
        })
    }

    pub fn touching(&self, world: &RawWorld) -> bool {
        self.ask(world, |character, view, state, reader| {
            let hits = character.touching(view, state, reader.number())?;
            Writer::default().list(&hits, |writer, hit| world.write_hit(writer, hit));
            Ok(())
        })
    }

    pub fn fits(&self, world: &RawWorld) -> bool {
        self.ask(world, |character, view, state, reader| {
            let fit = character.fits(view, state, reader.vector(), reader.number())?;
            Writer::default().number(fit == Fit::Fits);
            Ok(())
        })
    }

    pub fn nearest_fit(&self, world: &RawWorld) -> bool {
        self.ask(world, |character, view, state, reader| {
            let place = character.nearest_fit(view, state, reader.vector(), reader.number())?;
            Writer::default().optional(place, Writer::vector);
            Ok(())
        })
    }

    pub fn sweep(&self, world: &RawWorld) -> bool {
        self.ask(world, |character, view, state, reader| {
            world.write_sweep(&character.sweep(view, state, reader.vector(), reader.vector())?);
            Ok(())
        })
    }
}

impl RawCharacter {
    fn ask(
        &self,
        world: &RawWorld,
        question: impl FnOnce(&Character, &View, &CharacterState, &mut Reader) -> Result<(), Error>,
    ) -> bool {
        let walker = self.0.borrow();
        let (character, view) = (&walker.settings.character, world.view(walker.settings.mask));
        succeeds(|| {
            Ok(question(
                character,
                &view,
                &walker.state,
                &mut Reader::default(),
            )?)
        })
    }
}
