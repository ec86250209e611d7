//! Rewrites the labels of other languages as "Answer", so that every reader knows just that one.

use std::borrow::Cow;
use std::sync::LazyLock;

use crate::text::{among, near, positions, trim_end};
use crate::words::Words;

/// Spanish, Portuguese, French, German, Italian, Dutch, Scandinavian, Turkish, Indonesian, Malay,
/// Finnish and Swahili.
static PLAIN: Words = Words::new(
    "respuesta|resposta|reponse|antwort|endantwort|risposta|antwoord|svar|cevap|jawaban|jawapan|\
     vastaus|jibu",
);
/// Labels that aren't ASCII. They end a phrase, as some of these scripts have no spaces.
static OTHERS: Words = Words::new(
    "答案|答案是|答案为|答案為|答案如下|解答|回答|答|答え|答えは|正解|답|답변|답은|ответ|відповідь|отговор|réponse|\
     odpowiedź|odpověď|răspuns|válasz|yanıt|đáp án|trả lời|απάντηση|الإجابة|الجواب|پاسخ|תשובה|उत्तर|\
     উত্তর|คำตอบ",
);
static FINAL: Words = Words::new(
    "final|finale|finální|endgültige|definitiva|definitief|nihai|son|akhir|ostateczna|cuối cùng|\
     окончательный|итоговый|финальный|최종|النهائية|النهائي|نهایی|अंतिम|สุดท้าย|是|为|は",
);
/// As with "verify the answer:", a label after one of these leads only to remarks.
static CHECKS: Words = Words::new(
    "verif|vérif|compro|explic|expliq|prüf|erklä|провер|объясн|验证|驗證|检查|检验|解释|検証|確認|검증|확인",
);
static IMPOSSIBLE: Words = Words::new(
    "imposible|impossível|impossibile|unmöglich|onmogelijk|невозможно|不可能|无解|無解|解なし|불가능",
);

pub fn translate(text: &str) -> Cow<'_, str> {
    let (mut out, mut done) = (String::new(), 0);
    let ends_label = |last: u8, next: u8, _| {
        (next == b':') | (next == b'\n') & ((last >= b'a') | (last == b'*'))
    };
    for end in
        positions(text, |byte| (byte >= b'a') | among(b":*")(byte), ends_label).map(|last| last + 1)
    {
        if ends_unlike_a_label(&text.as_bytes()[..end]) {
            continue;
        }
        let before = near(text, end.saturating_sub(80).max(done)..end);
        let Some(start) = label(before, text.as_bytes().get(end) == Some(&b':')) else { continue };
        out.extend([&text[done..end - before.len() + start.0], "Answer"]);
        done = end - before.len() + start.1;
        let content = text[end..].trim_start_matches([':', ' ', '\n', '*', '"']);
        let opening = near(content, 0..24).to_lowercase();
        if let Some(length) = IMPOSSIBLE.at(&opening, 0).filter(|&it| content.is_char_boundary(it))
        {
            out.extend([&text[done..text.len() - content.len()], "impossible"]);
            done = text.len() - content.len() + length;
        }
    }
    if out.is_empty() { text.into() } else { (out + &text[done..]).into() }
}

/// Whether the text's last two letters rule out every label, as they do before most colons.
fn ends_unlike_a_label(text: &[u8]) -> bool {
    static ENDS_A_LABEL: LazyLock<[u32; 26]> = LazyLock::new(|| {
        let mut pairs = [0; 26];
        let entries = [&PLAIN, &OTHERS, &FINAL].into_iter().flat_map(Words::entries);
        for (first, second) in entries.filter_map(|entry| last_letters(entry.as_bytes())) {
            pairs[first] |= 1 << second;
        }
        pairs
    });
    last_letters(text).is_some_and(|(first, second)| ENDS_A_LABEL[first] >> second & 1 == 0)
}

/// The places in the alphabet of the last two bytes, if they are ASCII letters.
fn last_letters(text: &[u8]) -> Option<(usize, usize)> {
    let [first, second] =
        text.last_chunk()?.map(|byte| usize::from((byte | 32).wrapping_sub(b'a')));
    (first < 26 && second < 26).then_some((first, second))
}

/// The start and the end of the label that `text` ends with. Without a colon it must be a heading.
fn label(text: &str, has_colon: bool) -> Option<(usize, usize)> {
    let phrase = trim_end(text, among(b" *_\"']"));
    let lead = trim_end(phrase, |byte| byte.is_ascii_alphabetic());
    let word = &phrase[lead.len()..];
    let others = lead.bytes().rev().take(6_usize.saturating_sub(word.len()).max(1));
    let may_be_other = others.fold(0, |all, byte| all | byte) > 127;
    (may_be_other || PLAIN.has(word) || FINAL.has(word)).then(|| known_label(phrase, has_colon))?
}

#[cold]
fn known_label(phrase: &str, has_colon: bool) -> Option<(usize, usize)> {
    let bare = without(phrase, &FINAL).unwrap_or(phrase).trim_end_matches(' ');
    let lead = without(bare, &OTHERS)
        .or_else(|| without(bare, &PLAIN).filter(|lead| !lead.ends_with(char::is_alphabetic)))?;
    let lead = if lead.ends_with(' ') { lead } else { lead.trim_end_matches(char::is_alphabetic) };
    let lead = without(lead.trim_end_matches(' '), &FINAL).unwrap_or(lead);
    let clause = phrase.rsplit(['\n', '.', ',']).next()?;
    let line = lead.rsplit('\n').next()?;
    let is_heading = !line.contains(char::is_alphanumeric) && clause.chars().count() < 24;
    ((has_colon || is_heading) && !CHECKS.is_in(&clause.to_lowercase()))
        .then_some((lead.len(), phrase.len()))
}

/// What comes before the entry of `list` that `text` ends with, in any case.
fn without<'a>(text: &'a str, list: &Words) -> Option<&'a str> {
    let lower = near(text, text.len().saturating_sub(30)..text.len()).to_lowercase();
    let entry = list.entries().filter(|it| lower.ends_with(it)).max_by_key(|it| it.len())?;
    text.get(..text.len().checked_sub(entry.len())?)
}
