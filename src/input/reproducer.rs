//! The resource in which MLIR's crash reproducers keep their pipeline.

/// Resources end a file, and weights may precede this one.
pub fn reproducer_pipeline(text: &str) -> Option<String> {
    if !text.trim_end().ends_with("#-}") {
        return None;
    }
    let at = memchr::memmem::rfind(text.as_bytes(), b"mlir_reproducer:")?;
    let quoted = text[at..].split_once("pipeline:")?.1.trim_start().strip_prefix('"')?;
    let (mut bytes, mut rest) = (Vec::new(), quoted.bytes());
    loop {
        bytes.push(match rest.next()? {
            b'"' => return String::from_utf8(bytes).ok(),
            b'\\' => match rest.next()? {
                b'n' | b't' => b' ',
                high if high.is_ascii_hexdigit() => {
                    (char::from(high).to_digit(16)? * 16 + char::from(rest.next()?).to_digit(16)?) as u8
                }
                other => other,
            },
            other => other,
        });
    }
}
