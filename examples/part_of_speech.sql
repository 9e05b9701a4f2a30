-- Do nouns align better than verbs?
-- Usage: lexalign shell --db WAREHOUSE < part_of_speech.sql
select
    concept_alignment.space,
    concepts.pos,
    round(avg(concept_alignment.snc), 3) as snc,
    round(stddev(concept_alignment.snc) / sqrt(count(concept_alignment.snc)), 3) as standard_error,
    count(concept_alignment.snc) as n_concepts
from concept_alignment
inner join concepts on concept_alignment.concept = concepts.concept
group by concept_alignment.space, concepts.pos
order by concept_alignment.space asc, avg(concept_alignment.snc) desc;
