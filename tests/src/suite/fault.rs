use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::play::Failure;
use crate::scene::Collider;
use crate::{Ability, Scene};

/// What a backend got wrong, with a scene that shows it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// The clause that it breaks.
    pub clause: String,
    /// The tick on which it does, or 0 before the first.
    pub tick: u32,
    /// What should have happened.
    pub expected: String,
    /// What did.
    pub actual: String,
    /// The usual mistake that gives this very answer, if there is one.
    pub cause: Option<&'static str>,
    /// If the engine cannot do better, one of these in its `LACKS` skips what rests on it.
    pub abilities: Vec<Ability>,
    /// Which variant of the scenario's sweep it is, if any.
    pub variant: Option<String>,
    /// [`check`](super::check) fails on this.
    pub scene: Scene,
}

impl Fault {
    pub(super) fn new(
        scene: &Scene,
        clause: impl Display,
        expected: impl Display,
        actual: impl Display,
    ) -> Box<Self> {
        Box::new(Self {
            clause: clause.to_string(),
            tick: 0,
            expected: expected.to_string(),
            actual: actual.to_string(),
            cause: None,
            abilities: Vec::new(),
            variant: None,
            scene: scene.clone(),
        })
    }

    pub(super) fn of_play(scene: &Scene, failure: &Failure) -> Box<Self> {
        let mut fault = Self::new(scene, failure.clause, &failure.expected, &failure.actual);
        fault.tick = failure.tick;
        fault
    }

    /// Blames the shape of a collider that the engine has refused.
    pub(super) fn of_collider(mut self: Box<Self>, index: usize) -> Box<Self> {
        let shape = self.scene.colliders[index].shape.clone();
        self.abilities = Scene::of([Collider::new(shape)]).abilities();
        self
    }

    /// Writes the scene as `name.toml` in `folder`, and gives its path.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn write(&self, folder: &Path, name: &str) -> io::Result<PathBuf> {
        let path = folder.join(format!("{name}.toml"));
        let comment: String = (self.to_string().lines())
            .flat_map(|line| ["# ", line, "\n"])
            .collect();
        fs::create_dir_all(folder)?;
        let scene = self.scene.to_toml().map_err(io::Error::other)?;
        fs::write(&path, comment + &scene)?;
        Ok(path)
    }
}

impl Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "clause:   {}", self.clause)?;
        if let Some(variant) = &self.variant {
            writeln!(formatter, "variant:  {variant}")?;
        }
        writeln!(formatter, "tick:     {}", self.tick)?;
        writeln!(formatter, "expected: {}", self.expected)?;
        write!(formatter, "actual:   {}", self.actual)?;
        if let Some(cause) = self.cause {
            write!(formatter, "\ncause:    {cause}")?;
        }
        if !self.abilities.is_empty() {
            let names: Vec<_> = self
                .abilities
                .iter()
                .map(|it| format!("Ability::{it:?}"))
                .collect();
            let names = names.join(" or ");
            write!(
                formatter,
                "\nability:  if the engine cannot do this, add {names} to `LACKS`"
            )?;
        }
        Ok(())
    }
}

impl std::error::Error for Fault {}
