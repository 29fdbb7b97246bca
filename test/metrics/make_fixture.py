"""Writes reference-scores.json. Needs `pip install sacrebleu rouge-score`."""

import json
from pathlib import Path

import sacrebleu
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

# Each example is a source, an output, then one or more references.
CORPORA = {
    "varying numbers of references": [
        ["The installer checks free disk space first.", "First, the installer checks the free disk space.",
         "The installer first checks the free disk space.", "Free disk space is checked first by the installer."],
        ["How can I reset my password?", "how can I reset my password", "How do I reset my password?"],
        ["The pump stops when the tank is full.", "The pump stops once the tank is full.",
         "When the tank is full, the pump stops.", "A full tank stops the pump.",
         "The pump halts once the tank is full."],
        ["Nobody has read the report yet.", "", "The report is still unread."],
        ["Keep the lid closed.", "the the the the lid", "Keep the lid on the jar.", "Leave the lid shut."],
    ],
    "numbers, symbols and accents": [
        ["Order RX-700041 ships 12.5 kg by 2031-04-09.", "By 2031-04-09, order RX-700041 ships 12.5kg.",
         "By 2031-04-09, order RX-700041 will ship 12.5 kg."],
        ["It costs $1,200.50 (approx.), i.e. 4% more.", "The cost is $1,200.50, i.e., 4% more...",
         "The price is about $1,200.50, i.e. 4% more."],
        ["Run .NET apps &amp; tools at a/b_c.", "Run .NET apps & tools &lt;here&gt;: a/b_c [x]{y}~z",
         "Run &quot;.NET&quot; apps & tools at a/b_c."],
        ["The café isn't open — sorry 🎉.", "The CAFÉ isn’t\u00a0open—sorry 🎉.", "Sorry, the café isn't open 🎉."],
        ["A well-\nknown\tfix.", "A well-\nknown <skipped>fix\nworks. ", "A wellknown fix works."],
    ],
    "short outputs": [
        ["Please close the door behind you when you leave.", "Close the door behind you.",
         "When you leave, please close the door behind you."],
    ],
    "references equally near in length": [
        ["We met at noon today.", "We met at noon there.", "We met at noon.", "We all met at noon there."],
    ],
    "no shared trigram": [["Save the file now.", "Store the file right away.", "Now save the file."]],
    "no shared word": [["Begin here", "Start at this point now", "Commence from the spot"]],
    "two-word references": [
        ["Stop now", "Halt now", "Halt now"], ["Go on", "Carry on", "Keep on"], ["Look up", "Look up", "Glance up"],
    ],
}


def bleu(outputs, references, order):
    most = max(map(len, references))
    streams = [[each[i] if i < len(each) else None for each in references] for i in range(most)]
    return BLEU(lowercase=True, max_ngram_order=order).corpus_score(outputs, streams).score


def scores(sources, outputs, references):
    rouge = [RougeScorer(["rouge1", "rouge2"]).score_multi(*example) for example in zip(references, outputs)]
    return {
        "bleu2": bleu(outputs, references, 2),
        "bleu4": bleu(outputs, references, 4),
        "selfBleu": bleu(outputs, [[source] for source in sources], 4),
        **{name: 100 * sum(each[name].fmeasure for each in rouge) / len(rouge) for name in ["rouge1", "rouge2"]},
    }


def corpus(name, examples):
    sources, outputs, references = zip(*[(source, output, rest) for source, output, *rest in examples])
    return {
        "name": name, "sources": sources, "outputs": outputs, "references": references,
        "tokens": [Tokenizer13a()(output.lower().rstrip()) for output in outputs],
        "system": scores(sources, outputs, references),
        "copy": scores(sources, sources, references),
    }


fixture = {"sacrebleu": sacrebleu.__version__, "corpora": [corpus(*item) for item in CORPORA.items()]}
Path(__file__).with_name("reference-scores.json").write_text(json.dumps(fixture, indent=1) + "\n")
