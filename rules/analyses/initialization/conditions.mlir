!m = memref<f32>
func.func @asserted(%c: i1, %f: f32) -> f32 {
  %m = memref.alloca() : !m
  cf.assert %c, "set"
  scf.if %c {
    memref.store %f, %m[] : !m
  }
  %x = memref.load %m[] : !m
  return %x : f32
}
func.func @switches(%n: index, %k: index, %f: f32) -> (f32, f32) {
  %c2 = arith.constant 2 : index
  %a = memref.alloca() : !m
  %b = memref.alloca() : !m
  %parity = affine.apply affine_map<()[n] -> (n mod 2)>()[%n]
  scf.index_switch %parity
  case 0 {
    memref.store %f, %a[] : !m
    scf.yield
  }
  case 1 {
    memref.store %f, %a[] : !m
    scf.yield
  }
  default {
  }
  scf.index_switch %k
  case 0 {
    memref.store %f, %b[] : !m
    scf.yield
  }
  default {
  }
  %x = memref.load %a[] : !m
  // expected-warning @below {{%b}}
  %y = memref.load %b[] : !m
  return %x, %y : f32, f32
}
func.func @no_trip(%f: f32) -> f32 {
  %m = memref.alloca() : !m
  affine.for %i = 0 to 0 {
    affine.for %j = 0 to 4 {
      memref.store %f, %m[] : !m
    }
  }
  // expected-error @below {{uninitialized-read}}
  %x = memref.load %m[] : !m
  return %x : f32
}
func.func @until(%f: f32) {
  %m = memref.alloca() : !m
  scf.while : () -> () {
    // expected-error @below {{uninitialized-read}}
    %x = memref.load %m[] : !m
    %more = arith.cmpf olt, %x, %f : f32
    scf.condition(%more)
  } do {
    memref.store %f, %m[] : !m
    scf.yield
  }
  return
}
func.func @first_trip_writes(%n: index, %f: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() : !m
  scf.for %i = %c0 to %n step %c1 {
    %first = arith.cmpi eq, %i, %c0 : index
    scf.if %first {
      memref.store %f, %m[] : !m
    }
    %x = memref.load %m[] : !m
    vector.print %x : f32
  }
  return
}

// -----
// One thread is elected, and the others wait in another branch.
gpu.module @kernels {
  gpu.func @elected(%f: f32, %roles: memref<8xi1>) workgroup(%a: memref<f32, 3>, %b: memref<f32, 3>) kernel {
    %t = gpu.thread_id x
    %consumer = memref.load %roles[%t] : memref<8xi1>
    scf.if %consumer {
      nvvm.barrier0
      %x = memref.load %a[] : memref<f32, 3>
      gpu.printf "%f", %x : f32
    } else {
      memref.store %f, %a[] : memref<f32, 3>
      memref.store %f, %b[] : memref<f32, 3>
      nvvm.barrier0
    }
    %y = memref.load %b[] : memref<f32, 3>
    gpu.printf "%f", %y : f32
    gpu.return
  }
}
