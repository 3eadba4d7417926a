//! Holds each declared view to its ops' table entries, and tests what views read.

use super::{Arity, GroupDef, OpDef, OpRegistry, View};
use crate::dialects::{REGISTRY, read};

/// An entry's name, and its arity or an attribute's kind.
type Entry = (&'static str, &'static str);

/// Panics unless every list of the view agrees with the table entry of each of its ops.
pub fn check_view(op_names: &[&str], lists: &[(&str, &[Entry])]) {
    let def = |name: &&str| REGISTRY.resolve(name).def().unwrap_or_else(|| panic!("no dialect defines {name}"));
    let defs: Vec<&OpDef> = op_names.iter().map(def).collect();
    for &(list, entries) in lists {
        for (position, &entry) in entries.iter().enumerate() {
            match list {
                "operands" => check_group(&defs, |def| def.operands, position, entry),
                "results" => check_group(&defs, |def| def.results, position, entry),
                "regions" => check_group(&defs, |def| def.regions, position, entry),
                "successors" => check_group(&defs, |def| def.successors, position, entry),
                _ => defs.iter().for_each(|def| assert!(def.is_inherent(entry.0), "{} has no {}", def.name, entry.0)),
            }
        }
    }
}

fn check_group(defs: &[&OpDef], groups: fn(&OpDef) -> &[GroupDef], position: usize, (name, arity): Entry) {
    // Tables keep upstream's spelling, which is often camel case.
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let position_in = |def: &OpDef| groups(def).iter().position(|group| plain(group.name) == plain(name));
    assert!(defs.iter().any(|def| position_in(def).is_some()), "{} has no {name}", defs[0].name);
    let arity = match arity {
        "optional" => Arity::Optional,
        "variadic" => Arity::Variadic,
        _ => Arity::One,
    };
    for def in defs {
        assert_eq!(position_in(def).unwrap_or(position), position, "the position of {name} in {}", def.name);
        assert_eq!(
            groups(def).get(position).map(|group| group.arity),
            Some(arity),
            "the arity of {name} in {}",
            def.name
        );
    }
}

super::views! {
    Add = "arith.addi" {}
    Sub = "arith.subi" {}
    Binary = Add | Sub { operands(lhs, rhs) results(result) }
    Replicate = "tf_device.replicate" {
        operands(replicated_inputs: variadic, packed: variadic = "packed_inputs") regions(body) attrs(count: int = "n")
    }
    Island = "tf_executor.island" { results(outputs: variadic, control) }
}

#[test]
fn a_view_reads_each_group() {
    let source = "func.func @f(%a: i32, %b: i32, %c: i32) {
      %d = arith.subi %a, %b : i32
      tf_device.replicate([%a, %b] as %r: i32, %c as %p: i32) {n = 2 : i32} {}
      tf_executor.graph {
        %o:2, %control = tf_executor.island { tf_executor.yield %a, %d : i32, i32 }
        tf_executor.fetch
      }
      return
    }";
    let ir = &read(source.to_owned()).unwrap();
    let arguments = ir.arguments(ir.body(ir.children(ir.root()).next().unwrap()).unwrap());
    let sub = Binary::collect(ir, ir.root()).next().unwrap();
    assert_eq!([sub.lhs(ir), ir.used_value(sub.uses(ir).rhs())], arguments[..2]);
    assert!(Sub::defines(ir, sub.result(ir)) && !Add::is(ir, sub.op()));

    let replicate = Replicate::collect(ir, ir.root()).next().unwrap();
    assert_eq!(replicate.replicated_inputs(ir).collect::<Vec<_>>(), arguments[..2]);
    assert_eq!(replicate.uses(ir).packed().map(|operand| ir.operand_number(operand)).collect::<Vec<_>>(), [2]);
    assert_eq!((replicate.count(ir), Replicate::ATTR.count), (Some(2), "n"));
    let terminator = ir.region_ops(replicate.body(ir)).next().unwrap();
    assert!(Replicate::parent_of(ir, terminator) == Some(replicate) && Island::enclosing(ir, terminator).is_none());

    let island = Island::collect(ir, ir.root()).next().unwrap();
    assert_eq!((island.outputs(ir).len(), ir.value_index(island.control(ir))), (2, 2));
}

#[test]
fn a_wrong_declaration_is_caught() {
    let is_caught = |name, list, entries: &'static [Entry]| {
        std::panic::catch_unwind(|| check_view(&[name], &[(list, entries)])).is_err()
    };
    assert!(!is_caught("tf.BiasAdd", "operands", &[("value", ""), ("bias", "")]));
    assert!(is_caught("tf.BiasAd", "operands", &[]));
    assert!(is_caught("tf.BiasAdd", "operands", &[("value", ""), ("bais", "")]));
    assert!(is_caught("tf.BiasAdd", "operands", &[("bias", ""), ("value", "")]));
    assert!(is_caught("tf.BiasAdd", "operands", &[("value", "variadic")]));
    assert!(is_caught("tf.BiasAdd", "attrs", &[("format", "str")]));
}
