"""Inflected forms and their lemmas, from the dictionaries of simplemma."""

from collections import defaultdict
from collections.abc import Collection, Mapping


def language_code(language: str) -> str:
    """The shortest ISO 639 code of a language or its macrolanguage: `et` for `ekk`. Any other id stays as it is."""
    from langcodes import Language, tag_is_valid

    return (Language.get(language).prefer_macrolanguage().language or language) if tag_is_valid(language) else language


def lemma_dictionary(code: str) -> Mapping[str, str]:
    """The lemma of each known form. Empty for a language that simplemma lacks."""
    from simplemma.strategies import DefaultDictionaryFactory

    try:
        return DefaultDictionaryFactory(cache_max_size=0).get_dictionary({"no": "nb"}.get(code, code))
    except ValueError:
        return {}


def inflections(lemmas: Collection[str], dictionary: Mapping[str, str]) -> dict[str, list[str]]:
    """The dictionary read backwards, so that the corpus need not be lemmatised: the other forms of each lemma."""
    found = defaultdict(list)
    for form, lemma in dictionary.items():
        if lemma in lemmas and form != lemma:
            found[lemma].append(form)
    return found
