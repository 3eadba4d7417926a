//! Finds where strings and bracketed text end, without reading what they hold.

/// The length of the string literal that `bytes` starts with, quotes included.
pub fn string_len(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr::memchr3(b'"', b'\\', b'\n', bytes.get(at..)?)?;
        match bytes[at] {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => return None,
        }
    }
}

#[derive(Clone, Copy)]
enum Role {
    Plain,
    Open,
    Close,
    Quote,
    Stop,
}

static ROLES: [Role; 256] = {
    let mut roles = [Role::Plain; 256];
    let mut pair = 0;
    while pair < 4 {
        roles[b"<([{"[pair] as usize] = Role::Open;
        roles[b">)]}"[pair] as usize] = Role::Close;
        pair += 1;
    }
    roles[b'"' as usize] = Role::Quote;
    roles[b'\n' as usize] = Role::Stop;
    roles
};

/// The length up to the bracket that closes the first one, on this line. Kinds are not matched.
#[inline]
pub fn bracketed_len(bytes: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0u32);
    loop {
        at += bytes[at..].iter().position(|&byte| !matches!(ROLES[byte as usize], Role::Plain))?;
        match ROLES[bytes[at] as usize] {
            Role::Open => depth += 1,
            // An arrow or a comparison.
            Role::Close if bytes[at] == b'>' && (bytes[..at].ends_with(b"-") || bytes[at + 1..].starts_with(b"=")) => {}
            Role::Close if depth <= 1 => return Some(at + 1),
            Role::Close => depth -= 1,
            Role::Quote => at += string_len(&bytes[at..])? - 1,
            Role::Plain | Role::Stop => return None,
        }
        at += 1;
    }
}

/// Whether the text can be written without quotes, as a key or after `@`.
pub fn is_bare_identifier(text: &[u8]) -> bool {
    text.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_')
        && text.iter().all(|&byte| super::cursor::is_word_byte(byte))
}

/// Each `#name` and `!name` outside the strings of a text, with its offset.
pub fn alias_mentions(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + memchr::memchr3(b'#', b'!', b'"', &bytes[at..])?;
            if bytes[start] == b'"' {
                at = start + string_len(&bytes[start..]).unwrap_or(1);
                continue;
            }
            at = start + 1 + super::cursor::suffix_len(&bytes[start + 1..]);
            return Some((start, &text[start..at]));
        }
    })
}
