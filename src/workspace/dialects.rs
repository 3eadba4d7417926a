//! Files of TableGen's records that the user gives to the page.

use super::phrasing::counted;
use super::protocol::{ImportedDialects, InputFile};
use crate::dialects::import_definitions;
use crate::input::decode;
use crate::tablegen::{EntryKind, Table, is_records};

pub fn import(files: Vec<InputFile>) -> Result<ImportedDialects, String> {
    let mut imported = ImportedDialects::default();
    for (InputFile { name, bytes }, index) in files.into_iter().zip(0..) {
        if name.ends_with(".td") {
            return Err(format!(
                "The page cannot run TableGen. Open the output of `llvm-tblgen --dump-json -I DIR {name}`, \
                 or start the page with `opscope --dialect {name}`."
            ));
        }
        match decode(bytes) {
            Ok(text) if is_records(&text) => {
                imported.tables.extend(import_definitions(&text).map_err(|cause| format!("{name}: {cause}"))?)
            }
            _ => imported.other_files.push(index),
        }
    }
    let described = imported.tables.iter().filter_map(|text| Table::read(text.as_str().into()));
    let with_ops = described.map(|table| (table.dialect().to_owned(), table.names(EntryKind::Op).count()));
    let listed: Vec<_> = with_ops.map(|(name, ops)| format!("{name} ({})", counted(ops, "op"))).collect();
    imported.notice = format!("Loaded {}, for this document and those that you open next.", listed.join(", "));
    Ok(imported)
}
