llvm.comdat @group {
  llvm.comdat_selector @any any
}
llvm.mlir.global internal hidden thread_local unnamed_addr constant @g(1 : i32) comdat(@group::@any) {section = "a", alignment = 4 : i64} : i32
llvm.mlir.global @s("abc")
llvm.mlir.global external @e() : i32
llvm.mlir.global weak local_unnamed_addr @r() {addr_space = 1 : i32, dso_local} : !llvm.struct<"n", packed (i32, array<2 x ptr<1>>)> {
  %0 = llvm.mlir.zero : !llvm.struct<"n", packed (i32, array<2 x ptr<1>>)>
  llvm.return %0 : !llvm.struct<"n", packed (i32, array<2 x ptr<1>>)>
}
llvm.mlir.alias weak_odr protected thread_local unnamed_addr @a {dso_local} : i32 {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.func @resolve() -> !llvm.ptr {
  %0 = llvm.mlir.addressof @nothing : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.ifunc external hidden @picked : !llvm.func<void ()>, !llvm.ptr @resolve
llvm.mlir.ifunc @picked_too : !llvm.func<void ()>, !llvm.ptr @resolve {dso_local}
llvm.mlir.global_ctors ctors = [@resolve], priorities = [0 : i32], data = [#llvm.zero]
llvm.func @nothing()
llvm.func @any(...)
llvm.func @printf(!llvm.ptr {llvm.noundef}, ...) -> i32
llvm.func @types(!llvm.target<"a">, !llvm.target<"b", i32, !llvm.ptr, 1, 2>, !llvm.target<"c", 3>, !llvm.struct<"o", opaque>, !llvm.struct<()>, !llvm.array<2 x vector<4x!llvm.ptr>>, !llvm.token, !llvm.struct<(ppc_fp128, x86_amx, target<"a">)>)
llvm.func internal hidden local_unnamed_addr fastcc @fast(%a: i32) -> (i32 {llvm.noundef}) vscale_range(1, 2) comdat(@group::@any) attributes {no_inline} {
  llvm.return %a : i32
}
llvm.func @calls(%p: !llvm.ptr, %a: i32, %f: f32, %v: vector<4xi32>) attributes {personality = @any} {
  %0 = llvm.call fastcc tail @fast(%a) ["x"(%a, %p : i32, !llvm.ptr), "y"()] {no_unwind} : (i32 {llvm.noundef}) -> (i32 {llvm.noundef})
  %1 = llvm.call %p(%a) vararg(!llvm.func<i32 (...)>) : !llvm.ptr, (i32 {llvm.signext}) -> i32
  llvm.call @nothing() [] : () -> ()
  %2 = llvm.call_intrinsic "llvm.smax"(%a, %a) ["z"(%f : f32)] {fastmathFlags = #llvm.fastmath<fast>} : (i32, i32 {llvm.noundef}) -> i32
  %t = llvm.icmp "eq" %a, %a {x} : i32
  %u = llvm.fcmp "_false" %f, %f {fastmathFlags = #llvm.fastmath<none>} : f32
  %u2 = llvm.fcmp "ole" %f, %f {fastmathFlags = #llvm.fastmath<nnan>} : f32
  %w = llvm.icmp "ult" %v, %v : vector<4xi32>
  llvm.intr.assume %t ["align"(%p, %a : !llvm.ptr, i32)] : i1
  llvm.intr.assume %t : i1
  %old = llvm.add %a, %a {overflowFlags = #llvm.overflow<nsw>} : i32
  %3 = llvm.alloca inalloca %a x i8 {alignment = 8 : i64} : (i32) -> !llvm.ptr
  %4 = llvm.getelementptr inbounds|nuw %p[%a, 1, -2] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, array<4 x i8>)>
  %5 = llvm.shufflevector %v, %v [0, -1] : vector<4xi32>
  %6 = llvm.cmpxchg weak %p, %a, %a syncscope("s") acq_rel monotonic : !llvm.ptr, i32
  %7 = llvm.extractvalue %6[1] : !llvm.struct<(i32, i1)>
  %8 = llvm.insertvalue %7, %6[1] : !llvm.struct<(i32, i1)>
  %n = llvm.mlir.zero : !llvm.ptr
  %arr = llvm.mlir.constant(dense<0> : vector<1xi8>) : !llvm.array<1 x i8>
  %9 = llvm.invoke fastcc @fast(%a) to ^ok(%a : i32) unwind ^bad ["x"(%a : i32)] {x} : (i32) -> i32
^ok(%b: i32):
  llvm.invoke %p(%a) to ^next unwind ^bad vararg(!llvm.func<void (...)>) : !llvm.ptr, (i32) -> ()
^bad:
  %l = llvm.landingpad cleanup (catch %n : !llvm.ptr) (filter %arr : !llvm.array<1 x i8>) : !llvm.struct<(ptr, i32)>
  %l2 = llvm.landingpad (catch %n : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  %l3 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.resume %l : !llvm.struct<(ptr, i32)>
^next:
  llvm.switch %a : i32, ^none [-1: ^ok(%a : i32), 2: ^next] {x}
^none:
  llvm.switch %a : i32, ^jump []
^jump:
  llvm.indirectbr %p : !llvm.ptr, [^ok(%a : i32), ^none]
^end:
  llvm.indirectbr %p : !llvm.ptr, []
}
llvm.func @attrs() attributes {
  a = #llvm.constant_range<i32, -1, 12>,
  b = #llvm.di_expression<[DW_OP_LLVM_fragment(16, 8), DW_OP_deref, DW_OP_LLVM_convert(8, DW_ATE_signed), DW_OP_plus_uconst(2)]>,
  c = #llvm.di_expression<>,
  d = #llvm.tbaa_type_desc<id = "int", members = {<#llvm.tbaa_root<id = "r">, 0>}>,
  e = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>>,
  f = #llvm.di_subroutine_type<>,
  g = #llvm.di_composite_type<recId = distinct[0]<>, isRecSelf = true>,
  h = #llvm.di_string_type<tag = DW_TAG_string_type, name = "s", stringLengthExp = <[DW_OP_deref]>, encoding = DW_ATE_ASCII>,
  i = #llvm.di_derived_type<tag = DW_TAG_pointer_type, dwarfAddressSpace = 0>,
  j = #llvm.di_subrange<count = 4 : i64>,
  k = #llvm.loop_annotation<unroll = <count = 2 : i32>, mustProgress = true>,
  l = #llvm.target_features<["+a", "-b"]>,
  m = #llvm.target_features<[]>,
  n = #llvm.tbaa_root,
  o = #llvm.di_annotation<name = "a", value = "b">,
  p = #llvm.mmra_tag<"a":"b">
}
llvm.linker_options ["a"]
llvm.func @b() {
  %0 = llvm.blockaddress <function = @b, tag = <id = 1>> : !llvm.ptr
  %1 = llvm.dso_local_equivalent @b : !llvm.ptr
  llvm.blocktag <id = 1>
  llvm.return
}
