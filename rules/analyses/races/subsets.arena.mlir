// flags: --enable async-race
func.func @views_of_one_arena(%x: i1, %v: vector<3xf32>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %arena = memref.alloc() : memref<48xi8>
  %a = memref.view %arena[%c0][] : memref<48xi8> to memref<4xi1>
  %b = memref.view %arena[%c16][] : memref<48xi8> to memref<2xvector<3xf32>>
  %t = async.execute {
    %r = memref.reinterpret_cast %a to offset: [0], sizes: [2], strides: [1] : memref<4xi1> to memref<2xi1>
    linalg.fill ins(%x : i1) outs(%r : memref<2xi1>)
    async.yield
  }
  affine.store %v, %b[1] : memref<2xvector<3xf32>>
  async.await %t : !async.token
  memref.dealloc %arena : memref<48xi8>
  return
}
