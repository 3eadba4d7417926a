//! Why a pattern does not match. Each sentence mentions the op, then the pattern, then what stands in the way.

use crate::ir::Reason;

pub static OTHER_OP: Reason =
    Reason::new("pattern-op-name", "{0} does not match {1}: {2} comes from {3}, not from {4}");
pub static ARGUMENT: Reason =
    Reason::new("pattern-block-argument", "{0} does not match {1}: {2} is a block argument, not the result of {3}");
pub static NO_OPERAND: Reason =
    Reason::new("pattern-count", "{0} does not match {1}: {2} has no operand there that could come from {3}");
pub static COUNT: Reason =
    Reason::new("pattern-count", "{0} does not match {1}: the number of {3} of {2} is {4}, not {5}");
pub static TOO_FEW: Reason =
    Reason::new("pattern-count", "{0} does not match {1}: the number of {3} of {2} is {4}, not {5} or more");
pub static NO_GROUP: Reason = Reason::new(
    "pattern-count",
    "{0} does not match {1}: the {3} of {2} do not divide in this way, as a range, or an op without `.0`, takes all that follow",
);
pub static NOT_ALL_RESULTS: Reason = Reason::new(
    "pattern-result",
    "{0} does not match {1}: the operands of {3} from {2} on are not just the results of one op; `.0` after an op means one result",
);
pub static NOT_THE_REST: Reason = Reason::new(
    "pattern-result",
    "{0} does not match {1}: {3} uses {2}, but as in MLIR, a named result stands for all the results from that one on",
);
pub static OTHER_RESULT: Reason =
    Reason::new("pattern-result", "{0} does not match {1}: {3} uses {2}, which is another result of that op");
pub static NO_RESULT: Reason = Reason::new(
    "pattern-result",
    "{0} does not match {1}: the pattern takes a result or an operand that the op does not have",
);
pub static NO_ATTR: Reason = Reason::new("pattern-no-attribute", "{0} does not match {1}: {2} has no attribute '{3}'");
pub static HIDDEN_ATTR: Reason = Reason::new(
    "pattern-unknown-syntax",
    "{0} does not match {1}: opscope sees no attribute '{3}' in the unknown syntax of {2}; the generic form would show it",
);
pub static OTHER_ATTR: Reason =
    Reason::new("pattern-attribute", "{0} does not match {1}: the attribute '{3}' of {2} is {4}, not {5}");
pub static UNTYPED_ATTR: Reason = Reason::new("pattern-type", "{0} does not match {1}: {2} has no type");
pub static OTHER_TYPE: Reason = Reason::new("pattern-type", "{0} does not match {1}: {2} has the type {3}, not {4}");
pub static HIDDEN_TYPE: Reason = Reason::new(
    "pattern-unknown-syntax",
    "{0} does not match {1}: the pattern needs a type that unknown syntax hides; the generic form or --dialect would show it",
);
pub static OTHER_VALUE: Reason =
    Reason::new("pattern-not-the-same", "{0} does not match {1}: {4} uses {2} where the pattern asks for {3} again");
pub static OTHER_LIST: Reason = Reason::new(
    "pattern-not-the-same",
    "{0} does not match {1}: {2} has other values or types than this range is bound to",
);
pub static NO_USER: Reason = Reason::new("pattern-no-user", "{0} does not match {1}: no {3} uses {2}");
pub static GAVE_UP: Reason = Reason::new(
    "pattern-gave-up",
    "{0} does not match {1}: opscope gave up looking among the users of {2} after {3} tries",
);
pub static CONSTRAINT: Reason = Reason::new("pattern-constraint", "{0} does not match {1}: {2} {3}");
