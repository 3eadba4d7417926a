//! Bytes to text: compression and encodings.

use super::clean::clean;
use crate::bytecode::{self, BytecodeError};
use crate::ir::limits::MAX_FILE_BYTES;
use std::fmt::{self, Write};
use std::io::Read;

#[derive(Debug, PartialEq, Eq)]
pub enum InputError {
    TooLarge,
    DamagedGzip(String),
    DamagedArchive(String),
    NoDumps,
    Bytecode(BytecodeError),
    Compressed(&'static str),
    Binary,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "the input is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20),
            Self::DamagedGzip(cause) => write!(f, "the gzip data is damaged or cut off ({cause})"),
            Self::DamagedArchive(cause) => write!(f, "the tar archive is damaged or cut off ({cause})"),
            Self::NoDumps => f.write_str("it holds no .mlir, .log or .txt file"),
            Self::Bytecode(error) => error.fmt(f),
            Self::Compressed(format) => write!(f, "this is {format} data; unpack it first, or use gzip"),
            Self::Binary => f.write_str("this is a binary file, not MLIR text"),
        }
    }
}

/// The text of a file, with its line numbers kept. A clean file is not copied.
pub fn decode(bytes: Vec<u8>) -> Result<String, InputError> {
    let text = to_text(expand(bytes)?)?;
    if text.len() > MAX_FILE_BYTES {
        return Err(InputError::TooLarge);
    }
    Ok(clean(text))
}

pub const MAX_SOURCE_BYTES: usize = 8 << 20;

/// The text of a file that is not IR, with nothing taken out but a byte order mark and carriage returns.
pub fn decode_source(bytes: Vec<u8>) -> Result<String, String> {
    match expand_within(bytes, MAX_SOURCE_BYTES).and_then(to_text) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n")),
        Err(InputError::TooLarge) => Err(format!("a source file may have at most {} MiB", MAX_SOURCE_BYTES >> 20)),
        Err(InputError::Binary) => Err("this is a binary file, not source text".into()),
        Err(other) => Err(other.to_string()),
    }
}

/// Undoes gzip, if the bytes are gzipped.
pub fn expand(bytes: Vec<u8>) -> Result<Vec<u8>, InputError> {
    expand_within(bytes, MAX_FILE_BYTES)
}

fn expand_within(mut bytes: Vec<u8>, limit: usize) -> Result<Vec<u8>, InputError> {
    if let [0x1f, 0x8b, ..] = bytes[..] {
        // The trailer states the size, which saves regrowing. It may lie, but deflate gains at most 1032 to 1.
        let stated = bytes.last_chunk().map_or(0, |&size| u32::from_le_bytes(size) as usize);
        let plausible = stated <= limit && stated / 1032 <= bytes.len();
        let mut expanded = Vec::with_capacity(if plausible { stated } else { 0 });
        let mut reader = flate2::bufread::MultiGzDecoder::new(&bytes[..]).take(limit as u64);
        let damaged = |error: std::io::Error| InputError::DamagedGzip(error.to_string());
        reader.read_to_end(&mut expanded).map_err(damaged)?;
        if reader.into_inner().read(&mut [0]).map_err(damaged)? > 0 {
            return Err(InputError::TooLarge);
        }
        bytes = expanded;
    }
    if bytes.len() > limit { Err(InputError::TooLarge) } else { Ok(bytes) }
}

fn to_text(bytes: Vec<u8>) -> Result<String, InputError> {
    if let Some(text) = bytecode::to_text(&bytes) {
        return text.map_err(InputError::Bytecode);
    }
    let text = match bytes[..] {
        [b'P', b'K', 3, 4, ..] => return Err(InputError::Compressed("zip")),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => return Err(InputError::Compressed("zstd")),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => return Err(InputError::Compressed("xz")),
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', ..] => return Err(InputError::Compressed("bzip2")),
        [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => from_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => from_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| escape_invalid(error.as_bytes())),
    };
    // A stray NUL further down is the parser's to report, with its place.
    if text.bytes().take(1024).filter(|&byte| byte == 0).count() > 2 { Err(InputError::Binary) } else { Ok(text) }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|found| found.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Writes bytes that are not UTF-8 as `\XX`, which means the same in a string and is harmless in a comment.
fn escape_invalid(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\{byte:02X}");
        }
        if text.len() > MAX_FILE_BYTES {
            break;
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    const TEXT: &str = "\"a.b\"() {s = \"é\"} : () -> ()\n";

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    #[test]
    fn a_clean_file_is_not_copied() {
        let bytes = TEXT.as_bytes().to_vec();
        let address = bytes.as_ptr();
        let text = decode(bytes).unwrap();
        assert_eq!(text.as_ptr(), address);
    }

    #[test]
    fn encodings_read_alike() {
        for text in [TEXT.to_owned(), format!("\u{feff}{}", TEXT.replace('\n', "\r\n"))] {
            let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            let (head, tail) = text.as_bytes().split_at(5);
            for bytes in [little, big, gzip(text.as_bytes()), [gzip(head), gzip(tail)].concat(), text.clone().into()] {
                assert_eq!(decode(bytes).unwrap(), TEXT);
            }
        }
        assert_eq!(decode(b"\"caf\xe9\"".to_vec()).unwrap(), "\"caf\\E9\"");
    }

    #[test]
    fn what_is_not_text_is_named() {
        assert!(matches!(decode(gzip(b"ML\xefR\x0d")), Err(InputError::Bytecode(_))));
        assert_eq!(decode(b"\x7fELF\x02\x01\x01\0\0\0\0".to_vec()), Err(InputError::Binary));
        let whole = gzip(TEXT.as_bytes());
        for len in 2..whole.len() {
            assert!(matches!(decode(whole[..len].to_vec()), Err(InputError::DamagedGzip(_))), "cut at {len}");
        }
    }

    #[test]
    fn expansion_is_bounded() {
        assert_eq!(expand_within(gzip(&[b' '; 1000]), 1000).unwrap().len(), 1000);
        assert_eq!(expand_within(gzip(&[b' '; 1001]), 1000), Err(InputError::TooLarge));
    }
}
