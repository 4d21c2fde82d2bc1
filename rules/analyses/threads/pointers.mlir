!shared = !llvm.ptr<3>
llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<33 x f32>

llvm.func @shift(%out: !llvm.ptr, %bytes: !llvm.ptr, %x: f32)
    attributes {nvvm.kernel, gpu.known_block_size = array<i32: 32, 1, 1>} {
  %t = nvvm.read.ptx.sreg.tid.x : i32
  %tile = llvm.mlir.addressof @tile : !shared
  %first = llvm.getelementptr %tile[0, 0] : (!shared) -> !shared, !llvm.array<33 x f32>
  %own = llvm.getelementptr %first[%t] : (!shared, i32) -> !shared, f32
  %next = llvm.getelementptr %own[1] : (!shared) -> !shared, f32
  llvm.store %x, %own : f32, !shared
  %early = llvm.load %next : !shared -> f32  // expected-error {{reads %tile[1], which thread 1 writes}}
  nvvm.barrier0
  %late = llvm.load %next : !shared -> f32
  %sum = llvm.atomicrmw fadd %out, %late monotonic : !llvm.ptr, f32
  %seen = llvm.load %out atomic monotonic {alignment = 4 : i64} : !llvm.ptr -> f32

  // Offsets in two units are not compared.
  %word = llvm.getelementptr %bytes[%t] : (!llvm.ptr, i32) -> !llvm.ptr, f32
  %byte = llvm.getelementptr %bytes[1] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %x, %word : f32, !llvm.ptr
  %y = llvm.load %byte : !llvm.ptr -> i8
  llvm.return
}
