#access_group = #llvm.access_group<id = distinct[0]<>>
#alias_scope_domain = #llvm.alias_scope_domain<id = distinct[1]<>, description = "domain">
#di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#di_composite_type = #llvm.di_composite_type<recId = distinct[2]<>, isRecSelf = true>
#di_file = #llvm.di_file<"a.c" in "/src">
#di_namespace = #llvm.di_namespace<name = "ns", exportSymbols = false>
#di_null_type = #llvm.di_null_type
#di_subprogram = #llvm.di_subprogram<recId = distinct[3]<>, isRecSelf = true>
#loc = loc("a.c":4:1)
#loc1 = loc("a.c":5:2)
#loop_unroll = #llvm.loop_unroll<count = 2 : i32>
#tbaa_root = #llvm.tbaa_root<id = "root">
#alias_scope = #llvm.alias_scope<id = distinct[4]<>, domain = #alias_scope_domain, description = "scope">
#di_compile_unit = #llvm.di_compile_unit<id = distinct[5]<>, sourceLanguage = DW_LANG_C11, file = #di_file, producer = "cc", isOptimized = false, emissionKind = Full, nameTableKind = None>
#di_composite_type1 = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #di_basic_type, flags = Private, sizeInBits = 32, elements = #llvm.di_subrange<count = 1 : i64>>
#di_derived_type = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #di_composite_type, sizeInBits = 64>
#di_global_variable = #llvm.di_global_variable<scope = #di_namespace, name = "count", file = #di_file, line = 1, type = #di_basic_type, isLocalToUnit = true, isDefined = true>
#di_imported_entity = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #di_subprogram, entity = #di_namespace, file = #di_file, line = 1>
#di_local_variable = #llvm.di_local_variable<scope = #di_subprogram, name = "a", file = #di_file, line = 4, type = #di_basic_type, flags = "Artificial|ObjectPointer">
#di_derived_type1 = #llvm.di_derived_type<tag = DW_TAG_member, name = "value", baseType = #di_composite_type1, sizeInBits = 32>
#di_derived_type2 = #llvm.di_derived_type<tag = DW_TAG_member, name = "next", baseType = #di_derived_type, sizeInBits = 64, offsetInBits = 64>
#di_global_variable_expression = #llvm.di_global_variable_expression<var = #di_global_variable, expr = <>>
#tbaa_type_desc = #llvm.tbaa_type_desc<id = "int", members = {<#tbaa_root, 0>}>
#di_composite_type2 = #llvm.di_composite_type<recId = distinct[2]<>, tag = DW_TAG_structure_type, name = "node", file = #di_file, line = 2, flags = "Public|TypePassByValue", sizeInBits = 128, elements = #di_derived_type1, #di_derived_type2>
#tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc, access_type = #tbaa_type_desc, offset = 0>
#di_derived_type3 = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #di_composite_type2, sizeInBits = 64>
#di_subroutine_type = #llvm.di_subroutine_type<types = #di_null_type, #di_derived_type3, #di_basic_type>
#di_subprogram1 = #llvm.di_subprogram<recId = distinct[3]<>, id = distinct[6]<>, compileUnit = #di_compile_unit, scope = #di_file, name = "f", file = #di_file, line = 3, scopeLine = 3, subprogramFlags = "Definition|Optimized", type = #di_subroutine_type, retainedNodes = #di_local_variable, #di_imported_entity>
#di_lexical_block = #llvm.di_lexical_block<scope = #di_subprogram1, file = #di_file, line = 5, column = 1>
#di_local_variable1 = #llvm.di_local_variable<scope = #di_subprogram1, name = "n", file = #di_file, line = 3, arg = 2, type = #di_basic_type>
#di_local_variable2 = #llvm.di_local_variable<scope = #di_subprogram1, name = "a", file = #di_file, line = 4, type = #di_basic_type, flags = "Artificial|ObjectPointer">
#loc2 = loc(fused<#di_subprogram1>[#loc])
#di_label = #llvm.di_label<scope = #di_lexical_block, name = "again", file = #di_file, line = 5>
#loc3 = loc(fused<#di_lexical_block>[#loc1])
#loop_annotation = #llvm.loop_annotation<unroll = #loop_unroll, mustProgress = true, startLoc = #loc2, endLoc = #loc3, parallelAccesses = #access_group>
module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, i1 = dense<8> : vector<2xi64>, i8 = dense<8> : vector<2xi64>, i16 = dense<16> : vector<2xi64>, i32 = dense<32> : vector<2xi64>, f16 = dense<16> : vector<2xi64>, f64 = dense<64> : vector<2xi64>, f128 = dense<128> : vector<2xi64>, "dlti.endianness" = "little", "dlti.mangling_mode" = "e", "dlti.legal_int_widths" = array<i32: 8, 16, 32, 64>, "dlti.stack_alignment" = 128 : i64>, llvm.module_asm = [], llvm.target_triple = "x86_64-unknown-linux-gnu"} {
  llvm.comdat @__llvm_global_comdat {
    llvm.comdat_selector @f any
  }
  llvm.mlir.global internal @count(0 : i32) {addr_space = 0 : i32, alignment = 4 : i64, dbg_exprs = [#di_global_variable_expression], dso_local} : i32
  llvm.mlir.global private unnamed_addr constant @text("a\0A\00") {addr_space = 0 : i32, dso_local}
  llvm.mlir.global external @head() {addr_space = 0 : i32} : !llvm.struct<"struct.node", (i32, ptr)> {
    %0 = llvm.mlir.addressof @head : !llvm.ptr
    %1 = llvm.mlir.constant(1 : i32) : i32
    %2 = llvm.mlir.undef : !llvm.struct<"struct.node", (i32, ptr)>
    %3 = llvm.insertvalue %1, %2[0] : !llvm.struct<"struct.node", (i32, ptr)> 
    %4 = llvm.insertvalue %0, %3[1] : !llvm.struct<"struct.node", (i32, ptr)> 
    llvm.return %4 : !llvm.struct<"struct.node", (i32, ptr)>
  }
  llvm.mlir.global external @grid() {addr_space = 0 : i32} : !llvm.array<2 x array<2 x f32>> {
    %0 = llvm.mlir.constant(0.000000e+00 : f32) : f32
    %1 = llvm.mlir.constant(dense<0.000000e+00> : tensor<2xf32>) : !llvm.array<2 x f32>
    %2 = llvm.mlir.constant(dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>) : !llvm.array<2 x f32>
    %3 = llvm.mlir.undef : !llvm.array<2 x array<2 x f32>>
    %4 = llvm.insertvalue %2, %3[0] : !llvm.array<2 x array<2 x f32>> 
    %5 = llvm.insertvalue %1, %4[1] : !llvm.array<2 x array<2 x f32>> 
    llvm.return %5 : !llvm.array<2 x array<2 x f32>>
  }
  llvm.mlir.global_ctors ctors = [@g], priorities = [1 : i32], data = [#llvm.zero]
  llvm.module_flags [#llvm.mlir.module_flag<warning, "Debug Info Version", 3 : i32>, #llvm.mlir.module_flag<error, "wchar_size", 4 : i32>]
  llvm.func @g() {
    llvm.return
  }
  llvm.func linkonce_odr @f(%arg0: !llvm.ptr {llvm.byval = !llvm.struct<"struct.node", (i32, ptr)>, llvm.noundef}, %arg1: i32 {llvm.range = #llvm.constant_range<i32, 0, 9>}) -> i32 comdat(@__llvm_global_comdat::@f) attributes {frame_pointer = #llvm.framePointerKind<all>, memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>, no_unwind, target_features = #llvm.target_features<["+sse2", "-avx"]>, uwtable_kind = #llvm.uwtableKind<async>} {
    llvm.intr.dbg.value #di_local_variable1 #llvm.di_expression<[DW_OP_plus_uconst(4), DW_OP_LLVM_fragment(0, 16)]> = %arg1 : i32
    %0 = llvm.mlir.constant(1 : i32) : i32
    %1 = llvm.mlir.constant(0 : i32) : i32
    %2 = llvm.mlir.constant(4 : i64) : i64
    %3 = llvm.alloca %0 x i32 {alignment = 4 : i64} : (i32) -> !llvm.ptr
    llvm.intr.dbg.declare #di_local_variable2 = %3 : !llvm.ptr
    llvm.br ^bb1(%1 : i32)
  ^bb1(%4: i32):  // 2 preds: ^bb0, ^bb1
    llvm.intr.dbg.label #di_label
    %5 = llvm.load %arg0 {access_groups = [#access_group], alias_scopes = [#alias_scope], alignment = 4 : i64, tbaa = [#tbaa_tag]} : !llvm.ptr -> i32
    llvm.store volatile %5, %3 {alignment = 4 : i64, noalias_scopes = [#alias_scope]} : i32, !llvm.ptr
    %6 = llvm.add %4, %0 overflow<nsw> : i32
    %7 = llvm.icmp "slt" %6, %arg1 : i32
    llvm.cond_br %7 weights([9, 1]), ^bb1(%6 : i32), ^bb2 {loop_annotation = #loop_annotation}
  ^bb2:  // pred: ^bb1
    "llvm.intr.memcpy"(%3, %arg0, %2) <{arg_attrs = [{llvm.align = 4 : i64}, {}, {}], isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.intr.lifetime.end %3 : !llvm.ptr
    %8 = llvm.inline_asm has_side_effects asm_dialect = intel "nop", "=r"  : () -> i32
    %9 = llvm.atomicrmw add %3, %0 seq_cst {alignment = 4 : i64} : !llvm.ptr, i32
    llvm.fence acquire
    llvm.return %8 : i32
  }
}
