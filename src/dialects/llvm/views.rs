//! Typed views of the LLVM dialect's ops.

crate::ir::views! {
    Func = "llvm.func" {
        regions(body)
        attrs(
            function_type: type, linkage, convention = "CConv", visibility = "visibility_", unnamed_addr, comdat,
            vscale_range, personality, no_inline, always_inline, optimize_none,
        )
    }
    Return = "llvm.return" { operands(value: optional = "arg") }
    Global = "llvm.mlir.global" {
        regions(initializer)
        attrs(global_type: type, constant, value, addr_space: int, comdat, alignment: int)
    }
    Alias = "llvm.mlir.alias" { regions(initializer) attrs(alias_type: type) }
    GlobalOrAlias = Global | Alias {
        attrs(linkage, visibility = "visibility_", thread_local = "thread_local_", unnamed_addr)
    }
    IFunc = "llvm.mlir.ifunc" { attrs(resolver) }
    Constructors = "llvm.mlir.global_ctors" { attrs(ctors: array, priorities: array, data: array) }
    Destructors = "llvm.mlir.global_dtors" { attrs(dtors: array, priorities: array, data: array) }
    AddressOf = "llvm.mlir.addressof" { results(result = "res") attrs(global_name) }
    LocalEquivalent = "llvm.dso_local_equivalent" { attrs(function_name) }
    BlockAddress = "llvm.blockaddress" { attrs(block_addr) }
    Comdat = "llvm.comdat" {}
    ComdatSelector = "llvm.comdat_selector" {}
    Constant = "llvm.mlir.constant" { results(result = "res") attrs(value) }

    Call = "llvm.call" { attrs(tail_kind = "TailCallKind") }
    Invoke = "llvm.invoke" { successors(normal = "normalDest", unwind = "unwindDest") }
    CallOrInvoke = Call | Invoke {
        operands(callee_operands: variadic)
        results(result: optional)
        attrs(callee, var_callee_type: type, convention = "CConv", op_bundle_sizes, op_bundle_tags: array)
    }
    CallIntrinsic = "llvm.call_intrinsic" { operands(arguments: variadic = "args") attrs(name: str = "intrin") }
    LandingPad = "llvm.landingpad" { attrs(cleanup) }
    InlineAsm = "llvm.inline_asm" { attrs(has_side_effects) }
    CondBranch = "llvm.cond_br" { attrs(branch_weights) }
    Switch = "llvm.switch" { operands(value) attrs(case_values) }

    IntCompare = "llvm.icmp" {}
    FloatCompare = "llvm.fcmp" {}
    Compare = IntCompare | FloatCompare { operands(lhs, rhs) attrs(predicate) }
    ZeroExtend = "llvm.zext" {}
    SignExtend = "llvm.sext" {}
    Bitcast = "llvm.bitcast" {}
    Cast = ZeroExtend | SignExtend | Bitcast { operands(input = "arg") results(result = "res") }

    ElementPointer = "llvm.getelementptr" {
        operands(base, dynamic_indices: variadic = "dynamicIndices")
        attrs(indices = "rawConstantIndices", elem_type: type)
    }
    ExtractValue = "llvm.extractvalue" { operands(container) results(result = "res") attrs(position) }
    InsertValue = "llvm.insertvalue" { operands(container, value) attrs(position) }
    Shuffle = "llvm.shufflevector" { operands(first = "v1") results(result = "res") attrs(mask) }

    Load = "llvm.load" { operands(address = "addr") }
    Store = "llvm.store" { operands(value, address = "addr") }
    Access = Load | Store { attrs(ordering, volatile = "volatile_", syncscope, alignment) }
    Fence = "llvm.fence" { attrs(ordering) }
    AtomicUpdate = "llvm.atomicrmw" { operands(address = "ptr", value = "val") attrs(bin_op, ordering) }
    CompareExchange = "llvm.cmpxchg" { attrs(success_ordering, failure_ordering) }
}
