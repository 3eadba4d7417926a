//! Copies a file into the engine's memory, piece by piece, so that it is never there twice.

use js_sys::{Object, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::ir::limits::MAX_FILE_BYTES;
use crate::workspace::protocol::InputFile;

const PIECE_BYTES: u32 = 2 << 20;

#[wasm_bindgen]
extern "C" {
    type Source;
    type Stream;
    /// One that fills the caller's buffer, or else the default one, which ignores it.
    type Reader;
    type Piece;

    #[wasm_bindgen(method)]
    fn stream(blob: &Source) -> Stream;
    #[wasm_bindgen(method, catch, js_name = getReader)]
    fn reader(stream: &Stream, options: &Object) -> Result<Reader, JsValue>;
    #[wasm_bindgen(method)]
    fn read(reader: &Reader, into: &Uint8Array) -> Promise;
    #[wasm_bindgen(method, getter)]
    fn done(piece: &Piece) -> bool;
    #[wasm_bindgen(method, getter)]
    fn value(piece: &Piece) -> Uint8Array;
}

pub async fn read(InputFile { name, bytes }: &mut InputFile, blob: &Blob) -> Result<(), String> {
    if blob.size() > MAX_FILE_BYTES as f64 {
        return Err(format!("{name}: {}", crate::input::InputError::TooLarge));
    }
    bytes.try_reserve_exact(blob.size() as usize).map_err(|_| format!("{name} is too large for a browser tab."))?;
    append(bytes, blob).await.map_err(|_| format!("{name} cannot be read. If it has changed or moved, open it again."))
}

async fn append(bytes: &mut Vec<u8>, blob: &Blob) -> Result<(), JsValue> {
    // Fresh memory for each piece would take longer than the reading itself.
    let own_buffer = Object::new();
    Reflect::set(&own_buffer, &"mode".into(), &"byob".into())?;
    let stream = blob.unchecked_ref::<Source>().stream();
    let reader = stream.reader(&own_buffer).or_else(|_| stream.reader(&Object::new()))?;
    let mut buffer = Uint8Array::new_with_length(PIECE_BYTES.min(blob.size() as u32 + 1));
    while (bytes.len() as f64) < blob.size() {
        let piece: Piece = JsFuture::from(reader.read(&buffer)).await?.unchecked_into();
        if piece.done() {
            return Err(JsValue::UNDEFINED);
        }
        let (start, filled) = (bytes.len(), piece.value());
        bytes.resize(start + filled.length() as usize, 0);
        filled.copy_to(&mut bytes[start..]);
        buffer = Uint8Array::new(&filled.buffer());
    }
    Ok(())
}
