//! Typed views of the tf_executor dialect's ops.

crate::ir::views! {
    Graph = "tf_executor.graph" { regions(body) }
    Fetch = "tf_executor.fetch" {}
    Island = "tf_executor.island" { results(outputs: variadic, control) regions(body) }
    Yield = "tf_executor.yield" {}
    Switch = "tf_executor.Switch" { operands(data, predicate) }
    SwitchN = "tf_executor._SwitchN" { operands(data, index, control_inputs: variadic) attrs(num_outs: int) }
    Merge = "tf_executor.Merge" { results(output) }
    Enter = "tf_executor.Enter" { attrs(frame_name, is_constant: bool, parallel_iterations: int) }
    Exit = "tf_executor.Exit" {}
    LoopCond = "tf_executor.LoopCond" {}
    Routing = Switch | SwitchN | Enter | Exit { operands(data) }
    NextIterationSource = "tf_executor.NextIteration.Source" { results(output, token) }
    NextIterationSink = "tf_executor.NextIteration.Sink" { operands(token, input) }
}
