// flags: --bufferize

func.func @no_strides(
    %t: tensor<2x4xf32> {bufferization.buffer_layout = affine_map<(d0, d1) -> (d1, d0)>}) {
  // expected-error @below {{a view needs a layout with strides}}
  %s = tensor.extract_slice %t[0, 0] [1, 2] [1, 1] : tensor<2x4xf32> to tensor<1x2xf32>
  return
}
