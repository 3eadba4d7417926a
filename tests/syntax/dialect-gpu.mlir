module attributes {gpu.container_module} {
  gpu.binary @bin [#gpu.object<#nvvm.target, "a">, #gpu.object<#nvvm.target, properties = {O = 2 : i64}, assembly = "b">]
  gpu.binary @bin2 <#gpu.select_object<1>> [#gpu.object<#nvvm.target, kernels = <[#gpu.kernel_metadata<"k", () -> ()>]>, bin = "a">]
  gpu.module @m [#nvvm.target] {
    gpu.func @k(%a: f32 {x.y}) workgroup(%w: memref<4xf32, 3> {llvm.align = 4}) private(%p: memref<1xf32, 5>, %q: memref<1xf32, 5>) kernel attributes {x} {
      %0 = gpu.thread_id x
      %1 = gpu.block_id y upper_bound 4
      %2 = gpu.cluster_dim_blocks z
      %3 = gpu.lane_id
      %4 = gpu.global_id x
      %5 = gpu.all_reduce add %a uniform {} : (f32) -> f32
      %6 = gpu.all_reduce %a {
      ^bb0(%l: f32, %r: f32):
        gpu.yield %l : f32
      } : (f32) -> f32
      %7 = gpu.subgroup_reduce maxnumf %a cluster(size = 4, stride = 2) : (f32) -> f32
      %8 = gpu.subgroup_broadcast %a, first_active_lane : f32
      %c = arith.constant 1 : i32
      %9, %10 = gpu.shuffle xor %a, %c, %c : f32
      %11, %12 = gpu.rotate %a, 1, 4 : f32
      %13 = gpu.subgroup_mma_load_matrix %w[%0] {leadDimension = 4 : index} : memref<4xf32, 3> -> !gpu.mma_matrix<16x16xf32, "COp">
      %14 = gpu.subgroup_mma_constant_matrix %a : !gpu.mma_matrix<16x16xf32, "COp">
      %15 = gpu.subgroup_mma_extract_thread_local %14[%0] : !gpu.mma_matrix<16x16xf32, "COp"> -> f32
      %16 = gpu.subgroup_mma_elementwise addf %13, %14 : (!gpu.mma_matrix<16x16xf32, "COp">, !gpu.mma_matrix<16x16xf32, "COp">) -> !gpu.mma_matrix<16x16xf32, "COp">
      gpu.printf "a", %a : f32
      gpu.return
    }
    gpu.func @helper() -> f32 {
      %0 = arith.constant 1.0 : f32
      gpu.return %0 : f32
    }
  }
  func.func @host(%i: index, %n: i32, %f: f32, %v: vector<32xf32>, %s: !llvm.ptr) attributes {m = #gpu.loop_dim_map<processor = block_x, map = (d0) -> (d0), bound = (d0) -> (d0)>} {
    %t = gpu.wait async
    gpu.wait [%t]
    %m, %t1 = gpu.alloc async [%t] (%i) : memref<?xf32>
    %h = gpu.alloc host_shared () : memref<4xf32>
    gpu.memcpy %m, %m : memref<?xf32>, memref<?xf32>
    %t2 = gpu.launch_func async [%t, %t1] @m::@k clusters in (%n, %n, %n) blocks in (%n, %n, %n) threads in (%n, %n, %n) : i32 dynamic_shared_memory_size %n args(%f : f32)
    gpu.launch_func <%s : !llvm.ptr> @bin::@k blocks in (%i, %i, %i) threads in (%i, %i, %i)
    gpu.launch blocks(%a, %b, %c) in (%d = %i, %e = %i, %g = %i) threads(%j, %k, %l) in (%o = %i, %p = %i, %q = %i) dynamic_shared_memory_size %n module(@a) function(@b) private(%x: memref<1xf32, 5>) {
      gpu.terminator
    } {x}
    %t3 = gpu.launch async blocks(%a, %b, %c) in (%d = %i, %e = %i, %g = %i) threads(%j, %k, %l) in (%o = %i, %p = %i, %q = %i) workgroup(%x: memref<1xf32, 3>) {
      gpu.terminator
    }
    %r = gpu.warp_execute_on_lane_0(%i)[32] args(%f : f32) -> (vector<1xf32>) {
    ^bb0(%x: f32):
      gpu.yield %v : vector<32xf32>
    } {x}
    gpu.warp_execute_on_lane_0(%i)[32] {
    }
    %d, %t4 = gpu.create_dn_tensor async [%t] %m, %i : index into memref<?xf32>
    %sp = gpu.create_coo %i, %i, %i, %m, %m, %m : memref<?xf32>, memref<?xf32>, memref<?xf32>
    %sz, %t5 = gpu.spmm_buffer_size async [%t] %sp{TRANSPOSE}, %d, %d : index into f32
    %g = gpu.spgemm_create_descr
    %x0, %x1, %x2, %x3 = gpu.spmat_get_size async %sp
    %k0 = index.constant -3
    %k1 = index.bool.constant true
    %k2 = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
    return {a = #complex.number<:f32 1.0, 2.5>}
  }
}
