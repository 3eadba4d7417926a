// RUN: tfl-prepare-quantize-dynamic-range{enable-custom-op-quantization=Warp}
func.func @f() { // ERROR: the option 'enable-custom-op-quantization' cannot take 'Warp'
  return
}
