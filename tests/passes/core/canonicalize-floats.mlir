// RUN: canonicalize
func.func @zeros(%x: f32) -> (f32, f32, f32, f32, f32) {
  %plus = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %a = arith.addf %x, %plus : f32 // REFUSED: signed-zero
  %b = arith.addf %x, %minus : f32 // APPLIED: identity
  %c = arith.mulf %x, %plus : f32 // REFUSED: times-zero
  %d = arith.mulf %x, %plus fastmath<nnan,nsz> : f32 // APPLIED: absorbing-constant
  %e = arith.maxnumf %x, %nan : f32 // APPLIED: identity
  return %a, %b, %c, %d, %e : f32, f32, f32, f32, f32
}
func.func @conversions(%x: f16, %n: i16) -> (f16, f16, i8, i8, f16, f16, i32) {
  %tenth = arith.constant 0.1 : f32
  %large = arith.constant 200.75 : f32
  %a = arith.truncf %tenth : f32 to f16 // REFUSED: inexact
  %b = arith.truncf %large : f32 to f16 // APPLIED: evaluated
  %c = arith.fptosi %large : f32 to i8 // REFUSED: out-of-range
  %d = arith.fptoui %large : f32 to i8 // APPLIED: evaluated
  %wide = arith.extf %x : f16 to f32
  %e = arith.truncf %wide : f32 to f16 // APPLIED: undone
  %converted = arith.sitofp %n : i16 to f32
  %f = arith.truncf %converted : f32 to f16 // APPLIED: one-cast
  %g = arith.bitcast %tenth : f32 to i32 // APPLIED: bits-reread
  return %a, %b, %c, %d, %e, %f, %g : f16, f16, i8, i8, f16, f16, i32
}
func.func @comparisons(%small: i8, %large: i32, %x: f32) -> (i1, i1, i1, i1, i1) {
  %bound = arith.constant -2.5 : f32
  %huge = arith.constant 1.0e9 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %s = arith.sitofp %small : i8 to f32
  %l = arith.sitofp %large : i32 to f32
  %a = arith.cmpf ole, %s, %bound : f32 // APPLIED: compare-as-integers
  %b = arith.cmpf olt, %s, %huge : f32 // APPLIED: compare-as-integers
  %c = arith.cmpf oeq, %s, %bound : f32 // APPLIED: compare-as-integers
  %d = arith.cmpf oeq, %l, %huge : f32 // REFUSED: rounding-matters
  %e = arith.cmpf ult, %x, %nan : f32 // APPLIED: compared-with-nan
  return %a, %b, %c, %d, %e : i1, i1, i1, i1, i1
}
func.func @functions(%x: f64, %y: f64) -> (f64, f64, f64, f16, f16, f16, i16, i16, i1) {
  %minus = arith.constant -6.25 : f64
  %half = arith.constant 2.5 : f16
  %three = arith.constant 3 : i16
  %magnitude = math.absf %minus : f64
  %a = math.sqrt %magnitude : f64 // APPLIED: evaluated
  %b = math.log %minus : f64 // REFUSED: outside-domain
  %nx = arith.negf %x : f64
  %ny = arith.negf %y : f64
  %c = arith.divf %nx, %ny : f64 // APPLIED: negations-cancel
  %d = math.exp %half : f16 // REFUSED: unusual-format
  %e = math.roundeven %half : f16
  %f = math.ceil %half : f16
  %g = math.ipowi %three, %three : i16
  %h = math.ctlz %three : i16
  %i = math.isnormal %half : f16
  return %a, %b, %c, %d, %e, %f, %g, %h, %i : f64, f64, f64, f16, f16, f16, i16, i16, i1
}
