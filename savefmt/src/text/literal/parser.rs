//! Builds the tree from tokens.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::IgnoredAny;

use super::{Lexer, Member, Node, Token, Value, number, unquote};
use crate::finding::report::{check_length, excerpt};
use crate::limits::{MAX_JSON_DEPTH, MAX_TEXT_BYTES, MAX_TEXT_VALUES};
use crate::{Code, Finding, json};

/// How much of the text before a fault is quoted with it.
const CONTEXT_BYTES: usize = 24;
const DECLARATIONS: [&str; 4] = ["export", "var", "let", "const"];

/// Reads strict JSON, which is all that the games' `JSON.parse` takes.
pub(crate) fn parse_json(text: &str) -> Result<Node<'_>, Finding> {
    let node = Parser::new(text)?.whole_value()?;
    match serde_json::from_str::<IgnoredAny>(text) {
        Ok(_) => Ok(node),
        Err(error) => {
            let mut finding = Finding::from_json_error(text, 0..text.len(), &error);
            finding.message +=
                "; JSON has no comments, bare keys, single quotes or trailing commas";
            Err(finding)
        }
    }
}

/// Reads one JSON5 value, or a run of `name = value` and `name: value` as one object. The run may
/// be the body of an ImpactJS module.
pub(crate) fn parse_script(text: &str) -> Result<Node<'_>, Finding> {
    let mut parser = Parser::new(text)?;
    if parser.lexer.enter_module() {
        let node = parser.statements(Token::Mark('}'))?;
        parser.lexer.advance();
        parser.expect(')', "`)` to end the module")?;
        return parser.at_the_end(node);
    }
    match parser.lexer.token {
        Token::Word(_) | Token::Quoted(_) => parser.statements(Token::End),
        _ => parser.whole_value(),
    }
}

impl Finding {
    /// `serde_json`'s complaint about a span of `text`, with its place and the text found there.
    pub(crate) fn from_json_error(
        text: &str,
        span: Range<usize>,
        error: &serde_json::Error,
    ) -> Self {
        let offset = span.start + json::error_offset(text[span].as_bytes(), error);
        let at = text.floor_char_boundary(offset);
        let line = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let from = text.floor_char_boundary(at.saturating_sub(CONTEXT_BYTES)).max(line);
        let near = excerpt(text[from..].lines().next().unwrap_or_default().trim());
        let message = format!("{}, near {near}", json::complaint(error));
        Self::new(Code::Syntax, message).within(text, at..at + 1)
    }
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    values: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Result<Self, Finding> {
        check_length(text, MAX_TEXT_BYTES)?;
        Ok(Self { lexer: Lexer::new(text), values: 0 })
    }

