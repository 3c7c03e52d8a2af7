//! Follows the `o` and `g` lines of an OBJ file, to tell whose each face is.

use crate::level::{Skip, shortened};

pub(super) struct Names<'a> {
    skip: Skip<'a>,
    object: Name,
    group: Name,
    /// The name of each run of kept faces, and how many it has.
    pub runs: Vec<(String, usize)>,
    pub skipped: usize,
}

#[derive(Default)]
struct Name {
    text: String,
    is_skipped: bool,
}

impl<'a> Names<'a> {
    pub fn new(skip: Skip<'a>) -> Self {
        Self {
            skip,
            object: Name::default(),
            group: Name::default(),
            runs: Vec::new(),
            skipped: 0,
        }
    }

    pub fn begin_object(&mut self, name: &str) {
        self.object = self.name(name, (self.skip)(name));
        self.group = Name::default();
    }

    /// The line may be one name with spaces, or the names of several groups.
    pub fn begin_group(&mut self, names: &str) {
        let is_skipped = (self.skip)(names) || names.split_whitespace().any(self.skip);
        self.group = self.name(names, is_skipped);
    }

    /// Counts a face, unless it is to be left out. Tells whether it is kept.
    pub fn add_face(&mut self) -> bool {
        if self.object.is_skipped || self.group.is_skipped {
            return false;
        }
        // Where a file has both, its groups mostly stand for materials.
        let name = match self.object.text.is_empty() {
            true => &self.group.text,
            false => &self.object.text,
        };
        match self.runs.last_mut() {
            Some((last, faces)) if last == name => *faces += 1,
            _ => self.runs.push((name.clone(), 1)),
        }
        true
    }

    fn name(&mut self, text: &str, is_skipped: bool) -> Name {
        self.skipped += usize::from(is_skipped);
        let text = shortened(text);
        Name { text, is_skipped }
    }
}
