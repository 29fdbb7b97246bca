"""Writes fixtures/ with what Python's transformers computes for inputs.json.

Usage: python test/reference/make_fixtures.py, with the packages of bench/peers/requirements.txt.
"""
import hashlib
import json
import sys
from pathlib import Path

import numpy
import torch
import transformers

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent.parent / "bench" / "peers"))
from adapters import add_adapters, load_backbone, mean_loss, source_inputs  # noqa: E402

INPUTS = json.loads((HERE / "inputs.json").read_text("utf8"))
PROJECTIONS = 3
# With the range of each adapter's `up`. T5's stream is far larger than BART's.
BACKBONES = [
    ("facebook/bart-base", "aadd2ab0ae0c8268c7c9693540e9904811f36177", 0.03),
    ("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 2.0),
]
JUDGE = ("cross-encoder/nli-MiniLM2-L6-H768", "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d")


def noise(label, size):
    """Numbers from -1 to 1 that noise.ts computes too."""
    stream = hashlib.shake_128(label.encode()).digest(size)
    return torch.from_numpy(numpy.frombuffer(stream, numpy.int8) / 128)


def rounded(value):
    return float(f"{float(value):.7g}")


def summary(name, gradient):
    """The gradient's length, then its products with some noise."""
    flat = gradient.flatten().double()
    products = [flat @ noise(f"{name} {index}", len(flat)) for index in range(PROJECTIONS)]
    return [rounded(value) for value in (flat.norm(), *products)]


def beams_of(model, source):
    found = model.generate(
        **source_inputs(model, [source]), num_beams=INPUTS["beams"], num_return_sequences=INPUTS["beams"],
        max_new_tokens=INPUTS["maxTokens"], length_penalty=1.0, early_stopping=False,
        return_dict_in_generate=True, output_scores=True)
    rows = [row[1:] for row in found.sequences.tolist()]
    # `index` raises for a beam that was cut off, which LAPA would drop.
    tokens = [row[: row.index(model.config.eos_token_id) + 1] for row in rows]
    return [{"tokens": ids, "score": rounded(score)} for ids, score in zip(tokens, found.sequences_scores)]


def backbone_fixture(name, commit, up_range):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=commit)
    model = load_backbone(name, revision=commit)
    examples = [{"source": tokenizer.encode(a), "target": tokenizer.encode(b)} for a, b in INPUTS["pairs"]]
    trainable = add_adapters(model, INPUTS["adapter"]["width"], INPUTS["adapter"]["perLayer"])
    ranges = {"down": 0.05, "up": up_range}
    with torch.no_grad():
        bare_loss = mean_loss(model, examples)
        for key, weight in trainable.items():
            if key.startswith("adapter."):
                weight.copy_(ranges[key.split(".")[-2]] * noise(key, weight.numel()).view(weight.shape))
    loss = mean_loss(model, examples)
    loss.backward()
    return {
        "ranges": ranges,
        "ids": [tokenizer.encode(text) for text in INPUTS["texts"]],
        "examples": examples,
        "bareLoss": rounded(bare_loss),
        "loss": rounded(loss.detach()),
        "gradients": {key: summary(key, weight.grad) for key, weight in trainable.items()},
        "beams": [beams_of(model, example["source"]) for example in examples],
    }


@torch.no_grad()
def judge_fixture(name, commit):
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=commit)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name, revision=commit).eval()
    logits = model(**tokenizer(*map(list, zip(*INPUTS["judged"])), padding=True, return_tensors="pt")).logits
    return {"entailment": [rounded(p) for p in logits.softmax(-1)[:, model.config.label2id["entailment"]]]}


def save(name, commit, fixture):
    versions = f"transformers {transformers.__version__}, torch {torch.__version__}"
    fields = {"name": name, "commit": commit, "madeWith": versions, **fixture}
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
    (HERE / "fixtures" / f"{name.split('/')[1]}.json").write_text(f"{{\n{lines}\n}}\n")


for backbone in BACKBONES:
    save(*backbone[:2], backbone_fixture(*backbone))
save(*JUDGE, judge_fixture(*JUDGE))
