import eggcrate

FORM = "(tensor<4xi32>) -> tensor<4xi32>"


@eggcrate.operation("npu.stage", FORM)
def stage(x):
    return eggcrate.Tensor(x.elements, space=2)


@eggcrate.operation("npu.relu", FORM)
def relu(x):
    return x.updated(max(each, 0) for each in x.elements)
