// Widths, wrapping, signedness and the directions of rounding.
func.func @narrow(%a: i8, %b: i8) {
  %sum = arith.addi %a, %b : i8
  %product = arith.muli %a, %b : i8
  %div = arith.divsi %a, %b : i8
  %divu = arith.divui %a, %b : i8
  %rem = arith.remsi %a, %b : i8
  %remu = arith.remui %a, %b : i8
  %ceil = arith.ceildivsi %a, %b : i8
  %ceilu = arith.ceildivui %a, %b : i8
  %floor = arith.floordivsi %a, %b : i8
  %max = arith.maxui %a, %b : i8
  %min = arith.minsi %a, %b : i8
  %three = arith.constant 3 : i8
  %left = arith.shli %a, %three : i8
  %right = arith.shrsi %a, %three : i8
  %rightu = arith.shrui %a, %three : i8
  %low, %high = arith.mulsi_extended %a, %b : i8
  %abs = math.absi %a : i8
  %lead = math.ctlz %b : i8
  %trail = math.cttz %a : i8
  %ones = math.ctpop %a : i8
  %all = vector.from_elements %sum, %product, %div, %divu, %rem, %remu, %ceil, %ceilu, %floor, %max, %min, %left, %right,
    %rightu, %high, %abs, %lead, %trail, %ones : vector<19xi8>
  vector.print %all : vector<19xi8>
  %wrapped, %carry = arith.addui_extended %a, %b : i8, i1
  vector.print %carry : i1
  return
}

func.func @wide(%a: i64, %b: i64) {
  %x = arith.extsi %a : i64 to i128
  %y = arith.extui %b : i64 to i128
  %product = arith.muli %x, %y overflow<nsw> : i128
  %by = arith.constant 70 : i128
  %shifted = arith.shrsi %product, %by : i128
  %top = arith.trunci %shifted : i128 to i64
  vector.print %top : i64
  %low, %high = arith.mului_extended %a, %b : i64
  vector.print %high : i64
  %odd = arith.trunci %a : i64 to i13
  %square = arith.muli %odd, %odd : i13
  %back = arith.extsi %square : i13 to i64
  vector.print %back : i64
  %i = index.casts %a : i64 to index
  %seven = index.constant 7
  %q = index.floordivs %i, %seven
  %is_less = index.cmp ult(%q, %seven)
  vector.print %q : index
  vector.print %is_less : i1
  return
}

func.func @main() {
  %a = arith.constant -100 : i8
  %b = arith.constant 7 : i8
  call @narrow(%a, %b) : (i8, i8) -> ()
  call @narrow(%b, %a) : (i8, i8) -> ()
  call @narrow(%a, %a) : (i8, i8) -> ()
  %x = arith.constant -1234567890123456789 : i64
  %y = arith.constant 987654321987654321 : i64
  call @wide(%x, %y) : (i64, i64) -> ()
  return
}
