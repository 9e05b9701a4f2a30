from lexalign.cli.options import DbOption, StudyOption


def command(study: StudyOption = None, db: DbOption = None) -> None:
    """Show what a warehouse holds, where it came from and what was left out.

    Example: lexalign status --db data/northeuralex.duckdb
    """
    from lexalign.cli.summary import describe_results, describe_sources
    from lexalign.warehouse.locate import warehouse_path

    path = warehouse_path(study, db)
    print("\n".join([*describe_sources(path), "", *describe_results(path)]))
