!tile = memref<32xf32, #gpu.address_space<workgroup>>
gpu.module @kernels {
  gpu.func @reverse(%data: memref<32xf32>) workgroup(%tile: !tile) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %t = gpu.thread_id x
    %mine = memref.load %data[%t] : memref<32xf32>
    memref.store %mine, %tile[%t] : !tile
    %u = affine.apply affine_map<(t) -> (31 - t)>(%t)
    %theirs = memref.load %tile[%u] : !tile
    memref.store %theirs, %data[%t] : memref<32xf32>
    gpu.return
  }
}
