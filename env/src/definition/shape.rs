//! Limits on the shape of TOML, beyond which reading it or writing it again would cost too much.

use crate::excerpt;
use toml::{Table, Value};
use toml_parser::lexer::TokenKind;

const MAX_DEPTH: usize = 16;
const MAX_KEY_BYTES: usize = 200;

/// Gives the byte at which TOML text nests too deep, if it does, and a message. The parser limits dots
/// and brackets apart, and together they can still overflow the stack.
pub fn check_toml_nesting(text: &str) -> Result<(), (usize, String)> {
    let (mut depth, mut open) = (0, Vec::new());
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                depth += 1;
                open.push(depth);
            }
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => depth = open.pop().unwrap_or(1) - 1,
            TokenKind::Comma | TokenKind::Newline => depth = open.last().copied().unwrap_or(0),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err((
                token.span().start(),
                format!("keys and brackets are nested over {MAX_DEPTH} deep"),
            ));
        }
    }
    Ok(())
}

/// Gives the keys that lead to an entry that cannot be written out again, if there is one, and a
/// message. A long key is such, as it is repeated for each table below it.
pub(super) fn check_entries(table: &Table) -> Result<(), (Vec<String>, String)> {
    table.iter().try_for_each(|(key, value)| match key.len() {
        ..=MAX_KEY_BYTES => check_value(value).map_err(|(path, cause)| ([vec![key.clone()], path].concat(), cause)),
        _ => Err((
            vec![key.clone()],
            format!("the key `{}` is over {MAX_KEY_BYTES} bytes long", excerpt(key)),
        )),
    })
}

fn check_value(value: &Value) -> Result<(), (Vec<String>, String)> {
    match value {
        Value::Array(values) => values.iter().try_for_each(check_value),
        Value::Table(table) => check_entries(table),
        // An option's `set` takes any value, but with these a definition might not equal its own copy.
        Value::Float(_) | Value::Datetime(_) => Err((Vec::new(), "no key takes a fraction or a date".into())),
        _ => Ok(()),
    }
}