    fn whole_value(&mut self) -> Result<Node<'a>, Finding> {
        let node = self.value(0)?;
        self.at_the_end(node)
    }

    fn at_the_end(&mut self, node: Node<'a>) -> Result<Node<'a>, Finding> {
        self.skip_separators();
        match self.lexer.token {
            Token::End => Ok(node),
            _ => Err(self.unexpected("the end of the file")),
        }
    }

    fn statements(&mut self, end: Token) -> Result<Node<'a>, Finding> {
        let mut members = Vec::new();
        while self.lexer.token != end {
            let (mut key_span, mut key) = (self.lexer.span.clone(), self.key()?);
            if key == "use strict" {
                self.skip_separators();
                continue;
            }
            while DECLARATIONS.contains(&&*key) && matches!(self.lexer.token, Token::Word(_)) {
                (key_span, key) = (self.lexer.span.clone(), self.key()?);
            }
            while self.lexer.take('[') {
                key = key + "." + self.key()?;
                self.expect(']', "`]`")?;
            }
            let is_default_export = key == "default" && self.lexer.token == Token::Mark('{');
            if !is_default_export && !self.lexer.take('=') {
                self.expect(':', "`=` or `:` after a rule's name")?;
            }
            members.push(Member { key, key_span, node: self.value(0)? });
            self.skip_separators();
        }
        Ok(Node { span: 0..self.lexer.text.len(), value: Value::Object(members) })
    }

    fn skip_separators(&mut self) {
        while self.lexer.take(';') || self.lexer.take(',') {}
    }

    fn value(&mut self, depth: usize) -> Result<Node<'a>, Finding> {
        self.values += 1;
        if self.values > MAX_TEXT_VALUES {
            let message = format!("expected at most {MAX_TEXT_VALUES} values, found more");
            return Err(self.here(Code::OverLimit, message));
        }
        let start = self.lexer.span.start;
        let value = match self.lexer.token {
            Token::Mark('[' | '{') if depth == MAX_JSON_DEPTH => {
                let message = format!("brackets are nested more than {MAX_JSON_DEPTH} deep");
                return Err(self.here(Code::OverLimit, message));
            }
            Token::Mark('[') => Value::Array(self.sequence(']', |it| it.value(depth + 1))?),
            Token::Mark('{') => Value::Object(self.sequence('}', |it| it.member(depth + 1))?),
            Token::Mark('=' | '!' | '<' | '>') => return Err(self.unquoted_test()),
            Token::Quoted(quoted) => Value::Text(self.text(quoted)?),
            Token::Word("null") => Value::Null,
            Token::Word("true") => Value::Bool(true),
            Token::Word("false") => Value::Bool(false),
            Token::Word(word) => {
                let not_a_number = || self.unexpected("a number, or text in quotes");
                Value::Number(number(word).ok_or_else(not_a_number)?)
            }
            _ => return Err(self.unexpected("a value")),
        };
        let span = start..self.lexer.span.end;
        self.lexer.advance();
        Ok(Node { span, value })
    }

    /// Reads elements from the opening bracket on, and stops on the closing one.
    fn sequence<T>(
        &mut self,
        close: char,
        element: impl Fn(&mut Self) -> Result<T, Finding>,
    ) -> Result<Vec<T>, Finding> {
        self.lexer.advance();
        let mut elements = Vec::new();
        while self.lexer.token != Token::Mark(close) {
            elements.push(element(self)?);
            if !self.lexer.take(',') && self.lexer.token != Token::Mark(close) {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok(elements)
    }

    fn member(&mut self, depth: usize) -> Result<Member<'a>, Finding> {
        let (key_span, key) = (self.lexer.span.clone(), self.key()?);
        self.expect(':', "`:` after a key")?;
        Ok(Member { key, key_span, node: self.value(depth)? })
    }

    fn key(&mut self) -> Result<Cow<'a, str>, Finding> {
        let key = match self.lexer.token {
            Token::Word(word) => word.into(),
            Token::Quoted(quoted) => self.text(quoted)?,
            _ => return Err(self.unexpected("a key")),
        };
        self.lexer.advance();
        Ok(key)
    }

    fn text(&self, quoted: &'a str) -> Result<Cow<'a, str>, Finding> {
        unquote(quoted).ok_or_else(|| self.unexpected("a string with valid escapes"))
    }

    fn expect(&mut self, mark: char, expected: &str) -> Result<(), Finding> {
        if self.lexer.take(mark) { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    fn unquoted_test(&self) -> Finding {
        let rest = &self.lexer.text[self.lexer.span.start..];
        let test = excerpt(rest.split([',', ']', '}', '\n']).next().unwrap_or(rest).trim());
        let message = format!("the test {test} lacks its quotes; write {}", test.replace('`', "'"));
        self.here(Code::Syntax, message)
    }

    fn unexpected(&self, expected: &str) -> Finding {
        let found = excerpt(&self.lexer.text[self.lexer.span.clone()]);
        let message = match self.lexer.token {
            Token::End => format!("expected {expected}, found the end of the file"),
            Token::Unclosed(ending) => format!("expected {ending} after {found}"),
            _ => format!("expected {expected}, found {found}"),
        };
        self.here(Code::Syntax, message)
    }

    fn here(&self, code: Code, message: String) -> Finding {
        Finding::new(code, message).within(self.lexer.text, self.lexer.span.clone())
    }
}
