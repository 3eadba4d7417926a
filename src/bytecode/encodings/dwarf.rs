//! DWARF's names for numbers, and LLVM's for the flags of debug information.

/// In each table, a number is that of the name after it, and later names count on from there.
const TAGS: &str = "0 null array_type class_type entry_point enumeration_type formal_parameter 8 imported_declaration 10 \
    label lexical_block 13 member 15 pointer_type reference_type compile_unit string_type structure_type \
    21 subroutine_type typedef union_type unspecified_parameters variant common_block common_inclusion \
    inheritance inlined_subroutine module ptr_to_member_type set_type subrange_type with_stmt \
    access_declaration base_type catch_block const_type constant enumerator file_type friend namelist \
    namelist_item packed_type subprogram template_type_parameter template_value_parameter thrown_type \
    try_block variant_part variable volatile_type dwarf_procedure restrict_type interface_type namespace \
    imported_module unspecified_type partial_unit imported_unit 63 condition shared_type type_unit \
    rvalue_reference_type template_alias coarray_type generic_subrange dynamic_type atomic_type \
    call_site call_site_parameter skeleton_unit immutable_type 16646 GNU_template_template_param \
    GNU_template_parameter_pack 16896 APPLE_property 17152 LLVM_ptrauth_type 24576 LLVM_annotation";
const LANGUAGES: &str = "1 C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 Ada95 \
    Fortran95 PLI ObjC ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell C_plus_plus_03 \
    C_plus_plus_11 OCaml Rust C11 Swift Julia Dylan C_plus_plus_14 Fortran03 Fortran08 RenderScript \
    BLISS Kotlin Zig Crystal 42 C_plus_plus_17 C_plus_plus_20 C17 Fortran18 Ada2005 Ada2012 HIP Assembly \
    C_sharp Mojo GLSL GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL 61 Metal 64 Ruby Move Hylo";
const ENCODINGS: &str = "1 address boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float \
    packed_decimal numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII";
const CONVENTIONS: &str = "1 normal program nocall pass_by_reference pass_by_value 192 LLVM_vectorcall LLVM_Win64 \
    LLVM_X86_64SysV LLVM_AAPCS LLVM_AAPCS_VFP LLVM_IntelOclBicc LLVM_SpirFunction LLVM_DeviceKernel \
    LLVM_Swift LLVM_PreserveMost LLVM_PreserveAll LLVM_X86RegCall LLVM_M68kRTD LLVM_PreserveNone \
    LLVM_RISCVVectorCall LLVM_SwiftTail LLVM_RISCVVLSCall";
const OPERATIONS: &str = "3 addr 6 deref 8 const1u const1s const2u const2s const4u const4s const8u const8s constu consts dup \
    drop over pick swap rot xderef abs and div minus mod mul neg not or plus plus_uconst shl shr shra \
    xor bra eq ge gt le lt ne skip 144 regx fbreg bregx piece deref_size xderef_size nop \
    push_object_address call2 call4 call_ref form_tls_address call_frame_cfa bit_piece implicit_value \
    stack_value implicit_pointer addrx constx entry_value const_type regval_type deref_type xderef_type \
    convert reinterpret 4096 LLVM_fragment LLVM_convert LLVM_tag_offset LLVM_entry_value \
    LLVM_implicit_pointer LLVM_arg LLVM_extract_bits_sext LLVM_extract_bits_zext";

/// By bit.
const FLAGS: &str = "2 FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped ObjcClassComplete \
    ObjectPointer Vector StaticMember LValueReference RValueReference ExportSymbols SingleInheritance \
    18 IntroducedVirtual BitField NoReturn 22 TypePassByValue TypePassByReference EnumClass Thunk \
    NonTrivial BigEndian LittleEndian";
const SUBPROGRAM_FLAGS: &str = "0 Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive MainSubprogram Deleted 11 ObjCDirect";

fn name_in(table: &'static str, wanted: u64) -> Option<&'static str> {
    let mut number = 0;
    for word in table.split_whitespace() {
        match word.parse() {
            Ok(next) => number = next,
            Err(_) if number == wanted => return Some(word),
            Err(_) => number += 1,
        }
    }
    None
}

fn flags(table: &'static str, first: Option<&'static str>, bits: u64) -> Option<String> {
    let set = (0..64).filter(|bit| bits >> bit & 1 == 1).map(|bit| name_in(table, bit));
    let names: Vec<&str> = first.map(Some).into_iter().chain(set).collect::<Option<_>>()?;
    Some(if let [name] = names[..] { name.into() } else { format!("\"{}\"", names.join("|")) })
}

/// `None` for a number without a name.
pub fn spell(kind: &str, number: u64) -> Option<String> {
    let (prefix, table) = match kind {
        "tag" => ("TAG", TAGS),
        "language" => ("LANG", LANGUAGES),
        "encoding" => ("ATE", ENCODINGS),
        "convention" => ("CC", CONVENTIONS),
        "operation" => match number {
            0x30..0x50 => return Some(format!("DW_OP_lit{}", number - 0x30)),
            _ => ("OP", OPERATIONS),
        },
        "flags" => {
            let access = [None, Some("Private"), Some("Protected"), Some("Public")][number as usize & 3];
            return flags(FLAGS, access, number & !3);
        }
        _ => return flags(SUBPROGRAM_FLAGS, None, number),
    };
    Some(format!("DW_{prefix}_{}", name_in(table, number)?))
}
