//! Reads an input log as JSON from standard input, and plays it as a native server would: through the Rust
//! library alone, with none of the bindings. Prints each character's saved state after each tick, in hex.

mod log;

use std::error::Error;
use std::io::{BufWriter, Write, stdin, stdout};

use avoidance_parry::controller::Controller;
use avoidance_parry::{Characters, Collider, ColliderHandle, Controls, Settings, World};

use crate::log::{Command, Log};

type Failure = Box<dyn Error>;

fn main() -> Result<(), Failure> {
    let log: Log = serde_json::from_reader(stdin().lock())?;
    let mut world = World::new();
    let mut handles = Vec::new();
    for entry in &log.colliders {
        let collider = Collider::new(entry.shape.build()?)
            .with_position(entry.position)
            .with_rotation(entry.rotation);
        handles.push(world.insert(collider)?);
    }
    // Each loner is alone in its own set, and the last set is the crowd.
    let mut sets = vec![Characters::new(); log.loners + 1];
    let mut people = Vec::new();
    for (index, person) in log.people.iter().enumerate() {
        let settings = Settings::new(person.radius, person.height).with_mass(person.mass);
        let settings = if index < log.loners {
            settings
        } else {
            settings.yielding()
        };
        let set = index.min(log.loners);
        people.push((set, sets[set].spawn(settings, person.position)?));
    }
    let mut output = BufWriter::new(stdout().lock());

    for tick in &log.ticks {
        for to in &tick.moves {
            world.move_to(handles[to.collider], to.position, to.rotation, tick.dt)?;
        }
        for (&(set, id), command) in people.iter().zip(&tick.commands) {
            obey(&mut sets[set][id], command);
        }
        for set in &mut sets {
            set.step(&world, tick.dt)?;
        }
        for &(set, id) in &people {
            for byte in postcard::to_allocvec(sets[set][id].state())? {
                write!(output, "{byte:02x}")?;
            }
            writeln!(output)?;
        }
    }
    Ok(output.flush()?)
}

fn obey(person: &mut Controller<ColliderHandle>, command: &Command) {
    if let Some(velocity) = command.knock_back {
        person.state_mut().motor.knock_back(velocity, 0.25);
    }
    person.controls = Controls::new(command.stick)
        .with_jump(command.jump)
        .with_slide(command.slide)
        .with_height(command.height);
}
