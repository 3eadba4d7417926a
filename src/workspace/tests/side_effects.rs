use super::*;

const COUNTER: &str = r#"func.func @f(%var: tensor<!tf_type.resource<tensor<f32>>>) {
  %old = "tf.ReadVariableOp"(%var) : (tensor<!tf_type.resource<tensor<f32>>>) -> tensor<f32>
  %new = "tf.Neg"(%old) : (tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%var, %new) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  %seen = "tf.Mystery"() : () -> tensor<f32>
  return
}"#;

#[test]
fn a_tensorflow_op_shows_what_it_touches_and_what_orders_it() {
    let mut page = Page::open(COUNTER, "");
    assert_eq!(
        page.click("%old").section("Side effects"),
        [
            "only reads",
            "declares: reads Variable %var",
            "may touch: the resource behind %var, to read it",
            "must stay before: tf.AssignVariableOp line 4"
        ]
    );
    assert_eq!(page.click("%new").section("Side effects"), ["none"]);
    assert_eq!(
        page.click("%seen").section("Side effects"),
        ["may do anything", "may touch: any resource, to change it", "must stay after: tf.AssignVariableOp line 4"]
    );
}
