//! Takes off LaTeX, HTML, the escapes of Markdown and JSON, and whatever is crossed out.
//!
//! What is left reads as it would be displayed. Markdown's asterisks stay, as only a puzzle's
//! grammar can tell them from products.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::fold::fold;
use crate::text::{among, has_at, near, positions, skip};
use crate::words::Words;

/// What the edges of `\boxed{…}`, or of GLM's box, become.
pub const BOX: u8 = 2;
pub const END_OF_BOX: u8 = 3;
/// What `\over` becomes. Folding has removed any other.
pub const OVER: char = '⁄';

/// What a pair of braces is for.
#[derive(Clone, Copy, PartialEq)]
enum Group {
    /// With what its closing brace becomes.
    Closing(&'static str),
    Numerator,
    /// The argument of `\underbrace`, which a note follows.
    Braced,
    Struck,
}

static STYLES: Words = Words::new(
    "left|right|big|bigl|bigr|bigg|biggl|biggr|displaystyle|large|huge|small|bf|rm|tt|bm|mbox|emph|\
     boldsymbol|underline|noindent|centering|ensuremath|operatorname",
);
/// Commands whose first argument is no content.
static SETTINGS: Words =
    Words::new("color|textcolor|colorbox|cellcolor|rowcolor|cline|hspace|vspace|tag|label");
static TAGS: Words = Words::new(
    "a|b|i|u|em|strong|code|pre|tt|kbd|span|font|mark|ins|small|big|center|sub|sup|table|thead|\
     tbody|tr|td|th|ul|ol|li|p|div|h1|h2|h3|h4|blockquote|details|summary|response",
);

/// What a command or an HTML entity displays.
fn symbol(name: &str) -> Option<&'static str> {
    Some(match name {
        "times" | "cdot" | "ast" | "middot" => " * ",
        "div" | "slash" | "divide" => " / ",
        "over" => "⁄",
        "minus" => "-",
        "approx" => "≈",
        "equiv" => "≡",
        "ne" | "neq" | "not" => "≠",
        "le" | "leq" => "≤",
        "ge" | "geq" => "≥",
        "lt" => "<",
        "gt" => ">",
        "amp" => "&",
        "quot" | "apos" => "'",
        "lparen" => "(",
        "rparen" => ")",
        "lbrack" => "[",
        "rbrack" => "]",
        "dots" | "ldots" | "cdots" | "vdots" | "hellip" => "...",
        "to" | "rightarrow" | "longrightarrow" | "Rightarrow" | "Longrightarrow" | "implies" => {
            "->"
        }
        "rarr" | "mapsto" => "->",
        "checkmark" | "therefore" => "∴",
        "square" => "□",
        "blacksquare" => "■",
        "hline" | "midrule" | "toprule" | "bottomrule" => "|",
        "quad" | "qquad" | "nbsp" | "ensp" | "emsp" | "t" | "r" => " ",
        _ => return None,
    })
}

#[derive(Default)]
struct Stripper<'a> {
    text: &'a str,
    /// How much of the text `out` stands for.
    at: usize,
    out: String,
    groups: Vec<Group>,
    /// Where in `out` the text that may be crossed out starts.
    struck: Option<usize>,
    environments: isize,
    /// Markdown escapes the brackets of a list where LaTeX would open a display.
    escapes_brackets: OnceCell<bool>,
    /// JSON doubles the backslash of `\(`, where LaTeX would end a line before a bracket.
    doubles_backslashes: OnceCell<bool>,
    has_latex: bool,
}

pub fn strip(text: &str) -> Cow<'_, str> {
    let mut stripper = Stripper { text, ..Stripper::default() };
    // Every mark passes this cheaper test. Its middle part catches both `<` and the backslash.
    let may_be_mark = |byte: u8| (byte >= b'{') | (byte | 0x60 == b'|') | (byte == b'&');
    for at in positions(text, may_be_mark, |byte, _, _| among(b"\\<&~{}")(byte)) {
        // Copying would cost the commonest replies, which have no other mark than this.
        if at >= stripper.at && !["<answer>", "</answer>"].iter().any(|it| has_at(text, at, it)) {
            stripper.out.push_str(&text[stripper.at..at]);
            stripper.at = at + 1;
            stripper.mark(text.as_bytes()[at]);
        }
    }
    if stripper.at == 0 { text.into() } else { (stripper.out + &text[stripper.at..]).into() }
}

