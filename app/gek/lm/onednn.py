"""torch's matrix products through oneDNN, where that is faster than its usual MKL."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import linear
from torch.overrides import TorchFunctionMode


class _OneDnnProducts(TorchFunctionMode):
    def __torch_function__(
        self,
        func: Callable[..., Any],
        types: Sequence[type],
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        if func is linear and not kwargs and _is_plain(args[0]):
            return _product(*args)
        if func is torch.addmm and not kwargs and _is_plain(args[1]) and args[0].dim() == 1:
            return _product(args[1], args[2].T, args[0])  # GPT-2 writes its layers so.
        return func(*args, **kwargs or {})


def _is_plain(x: torch.Tensor) -> bool:
    return x.is_cpu and x.dtype == torch.float32 and x.numel() > 0 and not x.requires_grad


def _product(
    x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None
) -> torch.Tensor:
    rows = x.reshape(-1, x.shape[-1]).to_mkldnn()
    return linear(rows, weight, bias).to_dense().view(*x.shape[:-1], -1)


@cache
def _is_faster() -> bool:
    """On Intel's processors, and on AMD's without AVX-512, MKL gains about a tenth."""
    return (
        sys.platform == "linux"
        and "AuthenticAMD" in Path("/proc/cpuinfo").read_text()
        and torch.backends.cpu.get_cpu_capability() == "AVX512"
        and torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
    )


def fast_products() -> AbstractContextManager[Any]:
    """Within it, in this thread. The precision stays single."""
    return _OneDnnProducts() if _is_faster() else nullcontext()
