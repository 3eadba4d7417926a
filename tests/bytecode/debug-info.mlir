#file = #llvm.di_file<"a.c" in "/src">
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, sizeInBits = 64, dwarfAddressSpace = 3>
#array = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #int, flags = "Public|Vector", elements = #llvm.di_subrange<count = 4 : i64>>
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C99, file = #file, isOptimized = false, emissionKind = Full>
#type = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #pointer, #array>
#function = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "f", file = #file, line = 2, subprogramFlags = "Definition|Optimized", type = #type>
#variable = #llvm.di_local_variable<scope = #llvm.di_lexical_block<scope = #function, line = 3>, name = "x", arg = 1, type = #int>
"a.op"() {
  expression = #llvm.di_expression<[DW_OP_deref, DW_OP_LLVM_fragment(0, 8), DW_OP_LLVM_convert(8, DW_ATE_signed)]>,
  loop = #llvm.loop_annotation<unroll = <disable = true>, mustProgress = true>,
  variable = #variable
} : () -> ()
