//! Cuts JSON5 into tokens, skipping white space and comments.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    /// A string, with its quotes.
    Quoted(&'a str),
    /// A number, a keyword or a name, dotted or not.
    Word(&'a str),
    /// Any other character.
    Mark(char),
    /// A string or comment that lacks this ending.
    Unclosed(&'static str),
    End,
}

/// The tokens of a text, one at a time.
#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    pub text: &'a str,
    pub token: Token<'a>,
    pub span: Range<usize>,
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '.' | '+' | '-')
}

impl<'a> Lexer<'a> {
    /// A lexer standing on the first token.
    pub fn new(text: &'a str) -> Self {
        let mut lexer = Self { text, token: Token::End, span: 0..0 };
        lexer.advance();
        lexer
    }

    pub fn advance(&mut self) {
        let rest = skip_blanks(&self.text[self.span.end..]);
        let (token, length) = match rest.chars().next() {
            None => (Token::End, 0),
            Some('"' | '\'') => string(rest),
            Some('/') if rest.starts_with("/*") => (Token::Unclosed("`*/`"), rest.len()),
            Some(first) if is_word_character(first) => {
                let length = rest.find(|next| !is_word_character(next)).unwrap_or(rest.len());
                (Token::Word(&rest[..length]), length)
            }
            Some(mark) => (Token::Mark(mark), mark.len_utf8()),
        };
        let start = self.text.len() - rest.len();
        (self.token, self.span) = (token, start..start + length);
    }

    /// Steps over `mark` if it is next.
    pub fn take(&mut self, mark: char) -> bool {
        let found = self.token == Token::Mark(mark);
        if found {
            self.advance();
        }
        found
    }

    /// Steps over ImpactJS's `ig.module(…).requires(…).defines(function () {`, if that is next.
    pub fn enter_module(&mut self) -> bool {
        let mut ahead = self.clone();
        while matches!(ahead.token, Token::Quoted(_) | Token::Mark(';')) {
            ahead.advance();
        }
        if !matches!(ahead.token, Token::Word("ig" | "ig." | "ig.module")) {
            return false;
        }
        let mut is_defining = false;
        loop {
            match ahead.token {
                Token::Word(word) => is_defining |= word.ends_with("defines"),
                Token::Quoted(_) | Token::Mark('(' | ')' | ',' | '=' | '>') => {}
                Token::Mark('{') if is_defining => break,
                _ => return false,
            }
            ahead.advance();
        }
        *self = ahead;
        self.take('{')
    }
}

fn skip_blanks(mut rest: &str) -> &str {
    loop {
        rest = rest.trim_start_matches(json5::char::is_json5_whitespace);
        if let Some(comment) = rest.strip_prefix("//") {
            rest = comment.trim_start_matches(|next| !json5::char::is_json5_line_terminator(next));
        } else if let Some((_, after)) = rest.strip_prefix("/*").and_then(|it| it.split_once("*/"))
        {
            rest = after;
        } else {
            return rest;
        }
    }
}

fn string(rest: &str) -> (Token<'_>, usize) {
    let bytes = rest.as_bytes();
    let mut at = 1;
    while at < bytes.len() && !matches!(bytes[at], b'\n' | b'\r') {
        at += match bytes[at..] {
            [quote, ..] if quote == bytes[0] => return (Token::Quoted(&rest[..=at]), at + 1),
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    (Token::Unclosed("a closing quote"), at.min(bytes.len()))
}
