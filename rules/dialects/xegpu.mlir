// Two subgroups store a matrix column by column, and each loads its rows.

!columns = !xegpu.mem_desc<32x32xf16, #xegpu.mem_layout<stride = [1, 32], block = [16, 16]>>
!rows = !xegpu.mem_desc<32x32xf16>
!turned = !xegpu.mem_desc<32x32xf16, #xegpu.mem_layout<stride = [1, 32]>>
gpu.module @m {
  gpu.func @transpose(%v: vector<16x16xf16>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %t = gpu.thread_id x
    %row = affine.apply affine_map<(t) -> (t * 16)>(%t)
    %slm = memref.alloc() : memref<2048xi8, 3>
    %columns = xegpu.create_mem_desc %slm : memref<2048xi8, 3> -> !columns
    %rows = xegpu.create_mem_desc %slm : memref<2048xi8, 3> -> !rows
    %turned = xegpu.create_mem_desc %slm : memref<2048xi8, 3> -> !turned
    xegpu.store_matrix %v, %columns[%row, 0] : vector<16x16xf16>, !columns, index
    %own = xegpu.load_matrix %columns[%row, 0] : !columns, index -> vector<16x16xf16>
    gpu.barrier
    xegpu.store_matrix %v, %turned[%row, 0] : vector<16x16xf16>, !turned, index
    %again = affine.apply affine_map<(t) -> (16 - t * 16)>(%t)
    // expected-error @below {{thread-race}}
    %other = xegpu.load_matrix %rows[0, %again] : !rows, index -> vector<16x16xf16>
    gpu.return
  }
}
