"""A peer in a process of its own. It answers the calls of bench/systems/contender.ts, one JSON line each.

Usage: python peer.py PyTorch|CTranslate2
"""
import json
import sys
import time
from pathlib import Path


class PyTorch:
    def open(self, folder, threads, gpu=False):
        import torch
        from adapters import load_backbone

        torch.set_num_threads(threads)
        accelerator = torch.accelerator.current_accelerator(check_available=True) if gpu else None
        self.model = load_backbone(folder).to(accelerator or "cpu")
        self.optimizer = None
        self.half = self.seconds_for_product(torch.bfloat16) < 0.8 * self.seconds_for_product(torch.float32)
        if self.half:
            # Otherwise autocast would convert every frozen matrix again in each pass.
            for module in self.model.modules():
                if isinstance(module, torch.nn.Linear):
                    module.to(torch.bfloat16)
        return {"device": f"{self.model.device.type} ({'bfloat16' if self.half else 'float32'})"}

    def seconds_for_product(self, dtype):
        import torch

        # A GPU needs more rows to show its speed, and a processor with no bfloat16 takes long over few.
        rows = 128 if self.model.device.type == "cpu" else 4096
        x, weight = (torch.rand(count, 768, dtype=dtype, device=self.model.device) for count in (rows, 3072))
        return min(timed(lambda: torch.nn.functional.linear(x, weight)[0, 0].item())[1] for _ in range(4))

    def precision(self):
        import torch

        return torch.autocast(self.model.device.type, torch.bfloat16, enabled=self.half)

    def train(self, examples, shape, rate):
        import torch
        from adapters import add_adapters, mean_loss

        if not self.optimizer:
            self.weights = list(add_adapters(self.model, shape["width"], shape["perLayer"]).values())
            self.optimizer = torch.optim.AdamW(self.weights, lr=rate, weight_decay=0.01, fused=True)
        with self.precision():
            loss = mean_loss(self.model, examples)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.weights, 1.0)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return {"loss": loss.item()}

    def decode(self, sources, beams, length):
        import torch
        from adapters import source_inputs

        with torch.inference_mode(), self.precision():
            found = self.model.generate(
                **source_inputs(self.model, sources), num_beams=beams, min_new_tokens=length, max_new_tokens=length)
        return {"length": found.shape[1] - 1}


class CTranslate2:
    def convert(self, folder, into):
        from ctranslate2.converters import TransformersConverter

        TransformersConverter(folder).convert(into, quantization="int8", force=True)
        return {}

    def open(self, folder, threads):
        # Its converters would import these, which would count as its memory.
        sys.modules["torch"] = sys.modules["transformers"] = None
        import ctranslate2

        self.translator = ctranslate2.Translator(folder, compute_type="int8", intra_threads=threads)
        self.vocabulary = json.loads((Path(folder) / "shared_vocabulary.json").read_text("utf8"))
        return {"device": f"cpu ({self.translator.compute_type})"}

    def decode(self, sources, beams, length):
        found = self.translator.translate_batch(
            [[self.vocabulary[token] for token in source] for source in sources],
            beam_size=beams, min_decoding_length=length, max_decoding_length=length, max_batch_size=32)
        return {"length": min(len(result.hypotheses[0]) for result in found)}


def timed(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def peak_bytes():
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


if __name__ == "__main__":
    peer = {"PyTorch": PyTorch, "CTranslate2": CTranslate2}[sys.argv[1]]()
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        call = json.loads(line)
        result, seconds = timed(lambda: getattr(peer, call["method"])(**call["request"]))
        print(json.dumps({**result, "seconds": seconds, "peakBytes": peak_bytes()}), file=replies, flush=True)
