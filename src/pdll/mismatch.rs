//! Why a pattern does not match. Each sentence mentions the op, then the pattern, then what stands in the way.

use crate::ir::Reason;

macro_rules! reasons {
    ($($name:ident $id:literal $words:literal)*) => {$(
        pub static $name: Reason = Reason::new(concat!("pattern-", $id), concat!("{0} does not match {1}: ", $words));
    )*};
}

reasons! {
    OTHER_OP "op-name" "{2} comes from {3}, not from {4}"
    ARGUMENT "block-argument" "{2} is a block argument, not the result of {3}"
    NO_OPERAND "count" "{2} has no operand there that could come from {3}"
    COUNT "count" "the number of {3} of {2} is {4}, not {5}"
    TOO_FEW "count" "the number of {3} of {2} is {4}, not {5} or more"
    NO_GROUP "count" "the {3} of {2} do not divide in this way, as a range, or an op without `.0`, takes all that follow"
    NOT_ALL_RESULTS "result" "the operands of {3} from {2} on are not just the results of one op; `.0` after an op means one result"
    NOT_THE_REST "result" "{3} uses {2}, but as in MLIR, a named result stands for all the results from that one on"
    OTHER_RESULT "result" "{3} uses {2}, which is another result of that op"
    NO_RESULT "result" "the pattern takes a result or an operand that the op does not have"
    NO_ATTR "no-attribute" "{2} has no attribute '{3}'"
    HIDDEN_ATTR "unknown-syntax" "opscope sees no attribute '{3}' in the unknown syntax of {2}; the generic form would show it"
    OTHER_ATTR "attribute" "the attribute '{3}' of {2} is {4}, not {5}"
    UNTYPED_ATTR "type" "{2} has no type"
    OTHER_TYPE "type" "{2} has the type {3}, not {4}"
    HIDDEN_TYPE "unknown-syntax" "the pattern needs a type that unknown syntax hides; the generic form or --dialect would show it"
    OTHER_VALUE "not-the-same" "{4} uses {2} where the pattern asks for {3} again"
    OTHER_LIST "not-the-same" "{2} has other values or types than this range is bound to"
    NO_USER "no-user" "no {3} uses {2}"
    GAVE_UP "gave-up" "opscope gave up looking among the users of {2} after {3} tries"
    CONSTRAINT "constraint" "{2} {3}"
}
