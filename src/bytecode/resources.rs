//! Resources: the blobs, strings and flags that text has between `{-#` and `#-}`.

use super::entries::check_text_size;
use super::file::File;
use super::reader::{Decoded, Reader};
use super::spelling::{key, push_hex, quoted};

pub struct Resource<'a> {
    /// The dialect or tool that owns it.
    group: &'a [u8],
    pub key: &'a [u8],
    kind: u8,
    /// Empty for a key that is only declared, as that of an elided constant is.
    data: Reader<'a>,
}

pub fn read<'a>(file: &mut File<'a>, mut sizes: Reader<'a>, mut data: Reader<'a>) -> Decoded<()> {
    let mut external_groups = sizes.count()?;
    while !sizes.is_empty() {
        let is_external = external_groups > 0;
        external_groups = external_groups.saturating_sub(1);
        let group = if is_external { file.string(&mut sizes)? } else { file.dialect(&mut sizes)? };
        for _ in 0..sizes.count()? {
            let (key, size, kind) = (file.string(&mut sizes)?, sizes.unsigned()?, sizes.byte()?);
            let table = if is_external { &mut file.external_resources } else { &mut file.dialect_resources };
            table.push(Resource { group, key, kind, data: data.take(size)? });
        }
    }
    Ok(())
}

pub fn write(file: &File, out: &mut String) -> Decoded<()> {
    let sections = [("dialect_resources", &file.dialect_resources), ("external_resources", &file.external_resources)];
    let mut is_open = false;
    for (section, resources) in sections {
        let mut group = None;
        for resource in resources.iter().filter(|resource| !resource.data.is_empty()) {
            if group.is_none() {
                out.extend([if is_open { ",\n  " } else { "\n{-#\n  " }, section, ": {"]);
                is_open = true;
            }
            match group.replace(resource.group) {
                Some(previous) if previous == resource.group => out.push(','),
                previous => out.extend([previous.map_or("", |_| "\n    },"), "\n    ", &key(resource.group), ": {"]),
            }
            out.extend(["\n      ", &key(resource.key), ": "]);
            write_value(file, resource, out)?;
            check_text_size(file, &resource.data, out.len())?;
        }
        if group.is_some() {
            out.push_str("\n    }\n  }");
        }
    }
    if is_open {
        out.push_str("\n#-}\n");
    }
    Ok(())
}

fn write_value(file: &File, resource: &Resource, out: &mut String) -> Decoded<()> {
    let mut data = resource.data;
    match resource.kind {
        0 => {
            let (alignment, size) = (data.unsigned()?, data.count()?);
            check_text_size(file, &data, out.len() + 2 * size)?;
            out.push_str("\"0x");
            push_hex(out, &(alignment as u32).to_le_bytes());
            // Padding comes first.
            push_hex(out, &data.rest()[data.rest().len() - size..]);
            out.push('"');
        }
        1 => out.push_str(if data.bool()? { "true" } else { "false" }),
        2 => out.push_str(&quoted(file.string(&mut data)?)),
        kind => return Err(data.damaged(format_args!("a resource has the unknown kind {kind}"))),
    }
    Ok(())
}
