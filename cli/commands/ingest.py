from lexalign.cli.options import DbOption, StudyOption


def command(study: StudyOption = None, db: DbOption = None) -> None:
    """Load the study's lexicon, dictionaries and reference sources.

    Example: lexalign ingest --study northeuralex
    """
    from lexalign.cli.summary import describe_contents
    from lexalign.cli.writing import ingest_study

    path, has_changed = ingest_study(study, db)
    print("\n".join(describe_contents(path)) if has_changed else f"{path} has the study's data already.")
