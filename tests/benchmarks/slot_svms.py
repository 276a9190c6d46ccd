"""The usual tool for flat commands, to compare lenient understanding with: a linear SVM for each key."""

import json

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

from arcspeak_server.meaning import to_json


def svms_right(taught, scored):
    """For each scored lesson, whether every key gets its value, or is rightly left out."""
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+"),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4)),
    )
    seen = features.fit_transform([it.sentence for it in taught])
    unseen = features.transform([it.sentence for it in scored])
    records, guesses = [to_json(it.meaning) for it in taught], [{} for _ in scored]
    for key in {key for record in records for key in record}:
        answers = [json.dumps(record[key]) if key in record else "" for record in records]
        found = LinearSVC(C=10, random_state=0).fit(seen, answers).predict(unseen) if len(set(answers)) > 1 else answers
        for guess, answer in zip(guesses, found, strict=False):
            guess.update({key: json.loads(answer)} if answer else {})
    return [guess == to_json(lesson.meaning) for guess, lesson in zip(guesses, scored, strict=True)]
