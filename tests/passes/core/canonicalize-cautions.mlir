// RUN: canonicalize
func.func @casts(%n: index, %w: i32, %long: i64) -> (index, i32, f32, f32) {
  %narrow = arith.index_cast %n : index to i8
  %back = arith.index_cast %narrow : i8 to index // CAUTION: casts-cancel
  %wide = arith.index_cast %w : i32 to index
  %same = arith.index_cast %wide : index to i32  // APPLIED: casts-cancel
  %rounded = arith.sitofp %long : i64 to f64
  %twice = arith.truncf %rounded : f64 to f32    // CAUTION: one-cast
  %exact = arith.sitofp %w : i32 to f64
  %once = arith.truncf %exact : f64 to f32       // APPLIED: one-cast
  return %back, %same, %twice, %once : index, i32, f32, f32
}

func.func @flags(%x: i8) -> (i8, i8, i8, i8, i8) {
  %two = arith.constant 2 : i8
  %big = arith.constant 64 : i8
  %a = arith.addi %x, %big overflow<nsw, nuw> : i8
  %signed = arith.addi %a, %big overflow<nsw> : i8   // CAUTION: constants-combined
  %fits = arith.addi %a, %big overflow<nuw> : i8     // APPLIED: constants-combined
  %b = arith.addi %x, %two overflow<nuw> : i8
  %unsigned = arith.subi %b, %big overflow<nuw> : i8 // CAUTION: constants-combined
  %c = arith.muli %x, %big overflow<nsw> : i8
  %least = arith.muli %c, %two overflow<nsw> : i8    // CAUTION: constants-combined
  %plain = arith.muli %c, %two : i8                  // APPLIED: constants-combined
  return %signed, %fits, %unsigned, %least, %plain : i8, i8, i8, i8, i8
}

func.func @spin(%p: i1) {
  scf.while : () -> () { // CAUTION: unused
    scf.condition(%p)
  } do {
    scf.yield
  }
  return
}

func.func @wide() -> i100000 {
  %a = arith.constant -1 : i100000
  %b = arith.constant 3 : i100000
  %c = arith.divui %a, %b : i100000 // REFUSED: integer-too-wide
  return %c : i100000
}
