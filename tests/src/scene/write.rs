use avoidance_core::Motor;

use super::{Expect, Probe, Scene, SceneError};

impl Scene {
    /// The scene as a file that reads back to the same value. Keys at their defaults are left out.
    ///
    /// # Errors
    /// If a mesh's path is not Unicode.
    pub fn to_toml(&self) -> Result<String, SceneError> {
        let scene_defaults = text(&Scene::default())?;
        let (expect_defaults, probe_defaults) =
            (text(&Expect::default())?, text(&Probe::default())?);
        let motor_defaults = text(&Motor::default())?;
        let mut sections = Vec::new();
        // The serialiser parts tables by an empty line, and starts each with its header.
        for section in text(self)?.split("\n\n") {
            let header = section.lines().next().filter(|line| line.starts_with('['));
            let defaults = match header {
                None | Some("[frame]" | "[sweep]") => scene_defaults.as_str(),
                Some("[[expect]]") => &expect_defaults,
                Some("[motor]") => &motor_defaults,
                Some("[[probe]]") => &probe_defaults,
                Some(_) => "",
            };
            let is_default =
                |line: &&str| Some(*line) != header && defaults.lines().any(|d| d == *line);
            let lines: Vec<_> = section.lines().filter(|line| !is_default(line)).collect();
            if !matches!(lines[..], [] | ["[frame]" | "[sweep]"]) {
                sections.push(lines.join("\n") + "\n");
            }
        }
        Ok(sections.join("\n"))
    }
}

fn text(value: &impl serde::Serialize) -> Result<String, SceneError> {
    toml::to_string(value).map_err(SceneError::new)
}
