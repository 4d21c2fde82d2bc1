// flags: --disable leak
!values = memref<4xf64>
!indices = memref<4xindex>

func.func @product(%n: index, %host: !values, %rows: !indices, %work: memref<?xi8>) {
  %values = gpu.alloc () : !values
  %t0 = gpu.wait async
  %x, %t1 = gpu.alloc async [%t0] () : !values
  %y, %t2 = gpu.alloc async [%t1] () : !values
  %a, %t3 = gpu.create_csr async [%t2] %n, %n, %n, %rows, %rows, %values : !indices, !indices, !values
  %b, %t4 = gpu.create_dn_tensor async [%t3] %x, %n : index into !values
  %c, %t5 = gpu.create_dn_tensor async [%t4] %y, %n : index into !values
  // expected-fact: (reads @here %values) (reads @here %x) (writes @here %y) (not (writes @here %x))
  %t6 = gpu.spmv async [%t5] %a, %b, %c, %work : memref<?xi8> into f64
  %t7 = gpu.memcpy async [%t5] %host, %y : !values, !values  // expected-error {{async-race}}
  %t8 = gpu.dealloc async [%t5] %x : !values  // expected-error {{async-race}}
  gpu.wait [%t6, %t7, %t8]
  gpu.dealloc %values : !values
  %t9 = gpu.wait async
  // expected-error @below {{%values is used after the end of its life}}
  %t10 = gpu.spmm async [%t9] %a, %c, %c, %work : memref<?xi8> into f64
  gpu.wait [%t10]
  return
}

func.func @sampled(%n: index, %x: !values, %values: !values, %rows: !indices, %work: memref<?xi8>) {
  %a = gpu.create_dn_tensor %x, %n : index into !values
  %c = gpu.create_coo %n, %n, %n, %rows, %rows, %values : !indices, !indices, !values
  // expected-fact: (writes @here %values) (reads @here %rows) (not (writes @here %rows))
  gpu.sddmm %a, %a, %c, %work : memref<?xi8> into f64
  return
}

func.func @new_arrays(%n: index, %old: !values, %new: !values, %rows: !indices, %work: memref<?xi8>) {
  %a = gpu.create_coo_aos %n, %n, %n, %rows, %old : !indices, !values
  %b = gpu.create_bsr %n, %n, %n, %n, %n, %rows, %rows, %old : !indices, !indices, !values
  %d = gpu.create_2to4_spmat{NONE} %n, %n, %old : !values
  %c = gpu.create_csr %n, %n, %n, %rows, %rows, %old : !indices, !indices, !values
  %how = gpu.spgemm_create_descr
  %size = gpu.spgemm_work_estimation_or_compute{COMPUTE} %a, %b, %c, %how, %n, %work : f64 into memref<?xi8>
  gpu.set_csr_pointers %c, %rows, %rows, %new : !indices, !indices, !values
  // expected-fact: (writes @here %new) (not (writes @here %old))
  gpu.spgemm_copy %a, %b, %c, %how : f64
  gpu.set_csr_pointers %d, %rows, %rows, %new : !indices, !indices, !values
  gpu.set_csr_pointers %d, %rows, %rows, %old : !indices, !indices, !values
  return
}
