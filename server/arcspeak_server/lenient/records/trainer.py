"""Learns record readers. The lessons are aligned once, and each reader is fitted to some of them."""

from collections.abc import Sequence

from arcspeak_server.learners.protocol import Progress
from arcspeak_server.lenient.examples import Example
from arcspeak_server.lenient.phrases import Entry, Phrases, Sense
from arcspeak_server.lenient.proposals import Anchor, Prior
from arcspeak_server.lenient.records.alignment import align, scales_of
from arcspeak_server.lenient.records.completion_learning import learn_completers
from arcspeak_server.lenient.records.declared import declared_keys, names_of
from arcspeak_server.lenient.records.fitting import fit_crf
from arcspeak_server.lenient.records.labels import Aligned, take_inventory
from arcspeak_server.lenient.records.places import key_of, leaves
from arcspeak_server.lenient.records.reader import PRIORS, RecordReader, anchors_of
from arcspeak_server.lenient.records.survey import tag_of, tag_value
from arcspeak_server.lenient.sentences import words_of
from arcspeak_server.meaning import to_json
from arcspeak_server.meaning.schema import Schema


class RecordTrainer:
    """The `Trainer` for JSON meanings."""

    priors: Sequence[Prior] = PRIORS
    enough_trials = 600

    def __init__(
        self, examples: Sequence[Example], vocabulary: Sequence[Example], schema: Schema | None, progress: Progress
    ) -> None:
        sentences, records = [it.sentence for it in examples], [to_json(it.meaning) for it in examples]
        self._declared = declared_keys(schema) if schema else {}
        self._vocabulary: list[Entry] = [(it.sentence.words, Sense(*it.meaning.attributes[0][1:])) for it in vocabulary]
        self._tag = tag_of(records)
        self._scales = scales_of(sentences, records)
        named = [
            (words_of(name, sentences[0].spelling), Sense(key, value))
            for key, declared in self._declared.items()
            for value in sorted(declared.choices)
            for name in names_of(value, sentences[0].language)
        ]
        links = align(sentences, records, Phrases.counted(named, self._vocabulary), self._tag, self._scales, progress)
        silent = {key_of(place) for record in records for place, _ in leaves(record)}
        silent -= {key_of(link.place) for own in links for link in own}
        self._named = [entry for entry in named if entry[1].key not in silent]
        self._lessons = list(map(Aligned, sentences, records, [tag_value(it, self._tag) for it in records], links))
        self.anchors: Sequence[Sequence[Anchor]] = [
            anchors_of(*it, own, self._tag) for it, own in zip(examples, links, strict=True)
        ]

    def train(self, chosen: Sequence[int], progress: Progress) -> RecordReader:
        lessons = [self._lessons[number] for number in chosen]
        crf = fit_crf(
            take_inventory(lessons, self._vocabulary, self._named, self._scales, self._declared), lessons, progress
        )
        return RecordReader(self._tag, crf, learn_completers(lessons, self._tag, progress))
