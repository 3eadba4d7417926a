func.func @s(%t: !gpu.async.token, %sp: !gpu.sparse.spmat_handle, %d: !gpu.sparse.dntensor_handle, %g: !gpu.sparse.spgemmop_handle, %m: memref<?xf32>, %i: index, %f: f32, %a: !gpu.mma_matrix<4x4xf16, "AOp">, %b: !gpu.mma_matrix<4x4xf16, "BOp">, %c: !gpu.mma_matrix<4x4xf32, "COp">) {
  %0 = gpu.sddmm async [%t] %d, %d{TRANSPOSE}, %sp, %m : memref<?xf32> into f32
  %1, %2 = gpu.sddmm_buffer_size async %d, %d, %sp into f32
  gpu.spgemm_copy %sp, %sp, %sp, %g : f32
  %3 = gpu.spgemm_work_estimation_or_compute {COMPUTE} %sp, %sp, %sp, %g, %i, %m : f32 into memref<?xf32>
  gpu.spmm %sp, %d, %d, %m, %m : memref<?xf32>, memref<?xf32> into f32
  gpu.spmv %sp, %d, %d, %m : memref<?xf32> into f32
  %4 = gpu.spmv_buffer_size %sp, %d, %d into f32
  %5 = gpu.create_2to4_spmat {PRUNE_ONLY} %i, %i, %m : memref<?xf32>
  %6 = gpu.subgroup_mma_compute %a, %b, %c {a_transpose} : !gpu.mma_matrix<4x4xf16, "AOp">, !gpu.mma_matrix<4x4xf16, "BOp"> -> !gpu.mma_matrix<4x4xf32, "COp">
  gpu.subgroup_mma_store_matrix %6, %m[%i] {leadDimension = 4 : index} : !gpu.mma_matrix<4x4xf32, "COp">, memref<?xf32>
  %7 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
  return
}
