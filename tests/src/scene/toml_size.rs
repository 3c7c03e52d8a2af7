//! Refuses a scene's text that would take too much memory to parse, without parsing it.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::SceneError;

/// A parsed number takes about 150 bytes, and a list up to 400.
const MAX_VALUES: usize = 3_000_000;
/// A parsed table takes over 1,000 bytes, even with one key.
const MAX_TABLES: usize = 300_000;
/// Every sign, word, space and line end takes about 50 bytes.
const MAX_TOKENS: usize = 12_000_000;

pub(super) fn check(text: &str) -> Result<(), SceneError> {
    let mut counts = Counts::default();
    for token in Source::new(text).lex() {
        counts.add(token.kind());
        if let Some((limit, what)) = counts.exceeded() {
            return Err(SceneError::new(format!(
                "is over the limit of {limit} {what}: put large geometry in a .glb or .obj file"
            )));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Counts {
    tokens: usize,
    values: usize,
    tables: usize,
    /// How many brackets are open.
    depth: usize,
    /// Whether the line has come to its `=`. Before that, a bracket starts a table's header.
    is_in_value: bool,
    /// The dots of the present key or number. Each dot of a key may make a table.
    dots: usize,
}

impl Counts {
    fn add(&mut self, token: TokenKind) {
        self.tokens += 1;
        match token {
            TokenKind::Dot => self.dots += 1,
            TokenKind::Equals => {
                self.tables += std::mem::take(&mut self.dots);
                (self.values, self.is_in_value) = (self.values + 1, true);
            }
            TokenKind::Comma => (self.values, self.dots) = (self.values + 1, 0),
            TokenKind::LeftCurlyBracket => {
                (self.tables, self.depth) = (self.tables + 1, self.depth + 1)
            }
            TokenKind::LeftSquareBracket => {
                (self.values, self.depth) = (self.values + 1, self.depth + 1)
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                self.depth = self.depth.saturating_sub(1);
                if !self.is_in_value && self.depth == 0 {
                    self.tables += 1 + std::mem::take(&mut self.dots);
                }
            }
            TokenKind::Newline if self.depth == 0 => (self.is_in_value, self.dots) = (false, 0),
            _ => {}
        }
    }

    fn exceeded(&self) -> Option<(usize, &'static str)> {
        let limits = [
            (self.values, MAX_VALUES, "values"),
            (self.tables, MAX_TABLES, "tables"),
            (self.tokens, MAX_TOKENS, "words, signs and lines"),
        ];
        let over = limits.into_iter().find(|(count, limit, _)| count > limit);
        over.map(|(_, limit, what)| (limit, what))
    }
}
