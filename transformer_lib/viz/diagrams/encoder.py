"""Diagrams of the norms and of the encoder."""

from transformer_lib.viz.figure import Figure
from transformer_lib.viz.sketch import Box, Sketch


def norm_groups() -> Figure:
    pen = Sketch(430, 235)
    for top, name, hue in ((28, "LayerNorm", "weight"), (143, "BatchNorm", "positive")):
        pen.text(4, top + 8, name, hue, 15, "start", bold=True)
        group = "one token,\nevery feature" if name == "LayerNorm" else "one feature,\nevery token"
        pen.text(4, top + 37, group, "muted", 13, "start")
        for sentence in range(3):
            left = 152 + 96 * sentence
            pen.text(left + 27, top - 18, f"sentence {sentence}", "muted", 13)
            for position in range(3):
                for feature in range(4):
                    in_row = (sentence, position) == (0, 1)
                    shared = in_row if name == "LayerNorm" else feature == 2
                    x, y = left + 18 * feature, top + 8 + 18 * position
                    pen.matrix(x, y, 1, 1, hue if shared else "line", 18)
                    if in_row and feature == 2:
                        pen.text(x, y, "●", size=11)
    pen.text(275, 222, "positions run down, features run across", "muted", 13)
    return pen.figure(
        "A batch of three sentences, twice. For one marked number, LayerNorm shades its row in "
        "one sentence, and BatchNorm shades its column in all three sentences.",
        "To standardise the marked number, a norm uses the mean and variance of the shaded ones.",
    )


def norm_placement() -> Figure:
    pen = Sketch(430, 290)
    for x, pre in ((45, False), (270, True)):
        pen.text(x + 55, 12, "Pre-norm" if pre else "Post-norm", size=15, bold=True)
        pen.text(x, 42, "x")
        add = pen.circle(x, 195 if pre else 170)
        sublayer = pen.box(x + 88, 148 if pre else 120, "sub-layer", width=100)
        first = pen.box(x + 88, 98, "norm", "negative", 100) if pre else sublayer
        pen.arrow((x, 54), add.top, hue="ink", width=2.5)
        pen.arrow((x, 66), (first.x, 66), first.top)
        pen.arrow(sublayer.bottom, (sublayer.x, add.y), add.right)
        last = add
        if pre:
            pen.arrow(first.bottom, sublayer.top)
        else:
            last = pen.box(x, 218, "norm", "negative", 76)
            pen.arrow(add.bottom, last.top, hue="ink", width=2.5)
        pen.arrow(last.bottom, (x, 260), hue="ink", width=2.5)
        formula = "x + sublayer(norm(x))" if pre else "norm(x + sublayer(x))"
        pen.text(x - 30, 276, formula, anchor="start")
    return pen.figure(
        "In post-norm the norm is on the residual path, after the addition. In pre-norm it is on "
        "the side branch, before the sub-layer, and the residual path runs straight through.",
        "The heavy line is the residual path. Only post-norm interrupts it.",
    )


def encoder_block() -> Figure:
    pen = Sketch(430, 430)
    lanes = {110: "I", 170: "like", 230: "to", 290: "watch"}
    pen.frame(215, 210, 426, 340, "one block")
    for x, word in lanes.items():
        pen.text(x, 14, word)
        pen.arrow((x, 26), (x, 84))
    attention = Box(200, 116, 230, 64)
    pen.box(attention.x, attention.y, "", "weight", attention.width, attention.height)
    for x in lanes:
        for other in lanes:
            pen.line((other, 90), (x, 142), hue="weight", width=0.8)
        above = Box(x, attention.y, 0, attention.height)
        for y, text, hue in ((190, "add,\nnorm", "negative"), (275, "FFN", "positive")):
            box = pen.box(x, y, text, hue, 52, 42)
            pen.arrow(above.bottom, box.top)
            above = box
        box = pen.box(x, 340, "add,\nnorm", "negative", 52, 42)
        pen.arrow(above.bottom, box.top)
        pen.arrow(box.bottom, (x, 398))
        pen.matrix(x, 410, 1, 4, cell=11)
    for start, end in ((70, 190), (230, 340)):
        pen.arrow((110, start), (62, start), (62, end), (84, end), hue="ink")
        pen.text(56, (start + end) / 2, "residual", "muted", 12, "end")
    pen.text(325, 116, "self-attention:\ntokens meet", "weight", 13, "start")
    pen.text(325, 275, "feed-forward:\neach alone", "positive", 13, "start")
    return pen.figure(
        "Four tokens run down four lanes. They cross only in self-attention. Each then has its "
        "own add and norm, feed-forward network, and second add and norm.",
        "A post-norm encoder block. Every lane has the two residual paths that are drawn for the "
        "first, and all lanes use the same weights.",
    )


def minecraft_route() -> Figure:
    pen = Sketch(430, 462)
    stops = (
        ("token ids", "muted", "(3, 5)", "sentence, position"),
        ("embedding + position", "position", "(3, 5, 4)", "…, d_model"),
        ("Q, K and V, in two heads", "weight", "(3, 2, 5, 2)", "sentence, head, position, d_k"),
        ("scores, mask, softmax", "weight", "(3, 2, 5, 5)", "sentence, head, query, key"),
        ("blend, join, × Wᴼ", "weight", "(3, 5, 4)", ""),
        ("add and norm", "negative", "(3, 5, 4)", ""),
        ("expand, ReLU", "positive", "(3, 5, 8)", "…, d_ff"),
        ("contract", "positive", "(3, 5, 4)", ""),
        ("add and norm", "negative", "(3, 5, 4)", ""),
    )
    boxes: list[Box] = []
    for index, (text, hue, shape, axes) in enumerate(stops):
        box = pen.box(130, 20 + 52 * index, text, hue, 195, 30)
        if boxes:
            pen.arrow(boxes[-1].bottom, box.top)
        boxes.append(box)
        pen.text(238, box.y - 8 * bool(axes), shape, anchor="start", bold=True)
        if axes:
            pen.text(
                238, box.y + 9, axes.replace("…", "sentence, position"), "muted", 12.5, "start"
            )
    for start, end in ((1, 5), (5, 8)):
        fork, target = boxes[start].y + 23, boxes[end]
        pen.arrow((130, fork), (12, fork), (12, target.y), target.left, hue="ink")
    return pen.figure(
        "Nine stages lead from token ids of shape 3 by 5 to an output of shape 3 by 5 by 4. Two "
        "residual paths bypass the attention stages and the feed-forward stages.",
        "The route, with the tensor's shape after each stage. The two paths on the left are the "
        "residual connections.",
    )


DIAGRAMS = {
    "norm-groups": norm_groups,
    "norm-placement": norm_placement,
    "encoder-block": encoder_block,
    "minecraft-route": minecraft_route,
}
