// flags: --disable leak
!shared = memref<16x16xf16, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !shared, swizzle = none, l2promo = none, oob = zero, interleave = none>
!barriers = !nvgpu.mbarrier.group<memorySpace = 3>
!matrix = !nvgpu.warpgroup.descriptor<tensor = !shared>
!sum = !nvgpu.warpgroup.accumulator<fragmented = vector<16x16xf32>>

func.func @fragments(%s: !shared, %i: index, %b: vector<2x2xf16>, %x: vector<4xf32>) {
  // expected-fact: (reads @here %s) (masked @here) (not (writes @here _))
  %a = nvgpu.ldmatrix %s[%i, %i] {numTiles = 2 : i32, transpose = false} : !shared -> vector<2x2xf16>
  // expected-fact: (uses-values @here)
  %c = nvgpu.mma.sync (%a, %b, %b) {mmaShape = [16, 8, 8]} : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  %y = nvgpu.rcp %x {rounding = approx, ftz} : vector<4xf32>
  return
}

func.func @groups(%g: memref<?xf16>, %s: !shared, %i: index, %j: index) {
  // expected-fact: (reads @here %g) (writes @here %s) (dma-queue @here "cp.async")
  %a = nvgpu.device_async_copy %g[%i], %s[%i, %i], 8 : memref<?xf16> to !shared
  %b = nvgpu.device_async_copy %g[%j], %s[%j, %i], 8, %j {bypassL1} : memref<?xf16> to !shared
  %group = nvgpu.device_async_create_group %a, %b  // expected-fact: (commits-dma @here "cp.async")
  nvgpu.device_async_wait %group {numGroups = 2 : i32}  // expected-fact: (drains-dma @here _ 2)
  nvgpu.device_async_wait %group  // expected-fact: (drains-dma @here _ 0)
  return
}

func.func @descriptors(%s: !shared, %out: memref<16x16xf32, 3>, %i: index, %c: i1) {
  %d = memref.alloc() : memref<16x16xf16>
  %any = memref.cast %d : memref<16x16xf16> to memref<*xf16>
  %map = nvgpu.tma.create.descriptor %any box[%i, %i] : memref<*xf16> -> !map
  nvgpu.tma.prefetch.descriptor %map, predicate = %c : !map
  %bars = nvgpu.mbarrier.create -> !barriers
  nvgpu.mbarrier.init %bars[%i], %i : !barriers
  // expected-fact: (reads @here %any) (writes @here %s) (dma-tag @here %bars) (predicated @here %c)
  nvgpu.tma.async.load %map[%i, %i], %bars[%i] to %s, predicate = %c : !map, !barriers -> !shared
  %token = nvgpu.mbarrier.arrive %bars[%i] : !barriers -> !nvgpu.mbarrier.token
  // expected-fact: (ends-dma @here %bars)
  %done = nvgpu.mbarrier.test.wait %bars[%i], %token : !barriers, !nvgpu.mbarrier.token
  nvgpu.mbarrier.try_wait.parity %bars[%i], %c, %i : !barriers
  %a = nvgpu.warpgroup.generate.descriptor %s, %map : !shared, !map -> !matrix
  %zero = nvgpu.warpgroup.mma.init.accumulator -> !sum
  // expected-fact: (reads @here %s)
  %sum = nvgpu.warpgroup.mma %a, %a, %zero : !matrix, !matrix, !sum -> !sum
  nvgpu.warpgroup.mma.store %sum, %out : !sum to memref<16x16xf32, 3>  // expected-fact: (writes @here %out)
  memref.dealloc %d : memref<16x16xf16>
  // expected-error @below {{%any is used after the end of its life}}
  nvgpu.tma.async.store %s to %map[%i, %i], predicate = %c : !shared -> !map
  return
}
