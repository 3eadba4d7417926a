// title: Letting loop iterations overlap
// pipeline: tf-executor-convert-control-to-data-outputs
// about: One loop's control output becomes a scalar that is passed from iteration to iteration. The other prints, which may touch anything.
!counter = tensor<!tf_type.resource<tensor<i32>>>
func.func @main(%counter: !counter) {
  tf_executor.graph {
    %counted, %first = tf_executor.island wraps "tf.While"(%counter) {body = @count, cond = @more, is_stateless = false} : (!counter) -> !counter
    %logged, %second = tf_executor.island(%first) wraps "tf.While"(%counter) {body = @log, cond = @more_to_log, is_stateless = false} : (!counter) -> !counter
    tf_executor.fetch %second : !tf_executor.control
  }
  return
}
func.func private @count(%counter: !counter) -> !counter {
  %same = tf_executor.graph {
    %one, %made = tf_executor.island wraps "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
    %added = tf_executor.island wraps "tf.AssignAddVariableOp"(%counter, %one) : (!counter, tensor<i32>) -> ()
    %barrier = tf_executor.island(%added) wraps "tf.NoOp"() : () -> ()
    tf_executor.fetch %counter, %barrier : !counter, !tf_executor.control
  }
  return %same : !counter
}
func.func private @log(%counter: !counter) -> !counter {
  %same = tf_executor.graph {
    %text, %made = tf_executor.island wraps "tf.Const"() {value = dense<"tick"> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
    %printed = tf_executor.island wraps "tf.PrintV2"(%text) : (tensor<!tf_type.string>) -> ()
    tf_executor.fetch %counter, %printed : !counter, !tf_executor.control
  }
  return %same : !counter
}
func.func private @more(%counter: !counter) -> tensor<i1> {
  %go = tf_executor.graph {
    %ready, %asked = tf_executor.island wraps "tf.VarIsInitializedOp"(%counter) : (!counter) -> tensor<i1>
    tf_executor.fetch %ready : tensor<i1>
  }
  return %go : tensor<i1>
}
func.func private @more_to_log(%counter: !counter) -> tensor<i1> {
  %go = tf_executor.graph {
    %ready, %asked = tf_executor.island wraps "tf.VarIsInitializedOp"(%counter) : (!counter) -> tensor<i1>
    tf_executor.fetch %ready : tensor<i1>
  }
  return %go : tensor<i1>
}
