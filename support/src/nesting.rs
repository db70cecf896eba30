//! A limit on how deep TOML may nest.

use toml_parser::lexer::TokenKind;

const MAX_DEPTH: usize = 16;

/// TOML text that nests too deep to be parsed safely.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("keys and brackets are nested over {MAX_DEPTH} deep")]
pub struct TooDeep {
    /// Where the limit is passed.
    pub byte: usize,
}

/// The parser limits dots and brackets apart, and together they can still overflow the stack.
pub fn check_toml_nesting(text: &str) -> Result<(), TooDeep> {
    let mut depth = 0;
    let mut open_brackets = Vec::new();
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                depth += 1;
                open_brackets.push(depth);
            }
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => {
                depth = open_brackets.pop().unwrap_or(1) - 1
            }
            TokenKind::Comma | TokenKind::Newline => depth = open_brackets.last().copied().unwrap_or(0),
            _ => {}
        }
        if depth > MAX_DEPTH {
            let byte = token.span().start();
            return Err(TooDeep { byte });
        }
    }
    Ok(())
}
