!m = memref<8xf32>
!fat = memref<8xf32, #amdgpu.address_space<fat_raw_buffer>>
!lds = memref<8xf32, 3>

func.func @buffers(%m: !m, %i: i32, %k: index) {
  // expected-fact: (reads @here %m) (clipped @here 0)
  %x = amdgpu.raw_buffer_load %m[%i] : !m, i32 -> f32
  // expected-fact: (moves-vector @here %m %v) (not (clipped @here _))
  %v = amdgpu.raw_buffer_load {boundsCheck = false} %m[%i] : !m, i32 -> vector<2xf32>
  amdgpu.raw_buffer_store %x -> %m[%i] : f32 -> !m, i32  // expected-fact: (writes @here %m)
  // expected-fact: (not (subscript @here _ _ _ _ _))
  amdgpu.raw_buffer_store %x -> %m[%i] sgprOffset %i : f32 -> !m, i32
  amdgpu.raw_buffer_atomic_fadd %x -> %m[%i] : f32 -> !m, i32  // expected-fact: (atomic @here %m)
  %old = amdgpu.raw_buffer_atomic_cmpswap %x, %x -> %m[%i] : f32 -> !m, i32
  // expected-fact: (aliases @here %m %fat)
  %fat = amdgpu.fat_raw_buffer_cast %m resetOffset : !m to !fat
  %y = memref.load %fat[%k] : !fat  // expected-fact: (clipped @here 0)
  return
}

func.func @shared_memory(%m: !m, %s: !lds, %h: memref<8xf16, 3>, %i: index, %rows: vector<2xi16>) {
  // expected-fact: (reads @here %m) (writes @here %s)
  amdgpu.gather_to_lds %m[%i], %s[%i] : f32, !m, !lds
  amdgpu.lds_barrier  // expected-fact: (barrier @here "workgroup")
  %t = amdgpu.transpose_load %h[%i] : memref<8xf16, 3> -> vector<4xf16>  // expected-fact: (reads @here %h)
  %base = amdgpu.make_dma_base %m[%i], %s[%i] : !m, !lds -> !amdgpu.tdm_base<f32>
  %d = amdgpu.make_dma_descriptor %base globalSize [8] globalStride [1] sharedSize [%i] : !amdgpu.tdm_base<f32> -> !amdgpu.tdm_descriptor
  amdgpu.tensor_load_to_lds %d : !amdgpu.tdm_descriptor  // expected-fact: (writes @here %s)
  %other = amdgpu.make_gather_dma_base %m[%i], %s[%i] : !m, !lds -> !amdgpu.tdm_gather_base<f32, i16>
  %e = amdgpu.make_gather_dma_descriptor %other[%rows] globalSize [8] globalStride [1] sharedSize [8] : !amdgpu.tdm_gather_base<f32, i16>, vector<2xi16> -> !amdgpu.tdm_descriptor
  amdgpu.tensor_store_from_lds %e : !amdgpu.tdm_descriptor  // expected-fact: (writes @here %m)
  return
}

func.func @products(%a: vector<4xf16>, %c: vector<4xf32>, %b: vector<32xf8E4M3FN>, %s: f8E8M0FNU) {
  // expected-fact: (uses-values @here)
  %d = amdgpu.mfma 16x16x16 %a * %a + %c blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
  %e = amdgpu.scaled_mfma 16x16x128 (%s[0] * %b) * (%s[0] * %b) + %c : f8E8M0FNU, vector<32xf8E4M3FN>, f8E8M0FNU, vector<32xf8E4M3FN>, vector<4xf32>
  return
}
