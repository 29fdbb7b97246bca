"""LAPA's adapters (src/models/adapter.ts) on a transformers model, added by hooks."""
import torch
from transformers import AutoModelForSeq2SeqLM, GenerationConfig


def load_backbone(name_or_folder, **options):
    """In float32 and without dropout, as LAPA runs it. Generation keeps none of the checkpoint's defaults."""
    model = AutoModelForSeq2SeqLM.from_pretrained(name_or_folder, dtype=torch.float32, **options)
    config = model.config
    model.generation_config = GenerationConfig(
        decoder_start_token_id=config.decoder_start_token_id,
        eos_token_id=config.eos_token_id,
        pad_token_id=config.pad_token_id,
        forced_bos_token_id=config.bos_token_id if config.model_type == "bart" else None,
    )
    return model.eval().requires_grad_(False)


class Bottleneck(torch.nn.Module):
    def __init__(self, size, width, normalize):
        super().__init__()
        self.normalize = normalize
        self.weights = torch.nn.ParameterList([
            (2 * torch.rand(size, width) - 1) / size**0.5,
            torch.zeros(width),
            torch.zeros(width, size),
            torch.zeros(size),
        ])

    def forward(self, z):
        down, down_bias, up, up_bias = self.weights
        x = z * torch.rsqrt(z.square().mean(-1, keepdim=True) + 1e-6) if self.normalize else z
        return z + torch.relu(x @ down + down_bias) @ up + up_bias

    def follow(self, block):
        block.register_forward_hook(
            lambda _block, _inputs, out: (self(out[0]), *out[1:]) if isinstance(out, tuple) else self(out))


def add_adapters(model, width, per_layer):
    """Returns the trainable weights, which include the layer norms, by LAPA's names."""
    is_t5 = model.config.model_type == "t5"
    body = model if is_t5 else model.model
    trainable = {
        name: weight.requires_grad_()
        for name, weight in body.named_parameters()
        if "layer_norm" in name or "layernorm" in name
    }
    for stack in ("encoder", "decoder"):
        layers = f"{stack}.block" if is_t5 else f"{stack}.layers"
        for index, layer in enumerate(body.get_submodule(layers)):
            blocks = {"feedForward": layer.layer[-1] if is_t5 else layer.fc2}
            if per_layer == 2:
                blocks["attention"] = layer.layer[0] if is_t5 else layer.self_attn
            for place, block in blocks.items():
                adapter = Bottleneck(model.config.d_model, width, normalize=is_t5).to(model.device)
                adapter.follow(block)
                for part, weight in zip(("down.weight", "down.bias", "up.weight", "up.bias"), adapter.weights):
                    trainable[f"adapter.{layers}.{index}.{place}.{part}"] = weight
    return trainable


def padded(rows, filler, device):
    length = max(map(len, rows))
    return torch.tensor([row + [filler] * (length - len(row)) for row in rows], device=device)


def source_inputs(model, sources):
    return {
        "input_ids": padded(sources, model.config.pad_token_id, model.device),
        "attention_mask": padded([[1] * len(source) for source in sources], 0, model.device),
    }


def mean_loss(model, examples):
    """Over the target tokens. An example is {"source": ids, "target": ids}."""
    labels = padded([example["target"] for example in examples], -100, model.device)
    sources = [example["source"] for example in examples]
    return model(**source_inputs(model, sources), labels=labels, use_cache=False).loss
