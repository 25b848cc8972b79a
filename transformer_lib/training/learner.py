"""One update of a translator: loss, gradient, clipping and the optimisers."""

from contextlib import nullcontext

import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

from transformer_lib.model.transformer import Transformer
from transformer_lib.text.batches import Batch
from transformer_lib.text.cleaning import PAD
from transformer_lib.training.hardware import limit_kernel_cache
from transformer_lib.training.loss import ChunkedLoss
from transformer_lib.training.muon import Muon
from transformer_lib.training.recipe import Recipe


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies bfloat16 faster than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    cpu = torch.cpu.get_capabilities()
    # Intel needs AMX: its AVX512-BF16 alone, which some virtual machines offer, halves the speed.
    flag = "amx_bf16" if "Intel" in cpu.get("cpu_name", "") else "avx512_bf16"
    return device.type == "cpu" and cpu.get(flag, False)


class _Loss(nn.Module):
    """The summed loss as a module's forward, which is what DistributedDataParallel wraps."""

    def __init__(self, model: Transformer, smoothing: float) -> None:
        super().__init__()
        self.model, self.smoothing = model, smoothing

    def forward(self, batch: Batch) -> Tensor:
        hidden = self.model.decode(batch.target, *self.model.encode(batch.source))
        real = batch.labels != PAD  # padding never reaches the costly output layer
        table = self.model.output.weight
        return ChunkedLoss.apply(hidden[real], table, batch.labels[real], self.smoothing)


class Learner:
    """A model with its optimisers: Muon for the blocks' matrices, AdamW for the rest."""

    def __init__(self, model: Transformer, recipe: Recipe, bfloat16: bool | None = None) -> None:
        self.model, self.device = model, model.output.weight.device
        self.bfloat16 = has_bfloat16(self.device) if bfloat16 is None else bfloat16
        if self.bfloat16:
            limit_kernel_cache()
        table = model.output.weight
        matrices = [p for p in model.parameters() if p.ndim == 2 and p is not table]
        vectors = [p for p in model.parameters() if p.ndim == 1]
        rest: list[dict] = [{"params": [table]}, {"params": vectors, "weight_decay": 0.0}]
        rate, decay = recipe.learning_rate, recipe.weight_decay
        self.optimizers = [
            Muon(matrices, rate, decay),
            torch.optim.AdamW(rest, rate, betas=(0.9, 0.98), weight_decay=decay, fused=True),
        ]
        self.loss: nn.Module = _Loss(model, recipe.smoothing)
        if distributed.is_initialized():
            self.loss = DistributedDataParallel(self.loss)

    def step(self, batches: list[Batch], learning_rate: float, dropout: float) -> float:
        """Update once from all of `batches`, and return their mean loss."""
        for module in self.model.train().modules():
            if isinstance(module, nn.Dropout):
                module.p = dropout
        tokens = sum(int((batch.labels != PAD).sum()) for batch in batches)
        total = torch.zeros((), device=self.device)
        for batch in batches:
            # Processes need to exchange gradients only once, after the last batch.
            wait = isinstance(self.loss, DistributedDataParallel) and batch is not batches[-1]
            with self.loss.no_sync() if wait else nullcontext():  # type: ignore[operator]
                with self._precision():
                    loss = self.loss(batch.to(self.device)) / tokens
                loss.backward()
            total += loss.detach()
        nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = learning_rate
            with self._precision():
                optimizer.step()
            optimizer.zero_grad()
        return total.item()

    def _precision(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.bfloat16)

    def state(self) -> dict[str, Tensor]:
        """Everything that a resumed run needs, as named tensors."""
        tensors = {f"model/{name}": p.detach() for name, p in self.model.named_parameters()}
        for which, optimizer in enumerate(self.optimizers):
            for index, state in optimizer.state_dict()["state"].items():
                tensors |= {f"{which}/{index}/{name}": value for name, value in state.items()}
        return tensors

    @torch.no_grad()
    def restore(self, tensors: dict[str, Tensor]) -> None:
        for name, parameter in self.model.named_parameters():
            parameter.copy_(tensors[f"model/{name}"])
        for which, optimizer in enumerate(self.optimizers):
            saved = optimizer.state_dict()
            for key, value in tensors.items():
                if key.startswith(f"{which}/"):
                    _, index, name = key.split("/")
                    saved["state"].setdefault(int(index), {})[name] = value
            optimizer.load_state_dict(saved)
