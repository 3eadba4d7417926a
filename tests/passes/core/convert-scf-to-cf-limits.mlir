// RUN: convert-scf-to-cf
func.func @inside_unknown_syntax(%c: i1) {
  affine.for %i = 0 to 4 {
    scf.if %c { // REFUSED: one-block-parent
      "test.effect"() : () -> ()
    }
  }
  return
}

func.func @wide_case(%k: index) {
  scf.index_switch %k // APPLIED: switch-lowered
  case 4294967296 {
    "test.effect"() : () -> ()
    scf.yield
  }
  default {
  }
  return
}
