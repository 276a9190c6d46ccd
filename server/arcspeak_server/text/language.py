"""What CLDR says of a declared language: its marks in numbers, its plural categories, and its names for things.

This and `number_words` are all that Arcspeak knows of any language before its lessons.

>>> russian = language_of("ru")
>>> russian.plural(21), russian.names("monday")[0]
('one', 'понедельник')
"""

from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

from arcspeak_server.errors import InvalidInputError
from arcspeak_server.text.number_words import NumberWords
from arcspeak_server.text.tokens import fold, token_pattern

_LONGEST_TAG = 64


@lru_cache(maxsize=64)
def language_of(tag: str) -> "Language":
    """Raise `InvalidInputError` unless this is the BCP 47 tag of a language that CLDR has."""
    from babel import Locale, UnknownLocaleError  # slow to import

    plain = tag.replace("_", "-").split("-u-")[0].split("-x-")[0]
    if len(tag) <= _LONGEST_TAG and plain.replace("-", "").isalnum():
        for attempt in (plain, plain.split("-")[0]):
            try:
                return Language(Locale.parse(attempt, sep="-"), Locale("en"))
            except (UnknownLocaleError, ValueError):
                continue
    raise InvalidInputError(f"{tag[:_LONGEST_TAG]!r} is not a language that CLDR knows; give a tag such as en or pt-BR")


class Language:
    def __init__(self, locale: Any, english: Any) -> None:
        self._locale, self._english = locale, english
        symbols = locale.number_symbols["latn"]
        self.decimal_mark: str = symbols["decimal"]
        self.thousands_mark: str = symbols["group"]

    @cached_property
    def number_words(self) -> NumberWords:
        parts = self._locale.language, self._locale.script, self._locale.territory
        return NumberWords([f"{parts[0]}_{part}" for part in parts[1:] if part] + [parts[0]])

    def plural(self, number: Decimal | int) -> str:
        """Its plural category: zero, one, two, few, many or other. Decimals count as written, so 1.0 is not 1."""
        return str(self._locale.plural_form(abs(number)))

    def ordinal(self, number: Decimal | int) -> str:
        """The category that decides an ordinal's ending: in English, `two` for 2nd and 22nd."""
        return str(self._locale.ordinal_form(abs(number)))

    @cached_property
    def months(self) -> dict[str, dict[int, str]]:
        """The names of the months by their numbers, in each style, such as `format wide`."""
        contexts, widths = ("format", "stand-alone"), ("wide", "abbreviated")
        return {f"{it} {width}": dict(self._locale.months[it][width]) for width in widths for it in contexts}

    def month(self, text: str) -> int | None:
        """The number of the month that has this name. Names such as 3月 are left to be read as numbers."""
        return self._month_numbers.get(fold(text).rstrip("."))

    def may_begin_month(self, key: str) -> bool:
        """A name may be several tokens, where a script has no spaces."""
        return key in self._month_starts

    @cached_property
    def _month_starts(self) -> frozenset[str]:
        return frozenset(token_pattern(name, False).findall(name)[0] for name in self._month_numbers)

    @cached_property
    def _month_numbers(self) -> dict[str, int]:
        names = [(name, number) for style in self.months.values() for number, name in style.items()]
        return {fold(name).rstrip("."): number for name, number in names if not any(map(str.isdecimal, name))}

    @cached_property
    def conjunction(self) -> str:
        """What stands before the last item of a list."""
        return str(self._locale.list_patterns["standard"]["2"].format("", "").strip())

    def names(self, value: str) -> tuple[str, ...]:
        """Its names for a day, month, language, country, currency or unit that a program names in English."""
        return self.named(value)[1]

    def named(self, value: str) -> tuple[str, tuple[str, ...]]:
        """What sort of thing the value is, such as `days`, and its names. Both are empty if CLDR has none."""
        return self._names.get(value.lower().replace("_", " "), ("", ()))

    @cached_property
    def series(self) -> list[list[str]]:
        """The days of the week and the months, in each of the ways that programs name them."""
        tables = [list(getattr(self._english, it)["format"]["wide"].values()) for it in ("days", "months")]
        cases = str, str.lower, str.upper
        return [[case(it[:size]) for it in names] for names in tables for size in (None, 3) for case in cases]

    @cached_property
    def _names(self) -> dict[str, tuple[str, tuple[str, ...]]]:
        here, english = self._locale, self._english
        found: dict[str, tuple[str, tuple[str, ...]]] = {}
        for unit, widths in here._data["unit_patterns"].items():
            patterns = [it for forms in widths.get("long", {}).values() for it in _strings(forms)]
            name = unit.partition("-")[2].replace("-", " ")
            forms = tuple(dict.fromkeys(filter(None, (it.replace("{0}", "").strip() for it in patterns))))
            found |= dict.fromkeys((name, name + "s"), ("units", forms))
        for code, name in here.currencies.items():
            found.setdefault(code.lower(), ("currencies", (name, here.currency_symbols.get(code, code))))
        for table in ("languages", "territories"):
            for code, name in getattr(english, table).items():
                found[name.lower()] = table, (getattr(here, table).get(code, name),)
        for table in ("days", "months"):
            for number, name in getattr(english, table)["format"]["wide"].items():
                forms = tuple(
                    dict.fromkeys(getattr(here, table)[it]["wide"][number] for it in ("format", "stand-alone"))
                )
                found |= dict.fromkeys((name.lower(), name.lower()[:3]), (table, forms))
        return found


def _strings(forms: Any) -> list[str]:
    return [forms] if isinstance(forms, str) else [it for it in forms.values() if isinstance(it, str)]
