"""Blocks and whole stacks, against torch.nn.Transformer with the same weights."""

import pytest
import torch
from torch import nn
from torch.testing import assert_close

from transformer_lib import Config, Transformer, causal_mask, padding_mask, record
from transformer_lib.pretrained.torch_nn import torch_weights

pytestmark = pytest.mark.filterwarnings("ignore:enable_nested_tensor")


@pytest.mark.parametrize("explicit", [False, True])
@pytest.mark.parametrize(("placement", "activation"), [("post", "relu"), ("pre", "gelu")])
def test_outputs_and_gradients(placement, activation, explicit):
    config = Config(20, 12, 3, 24, 2, 3, 0.0, norm_placement=placement, activation=activation)
    ours = Transformer(config).double()
    theirs = nn.Transformer(
        12, 3, 2, 3, 24, 0.0, activation, batch_first=True, norm_first=placement == "pre"
    ).double()
    if placement == "post":  # torch ends each stack with a norm that the paper does not have
        theirs.encoder.norm = theirs.decoder.norm = None
    for parameter in ours.parameters():
        nn.init.normal_(parameter, std=0.4)
    theirs.load_state_dict(torch_weights(ours))

    source = torch.tensor([[3, 4, 5, 6, 7], [8, 9, 3, 0, 0]])
    target = torch.tensor([[1, 5, 6, 0], [1, 7, 8, 9]])
    with record(ours if explicit else nn.Identity()):
        logits = ours(source, target)

    table = ours.output.weight.detach()
    waves = ours.source_embedding.table
    x, y = (table[ids] * 12**0.5 + waves[: ids.shape[1]] for ids in (source, target))
    hidden = ~padding_mask(source)[:, 0, 0]  # torch's True means "may not attend"
    masks = {"src_key_padding_mask": hidden, "memory_key_padding_mask": hidden}
    expected = theirs(x, y, tgt_mask=~causal_mask(4), **masks) @ table.T

    real = target != 0
    assert_close(logits[real], expected[real])
    for output in (logits, expected):
        output[real].sin().sum().backward()
    for parameter in ours.parameters():  # so that the gradients can be renamed as weights are
        parameter.data = parameter.grad
    assert_close(torch_weights(ours), {name: p.grad for name, p in theirs.named_parameters()})
