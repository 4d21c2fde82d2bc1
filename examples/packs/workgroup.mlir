!shared = memref<32xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @leaks(%out: memref<memref<?xf32>>, %c: i1, %other: memref<32xf32>)
      workgroup(%tile: !shared) kernel {
    %flat = memref.memory_space_cast %tile : !shared to memref<32xf32>
    %either = arith.select %c, %flat, %other : memref<32xf32>
    // expected-note @below {{gone when the kernel ends}}
    %view = memref.cast %either : memref<32xf32> to memref<?xf32>
    // expected-error @below {{%view leaves its kernel through %out}}
    memref.store %view, %out[] : memref<memref<?xf32>>
    gpu.return
  }

  gpu.func @keeps(%out: memref<f32>, %i: index)
      workgroup(%tile: !shared, %table: memref<!shared, #gpu.address_space<workgroup>>) kernel {
    memref.store %tile, %table[] : memref<!shared, #gpu.address_space<workgroup>>
    %x = memref.load %tile[%i] : !shared
    memref.store %x, %out[] : memref<f32>
    gpu.return
  }
}
