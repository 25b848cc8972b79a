"""How the learning rate changes during training."""


def paper_schedule(step: int, d_model: int = 512, warmup_steps: int = 4000) -> float:
    """Equation 3 of the paper: rise in a line, then fall as 1/√step. Steps count from 1."""
    return d_model**-0.5 * min(step**-0.5, step * warmup_steps**-1.5)


def linear_schedule(progress: float, warmup: float) -> float:
    """The share of the peak rate: up for the first `warmup` of the run, then down to 0 at its end.

    `progress` runs from 0 to 1, so the schedule fits a budget in minutes as well as in steps.
    """
    if progress < warmup:
        return progress / warmup
    return max(0.0, (1 - progress) / (1 - warmup))
