func.func @f(%x: tensor<*xf32>, %p: tensor<i1>, %i: tensor<i32>, %r: tensor<!tf_type.resource<tensor<2xf32>>>) -> tensor<*xf32> {
  %g = tf_executor.graph {
    %s:3 = tf_executor.Switch %x, %p : tensor<*xf32>
    %n:3 = tf_executor._SwitchN %x, %i of 2 (%s#2) : tensor<*xf32>
    %m:3 = tf_executor.Merge %s#0, %s#1, %n#2 : tensor<*xf32>
    %e:2 = tf_executor.Enter %m#0 frame "loop" parallel_iterations 4 constant : tensor<*xf32>
    %src:3 = tf_executor.NextIteration.Source : tensor<*xf32>
    tf_executor.NextIteration.Sink [%src#1] %e#0, %e#1 : tensor<*xf32>
    %c:2 = tf_executor.LoopCond %p : tensor<i1>
    %t = tf_executor.ControlTrigger %c#1
    %w:2 = tf_executor.island(%t) wraps "tf.Placeholder"() {shape = #tf_type.shape<2x?>} : () -> tensor<*xf32>
    %b = tf_executor.island { "tf.NoOp"() : () -> () }
    %o:2 = tf_executor.Exit %w#0 : tensor<*xf32>
    tf_executor.fetch %o#0, %b : tensor<*xf32>, !tf_executor.control
  }
  %rep:2 = tf_device.replicate(%p as %all: tensor<i1>, [%x, %g] as %each: tensor<*xf32>) {n = 2 : i32} {
    %k = "tf.Const"() {value = dense<1> : tensor<i32>, device = "cpu"} : () -> tensor<i32>
    %top:2 = "tf.TopKV2"(%each, %k) : (tensor<*xf32>, tensor<i32>) -> (tensor<*xf32>, tensor<*xi32>)
    tf_device.return %top#0 : tensor<*xf32>
  }
  %v = "tf.VarHandleOp"() : () -> tensor<!tf_type.resource<tensor<2xf32>>>
  return %rep#1 : tensor<*xf32>
}