impl<'a> Stripper<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Passes over `what`, if it comes next.
    fn eat(&mut self, what: &str) -> bool {
        let found = self.rest().starts_with(what);
        self.at += usize::from(found) * what.len();
        found
    }

    /// Passes over a short stretch that `open` starts and `close` ends, and gives what it holds.
    fn enclosed(&mut self, open: &str, close: u8) -> Option<&'a str> {
        let rest = has_at(self.text, self.at, open).then(|| &self.rest()[open.len()..])?;
        let length = rest.bytes().take(120).position(|it| it == close || b"\n<\\".contains(&it))?;
        (rest.as_bytes()[length] == close).then(|| self.at += open.len() + length + 1)?;
        Some(&rest[..length])
    }

    fn mark(&mut self, mark: u8) {
        let start = self.at;
        let known = match mark {
            b'\\' => self.command(),
            b'<' => self.tag(),
            b'&' => self.entity().or_else(|| (self.environments > 0).then(|| self.out.push(' '))),
            b'~' => self.tildes(),
            b'{' => {
                let is_subscript = self
                    .out
                    .strip_suffix('_')
                    .is_some_and(|it| it.ends_with(char::is_alphanumeric));
                self.groups.push(Group::Closing(if is_subscript { "" } else { "}" }));
                is_subscript.then_some(())
            }
            _ => self.groups.pop().map(|group| self.close(group)),
        };
        if known.is_none() {
            self.at = start;
            self.out.push(mark.into());
        }
    }

    fn command(&mut self) -> Option<()> {
        self.has_latex = true;
        let (start, end) = (self.at, skip(self.text, self.at, |it| it.is_ascii_alphabetic()));
        let name = &self.text[start..end];
        self.at = end;
        // "\ne" may be JSON's line break before a row of letters.
        let is_break = name.starts_with('n')
            && self.rest().trim_start().starts_with(|it: char| it.is_alphabetic() || it == '#');
        match name {
            "" => return self.escape(),
            "frac" | "dfrac" | "tfrac" | "cfrac" => self.argument("{{", Group::Numerator),
            "boxed" | "fbox" | "framebox" => self.argument("\x02", Group::Closing("\x03")),
            "underbrace" | "overbrace" => self.argument("{", Group::Braced),
            "cancel" | "xcancel" | "sout" => {
                self.struck = Some(self.out.len());
                self.argument("", Group::Struck);
            }
            "begin" | "end" => {
                if matches!(self.enclosed("{", b'}'), Some("array" | "tabular")) && name != "end" {
                    self.enclosed("{", b'}');
                }
                self.environments += if name == "end" { -1 } else { 1 };
                self.line_break();
            }
            "newline" | "cr" => self.line_break(),
            _ if symbol(name).is_some() && !is_break => self.show(symbol(name)?),
            _ if is_style(name) => {
                if SETTINGS.has(name) {
                    self.enclosed("{", b'}');
                }
                if matches!(name, "left" | "right") {
                    self.eat(".");
                } else if self.eat("{") || self.eat(" {") {
                    self.groups.push(Group::Closing(""));
                }
            }
            _ if name.starts_with('n') => {
                self.at = start + 1;
                self.out.push('\n');
            }
            _ => {
                self.at = start + 5;
                self.code_point(self.text.get(start..self.at)?.strip_prefix('u')?, 16)?;
            }
        }
        Some(())
    }

    /// A backslash before something other than a letter.
    fn escape(&mut self) -> Option<()> {
        let (text, byte) = (self.text, self.rest().bytes().next()?);
        (byte.is_ascii_punctuation() || byte.is_ascii_whitespace()).then(|| self.at += 1)?;
        let has = |flag: &OnceCell<bool>, signs: [&str; 2]| {
            *flag.get_or_init(|| signs.iter().any(|sign| text.contains(sign)))
        };
        let name = &text[self.at..skip(text, self.at, |it| it.is_ascii_alphabetic())];
        match byte {
            b'[' | b']' if has(&self.escapes_brackets, ["\\[\\[", "\\],"]) => {
                self.out.push(byte.into())
            }
            b'[' | b']' | b'(' | b')' | b',' | b';' | b':' | b'!' => self.out.push(' '),
            b'"' => self.out.push('\''),
            b'\\'
                if name.len() > 1 && is_command(name)
                    || self.rest().starts_with([',', ';', '!', '{', '}'])
                    || self.rest().starts_with(['(', ')', '[', ']'])
                        && has(&self.doubles_backslashes, ["\\\\)", "\\\\]"]) =>
            {
                self.at -= 1;
            }
            b'\\' => {
                // The height of a line, as in `\\[2pt]`.
                let start = self.at;
                if !self.enclosed("[", b']').is_some_and(|it| it.ends_with(['t', 'm', 'x'])) {
                    self.at = start;
                }
                self.line_break();
            }
            _ => self.out.push(byte.into()),
        }
        Some(())
    }

    /// A command's argument: a group, or a single digit.
    fn argument(&mut self, opener: &str, group: Group) {
        self.out.push_str(opener);
        self.at = skip(self.text, self.at, |byte| byte == b' ');
        if self.eat("{") {
            self.groups.push(group);
        } else if let Some(digit) = self.rest().chars().next().filter(char::is_ascii_digit) {
            self.out.push(digit);
            self.at += 1;
            self.close(group);
        }
    }

    fn close(&mut self, group: Group) {
        match group {
            Group::Closing(text) => self.out.push_str(text),
            Group::Numerator => self.argument("}/{", Group::Closing("}}")),
            Group::Struck => self.strike(),
            Group::Braced => {
                self.out.push('}');
                if (self.eat("_") || self.eat("^")) && self.enclosed("{", b'}').is_none() {
                    self.at = skip(self.text, self.at, |byte| byte.is_ascii_digit());
                }
            }
        }
    }

    fn show(&mut self, symbol: &str) {
        // An operator goes on from the line before, where an asterisk would start a list.
        if matches!(symbol, " * " | " / ") {
            self.out.truncate(self.out.trim_end().len());
        }
        self.out.push_str(symbol);
    }

    /// A break in markup, which a real one may follow without making a blank line.
    fn line_break(&mut self) {
        self.at = skip(self.text, self.at, |byte| byte == b' ');
        self.eat("\n");
        self.out.push('\n');
    }

    fn code_point(&mut self, digits: &str, radix: u32) -> Option<()> {
        let mark = char::from_u32(u32::from_str_radix(digits, radix).ok()?)?;
        self.out.push_str(&fold(mark.encode_utf8(&mut [0; 4])));
        Some(())
    }

    fn entity(&mut self) -> Option<()> {
        let name = near(self.text, self.at..self.at + 9).split_once(';')?.0;
        self.at += name.len() + 1;
        match name.strip_prefix('#') {
            Some(hex) if hex.starts_with('x') => self.code_point(&hex[1..], 16),
            Some(digits) => self.code_point(digits, 10),
            None => symbol(name).filter(|_| name.len() > 1).map(|shown| self.show(shown)),
        }
    }

    fn tag(&mut self) -> Option<()> {
        let inside = self.enclosed("", b'>')?.trim_end_matches([' ', '/']);
        let name = inside.split_once(' ').filter(|it| it.1.contains('=')).map_or(inside, |it| it.0);
        match name {
            "|begin_of_box|" => self.out.push(BOX.into()),
            "|end_of_box|" => self.out.push(END_OF_BOX.into()),
            "del" | "s" | "strike" => self.struck = Some(self.out.len()),
            "/del" | "/s" | "/strike" => self.strike(),
            "sup" => self.out.push('^'),
            "sub" => self.out.push('_'),
            "/p" => self.out.push_str("\n\n"),
            "br" | "hr" | "/tr" | "/li" | "/div" | "/h1" | "/h2" | "/h3" | "/h4" => {
                self.line_break()
            }
            "/td" | "/th" => {
                self.out.push('|');
                self.at = skip(self.text, self.at, |byte| byte.is_ascii_whitespace());
            }
            // A special token that has no meaning here.
            _ if name.len() > 2 && name.starts_with('|') && name.ends_with('|') => {
                self.line_break()
            }
            _ if name.contains(char::is_uppercase) => return None,
            _ => TAGS.has(name.trim_start_matches('/')).then_some(())?,
        }
        Some(())
    }

    /// Two tildes tight around some text cross it out. LaTeX spaces things out with them.
    fn tildes(&mut self) -> Option<()> {
        let byte = |at: usize| self.text.as_bytes().get(at).copied().unwrap_or(b'\n');
        let (before, after) = (byte(self.at.wrapping_sub(2)), byte(self.at + 1));
        let is_edge = |outside: u8, inside: u8| {
            (outside.is_ascii_whitespace() || b"*_:.,<>\"".contains(&outside))
                && !(inside.is_ascii_whitespace() || inside == b'~')
        };
        if self.struck.is_some() && is_edge(after, before) && self.eat("~") {
            self.strike();
        } else if is_edge(before, after) && self.eat("~") {
            self.struck = Some(self.out.len());
        } else {
            (self.has_latex && before != b'~' && !self.rest().starts_with("~~")).then_some(())?;
            self.out.push(' ');
        }
        Some(())
    }

    /// Crosses out what has come since the opening mark, if that is in this paragraph.
    fn strike(&mut self) {
        let is_near = |from: &usize| self.out.get(*from..).is_some_and(|it| !it.contains("\n\n"));
        if let Some(from) = self.struck.take().filter(is_near) {
            self.out.replace_range(from.., " ");
        }
    }
}

fn is_style(name: &str) -> bool {
    name.starts_with("text") || name.starts_with("math") || STYLES.has(name) || SETTINGS.has(name)
}

fn is_command(name: &str) -> bool {
    static OTHERS: Words = Words::new("frac|dfrac|tfrac|boxed|begin|end|underbrace|sqrt");
    !name.contains(char::is_uppercase) && (OTHERS.has(name) || is_style(name))
        || name.starts_with("Big")
        || symbol(name).is_some()
}
