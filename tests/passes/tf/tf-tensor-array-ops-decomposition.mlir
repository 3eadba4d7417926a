// RUN: tf-tensor-array-ops-decomposition
!array = tensor<!tf_type.resource>
!flow = tensor<f32>

func.func @main(%picks: tensor<2xi32>, %rows: tensor<2x3xi1>, %all: tensor<12xi1>, %slot: tensor<i32>) -> (tensor<*xi1>, tensor<12xi1>, tensor<i32>) {
  %count = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %lengths = "tf.Const"() {value = dense<3> : tensor<4xi64>} : () -> tensor<4xi64>
  %array, %flow = "tf.TensorArrayV3"(%count) {dtype = i1, element_shape = #tf_type.shape<*>} : (tensor<i32>) -> (!array, !flow) // APPLIED: array-created
  %split = "tf.TensorArraySplitV3"(%array, %all, %lengths, %flow) : (!array, tensor<12xi1>, tensor<4xi64>, !flow) -> !flow // APPLIED: array-split
  %spread = "tf.TensorArrayScatterV3"(%array, %picks, %rows, %split) : (!array, tensor<2xi32>, tensor<2x3xi1>, !flow) -> !flow // APPLIED: array-scattered
  %loop:2 = "tf.While"(%array, %slot) {body = @mark, cond = @more, is_stateless = false} : (!array, tensor<i32>) -> (!array, tensor<i32>) // APPLIED: op-widened
  %marks, %ready = "tf.TensorArrayGradV3"(%loop#0, %spread) {source = "marks"} : (!array, !flow) -> (!array, !flow) // APPLIED: array-gradient
  %picked = "tf.TensorArrayGatherV3"(%marks, %picks, %ready) : (!array, tensor<2xi32>, !flow) -> tensor<*xi1> // APPLIED: array-gathered
  %joined, %parts = "tf.TensorArrayConcatV3"(%array, %ready) : (!array, !flow) -> (tensor<12xi1>, tensor<4xi64>) // APPLIED: array-concatenated
  %size = "tf.TensorArraySizeV3"(%array, %ready) : (!array, !flow) -> tensor<i32> // APPLIED: array-size
  %same = "tf.PartitionedCall"(%size) {f = @pass_on} : (tensor<i32>) -> tensor<i32> // REFUSED: nothing-passed
  "tf.TensorArrayCloseV3"(%array) : (!array) -> () // APPLIED: array-closed
  return %picked, %joined, %same : tensor<*xi1>, tensor<12xi1>, tensor<i32>
}

func.func @pass_on(%x: tensor<i32>) -> tensor<i32> { // APPLIED: callee-copied, copy-takes-over
  return %x : tensor<i32>
}

func.func private @mark(%array: !array, %slot: tensor<i32>) -> (!array, tensor<i32>) { // APPLIED: arguments-widened, results-widened
  %flow = "tf.Const"() {value = dense<0.0> : !flow} : () -> !flow
  %row = "tf.TensorArrayReadV3"(%array, %slot, %flow) : (!array, tensor<i32>, !flow) -> tensor<3xi1> // APPLIED: array-read
  %copied = "tf.TensorArrayWriteV3"(%array, %slot, %row, %flow) : (!array, tensor<i32>, tensor<3xi1>, !flow) -> !flow // APPLIED: array-written
  %marks, %ready = "tf.TensorArrayGradV3"(%array, %flow) {source = "marks"} : (!array, !flow) -> (!array, !flow)
  %marked = "tf.TensorArrayWriteV3"(%marks, %slot, %row, %ready) : (!array, tensor<i32>, tensor<3xi1>, !flow) -> !flow // APPLIED: gradient-accumulated
  return %array, %slot : !array, tensor<i32>
}

func.func private @more(%array: !array, %slot: tensor<i32>) -> tensor<i1> {
  %more = "tf._More"() : () -> tensor<i1>
  return %more : tensor<i1>
}
