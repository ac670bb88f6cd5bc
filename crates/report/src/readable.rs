//! Makes any bytes fit to show: guesses the encoding of what is not UTF-8, and makes hidden characters visible.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The lines of a file. `original` is the user's file that it stems from, so that both are read alike.
pub(crate) fn lines(bytes: &[u8], original: &[u8]) -> Vec<String> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let evidence = if str::from_utf8(original).is_ok() { bytes } else { original };
    for line in split(evidence).filter(|line| str::from_utf8(line).is_err()) {
        detector.feed(&[line, b"\n"].concat(), false);
    }
    detector.feed(b"", true);
    let encoding = detector.guess(None, Utf8Detection::Deny);
    let decoded = |line| str::from_utf8(line).map_or_else(|_| encoding.decode_without_bom_handling(line).0, Into::into);
    split(bytes).map(|line| visible(&decoded(line))).collect()
}

fn split(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).split_inclusive(|&byte| byte == b'\n');
    lines.map(|line| line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line))
}

/// Replaces, one for one, the characters that a terminal would obey, or that would hide or reorder others.
pub(crate) fn visible(text: &str) -> String {
    let shown = text.chars().map(|character| match character {
        '\t' => character,
        '\0'..' ' => char::from_u32(0x2400 + character as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    });
    shown.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_read_as_their_author_saw_them() {
        let read = |bytes| lines(bytes, bytes);
        assert_eq!(read(b"\xef\xbb\xbfa\r\n// Gr\xf6\xdfe der Bl\xf6cke\n\xc3\xa9"), ["a", "// Größe der Blöcke", "é"]);
        assert_eq!(read(b"// \xbc\xc6\xcb\xe3\xcf\xf2\xc1\xbf\xb5\xc4\xba\xcd\n"), ["// 计算向量的和"]);
        assert_eq!(read(b"\t\0\x1b[2J\r\xe2\x80\xae\n"), ["\t␀␛[2J␍\u{fffd}"]);
    }
}
