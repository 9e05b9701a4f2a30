-- A concept's score for two languages in each space, or why it has none. As explain_scores, but for exact ids.
create or replace macro compare_scores(concept_id, first_id, second_id) as table

    with ranked as (
        select
            *,
            if(snc is null, null, rank() over (partition by space order by snc desc nulls last)) as rank,
            count(snc) over (partition by space) as n_concepts,
            avg(snc) over (partition by space) as mean_snc
        from alignment_scores
        where language_a = least(first_id, second_id) and language_b = greatest(first_id, second_id)
    ),

    gaps as (
        select
            spaces.space,
            string_agg(
                side.language || ': ' || coalesce(concept_status.status, 'not in this space'),
                '; ' order by side.language
            ) as reason
        from spaces
        cross join unnest([first_id, second_id]) as side (language)
        left join concept_status
            on
                spaces.space = concept_status.space
                and side.language = concept_status.language
                and concept_status.concept = concept_id
        where concept_status.status is distinct from 'ok'
        group by spaces.space
    )

    select
        spaces.space,
        ranked.snc,
        ranked.overlap,
        ranked.overlap_chance,
        ranked.n_neighbors,
        spaces.k,
        ranked.rank,
        ranked.n_concepts,
        ranked.mean_snc,
        case
            when ranked.snc is not null then null
            when ranked.n_neighbors < 3 then 'fewer than three usable neighbours'
            when ranked.n_neighbors >= 3 then 'the similarities do not vary'
            else coalesce(gaps.reason, 'a language has too few concepts, or only shared concepts are scored')
        end as why_missing
    from spaces
    left join ranked on spaces.space = ranked.space and ranked.concept = concept_id
    left join gaps on spaces.space = gaps.space
    order by space_order(spaces.space);
