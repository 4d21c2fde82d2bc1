func.func @two_devices() {
  %first = stream.open "gpu:0"
  // expected-warning @below {{[queue-leak]}}
  %second = stream.open "gpu:1"
  // expected-warning @below {{[leak]}}
  %data = stream.buffer on %first : memref<64xf32>  // expected-fact: (device %data "gpu:0")
  stream.clear %data : memref<64xf32>  // expected-fact: (op-queue @here %first)
  // expected-error @below {{%data is used on another device}}
  stream.clear %data on %second : memref<64xf32>
  stream.close %first
  return
}
