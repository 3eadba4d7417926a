#inside = affine_set<(i)[n] : (n - i - 1 >= 0, i mod 2 == 0)>
func.func @loops(%m: memref<4x4xf32>, %n: index, %k: index, %x: f32) -> f32 {
  affine.for %i = max affine_map<(d)[s] -> (d, s)>(%n)[%k] to affine_map<()[s] -> (s + 1)>()[%n] step 2 {
    %chosen = affine.if #inside(%i)[%n] -> f32 {
      %loaded = affine.load %m[symbol(%n) - %i, %i floordiv 2 + symbol(%i)] : memref<4x4xf32>
      affine.yield %loaded : f32
    } else {
      affine.yield %x : f32
    } {note}
    affine.if #inside(%i)[%k] {
      %next = affine.apply affine_map<(d) -> (d + 1)>(%i)
      affine.store %chosen, %m[%next, -%i * 3] {note} : memref<4x4xf32>
    }
    %least = affine.min affine_map<(d)[s] -> (s - d, 4)>(%i)[%n]
    %most = affine.max affine_map<() -> (1, 2)>()
  }
  %sum = affine.for %i = -1 to %n iter_args(%so_far = %x) -> f32 {
    affine.yield %so_far : f32
  }
  %both:2 = affine.parallel (%i, %j) = (max(%n, 0, symbol(%k)), %n) to (min(10, %k + %n), symbol(%k)) step (2, 1)
      reduce ("addf", "maximumf") -> (f32, f32) {
    affine.yield %x, %sum : f32, f32
  }
  affine.parallel () = () to () {}
  return %both#1 : f32
}

func.func @memory(%m: memref<4x4xf32>, %tag: memref<1xi32>, %n: index, %k: index) {
  affine.prefetch %m[%n, symbol(%k)], write, locality<3>, instr : memref<4x4xf32>
  affine.dma_start %m[%n, 0], %m[%n + 1, symbol(%k)], %tag[0], %n, %k, %k : memref<4x4xf32>, memref<4x4xf32>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  %parts:2 = affine.delinearize_index %n into (%k, 3) : index, index
  %row = affine.vector_load %m[%n, %parts#1] : memref<4x4xf32>, vector<2xf32>
  %whole = affine.linearize_index disjoint [%n, %k] by (2, %k) : index
  %loose = affine.linearize_index [%n, %k] by (2) : index
  affine.vector_store %row, %m[%whole, %loose] : memref<4x4xf32>, vector<2xf32>
  return
}
