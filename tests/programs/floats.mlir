// Rounding in each format, signed zeros, NaNs and complex numbers. Bits are printed where six digits would hide an error.
func.func @halves(%x: vector<4xf32>) {
  %h = arith.truncf %x : vector<4xf32> to vector<4xf16>
  %square = arith.mulf %h, %h : vector<4xf16>
  %sum = arith.addf %square, %h : vector<4xf16>
  %bits = arith.bitcast %sum : vector<4xf16> to vector<4xi16>
  vector.print %bits : vector<4xi16>
  %b = arith.truncf %x : vector<4xf32> to vector<4xbf16>
  %wide = arith.extf %b : vector<4xbf16> to vector<4xf32>
  vector.print %wide : vector<4xf32>
  %fused = math.fma %x, %x, %wide : vector<4xf32>
  %fused_bits = arith.bitcast %fused : vector<4xf32> to vector<4xi32>
  vector.print %fused_bits : vector<4xi32>
  return
}

func.func @order(%a: vector<4xf32>, %b: vector<4xf32>) {
  %max = arith.maximumf %a, %b : vector<4xf32>
  %is_nan = math.isnan %max : vector<4xf32>
  %number = arith.select %is_nan, %a, %max : vector<4xi1>, vector<4xf32>
  vector.print %number : vector<4xf32>
  %less = arith.cmpf olt, %a, %b : vector<4xf32>
  %not_less = arith.cmpf uge, %a, %b : vector<4xf32>
  %differs = arith.cmpf one, %a, %b : vector<4xf32>
  %finite = math.isfinite %b : vector<4xf32>
  vector.print %less : vector<4xi1>
  vector.print %not_less : vector<4xi1>
  vector.print %differs : vector<4xi1>
  vector.print %finite : vector<4xi1>
  %even = math.roundeven %a : vector<4xf32>
  %away = math.round %a : vector<4xf32>
  %whole = arith.fptosi %a : vector<4xf32> to vector<4xi32>
  vector.print %even : vector<4xf32>
  vector.print %away : vector<4xf32>
  vector.print %whole : vector<4xi32>
  return
}

func.func @functions(%x: f64, %n: i64) {
  %exp = math.exp %x : f64
  %log = math.log %x : f64
  %root = math.rsqrt %x : f64
  %tanh = math.tanh %x : f64
  %power = math.powf %x, %exp : f64
  %rest = arith.remf %exp, %x : f64
  %all = vector.from_elements %exp, %log, %root, %tanh, %power, %rest : vector<6xf64>
  vector.print %all : vector<6xf64>
  // Through a double, this would be rounded twice.
  %near = arith.sitofp %n : i64 to f32
  %bits = arith.bitcast %near : f32 to i32
  vector.print %bits : i32
  %z = complex.create %x, %log : complex<f64>
  %square = complex.mul %z, %z : complex<f64>
  %w = complex.exp %square : complex<f64>
  %q = complex.div %w, %z : complex<f64>
  %s = complex.sin %q : complex<f64>
  %re = complex.re %s : complex<f64>
  %abs = complex.abs %s : complex<f64>
  vector.print %re : f64
  vector.print %abs : f64
  return
}

func.func @main() {
  %x = arith.constant dense<[0.1, 1.00390625, 300.0, -6.0e-8]> : vector<4xf32>
  call @halves(%x) : (vector<4xf32>) -> ()
  %a = arith.constant dense<[-0.0, 2.5, -3.5, 0.5]> : vector<4xf32>
  %b = arith.constant dense<[0.0, 0x7FC00000, 1.0, 1.0e-40]> : vector<4xf32>
  call @order(%a, %b) : (vector<4xf32>, vector<4xf32>) -> ()
  %y = arith.constant 0.75 : f64
  %n = arith.constant 0x4000004000000001 : i64
  call @functions(%y, %n) : (f64, i64) -> ()
  return
}
