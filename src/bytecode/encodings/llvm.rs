//! The LLVM dialect's debug information and loop annotations, as MLIR 22 encodes them.

use super::{dwarf, unknown, word};
use crate::bytecode::entries::{AttrKind, Attribute, Fields, plain_attr, spelled};
use crate::bytecode::reader::Decoded;
use crate::bytecode::spelling::{joined, quoted};

/// By code: the mnemonic, then each field as `name:encoding`. `field` knows the encodings; without one, a field is an
/// optional attribute. An encoding that ends in `!` is printed even when it is 0.
const STRUCTURES: [&str; 19] = [
    "di_basic_type tag:tag name:string sizeInBits:number encoding:encoding",
    "di_compile_unit id:attr sourceLanguage:language! file:attr producer isOptimized:bool! emissionKind:emission! \
     nameTableKind:names",
    "di_composite_type recId isRecSelf:bool tag:tag name file line:number scope baseType flags:flags sizeInBits:number \
     alignInBits:number dataLocation rank allocated associated elements:list",
    "di_derived_type tag:tag name baseType sizeInBits:number alignInBits:number offsetInBits:number \
     dwarfAddressSpace:maybe extraData",
    "",
    "",
    "",
    "di_global_variable scope name linkageName file:attr line:number! type:attr isLocalToUnit:bool isDefined:bool \
     alignInBits:number",
    "di_global_variable_expression var:attr expr",
    "di_imported_entity tag:tag scope:attr entity:attr file line:number name elements:list",
    "di_label scope:attr name file line:number",
    "di_lexical_block scope:attr file line:number column:number",
    "di_lexical_block_file scope:attr file discriminator:number!",
    "di_local_variable scope:attr name file line:number arg:number alignInBits:number type flags:flags",
    "di_namespace name scope exportSymbols:bool!",
    "di_subprogram recId isRecSelf:bool id compileUnit scope name linkageName file line:number scopeLine:number \
     subprogramFlags:subprogram type retainedNodes:list annotations:list",
    "di_subrange count lowerBound upperBound stride",
    "di_subroutine_type callingConvention:convention types:list",
    "loop_annotation disableNonforced vectorize interleave unroll unrollAndJam licm distribute pipeline peeled unswitch \
     mustProgress isVectorized startLoc endLoc parallelAccesses:list",
];

pub fn attribute<'a>(code: u64, input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    match code {
        4 => operation(input),
        5 => expression(input),
        6 => {
            let text = format!("#llvm.di_file<{} in {}>", quoted(input.string()?), quoted(input.string()?));
            Ok(input.decoder.alias("di_file", &text))
        }
        ..19 => structure(STRUCTURES[code as usize], input),
        _ => unknown(input),
    }
}

fn structure<'a>(description: &str, input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    let mut words = description.split_whitespace();
    let (mnemonic, mut fields) = (words.next().unwrap_or_default(), Vec::new());
    for word in words {
        let (name, encoding) = word.split_once(':').unwrap_or((word, ""));
        fields.extend(field(encoding, input)?.map(|value| format!("{name} = {value}")));
    }
    input.expect_end("an attribute")?;
    Ok(input.decoder.alias(mnemonic, &format!("#llvm.{mnemonic}<{}>", joined(fields))))
}

/// `None` for a field that has its default.
fn field(encoding: &str, input: &mut Fields) -> Decoded<Option<String>> {
    let number = match encoding {
        "" => return Ok(input.optional_attr()?.map(|attr| attr.text.clone())),
        "attr" => return Ok(Some(input.attr()?.text.clone())),
        "string" => return Ok(Some(quoted(input.string()?))),
        "list" => return Ok(Some(joined(optional_list(input)?)).filter(|list| !list.is_empty())),
        "maybe" => return input.flagged().map(|(number, is_present)| is_present.then(|| number.to_string())),
        "bool" | "bool!" => input.byte()?.into(),
        _ => input.unsigned()?,
    };
    if number == 0 && !encoding.ends_with('!') {
        return Ok(None);
    }
    Ok(Some(match encoding.trim_end_matches('!') {
        "number" => number.to_string(),
        "bool" => (number != 0).to_string(),
        "emission" => word(input, "None Full LineTablesOnly DebugDirectivesOnly", number)?.into(),
        "names" => word(input, "Default GNU None Apple", number)?.into(),
        kind => dwarf::spell(kind, number).map_or_else(|| unknown(input), Ok)?,
    }))
}

fn optional_list<'a>(input: &mut Fields<'_, 'a>) -> Decoded<Vec<Attribute<'a>>> {
    if !input.bool()? {
        return Ok(Vec::new());
    }
    input.list(|input| input.optional_attr()?.map_or_else(|| unknown(input), Ok))
}

fn operation<'a>(input: &mut Fields) -> Decoded<Attribute<'a>> {
    let code = input.unsigned()?;
    let Some(mut text) = dwarf::spell("operation", code) else { return unknown(input) };
    if input.bool()? {
        let mut arguments: Vec<String> = input.list(|input| Ok(input.unsigned()?.to_string()))?;
        if let ("DW_OP_LLVM_convert", [_, encoding]) = (text.as_str(), &mut arguments[..]) {
            *encoding = encoding.parse().ok().and_then(|it| dwarf::spell("encoding", it)).unwrap_or(encoding.clone());
        }
        text += &format!("({})", joined(arguments));
    }
    Ok(spelled(format!("#llvm<di_expression_elem {text}>"), AttrKind::Part(text)))
}

fn expression<'a>(input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    let part =
        |operation: &Attribute| if let AttrKind::Part(text) = &operation.kind { Some(text.clone()) } else { None };
    Ok(plain_attr(match optional_list(input)?.iter().map(part).collect::<Option<Vec<_>>>() {
        None => return unknown(input),
        Some(operations) if operations.is_empty() => "#llvm.di_expression<>".into(),
        Some(operations) => format!("#llvm.di_expression<[{}]>", joined(operations)),
    }))
}
