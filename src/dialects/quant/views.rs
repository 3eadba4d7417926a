//! Typed views of the quant dialect's ops, and of TFLite's and TensorFlow's copies of them.

crate::ir::views! {
    QCast = "quant.qcast" {}
    DCast = "quant.dcast" {}
    SCast = "quant.scast" {}

    TflQCast = "quantfork.qcast" { results(result) }
    TflDCast = "quantfork.dcast" {}
    TflSCast = "quantfork.scast" {}
    TflStats = "quantfork.stats" {}

    TfQCast = "quantization.qcast" {}
    TfDCast = "quantization.dcast" {}
    TfSCast = "quantization.scast" {}
    TfStats = "quantization.stats" {}

    Cast = QCast | DCast | SCast | TflQCast | TflDCast | TflSCast | TfQCast | TfDCast | TfSCast {
        operands(input) results(result)
    }
    Stats = TflStats | TfStats { operands(arg) attrs(layer_stats = "layerStats", axis_stats = "axisStats", axis) }
}
