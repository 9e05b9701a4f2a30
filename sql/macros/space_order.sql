-- A sort key that puts spaces as the study file lists them, whichever was computed last.
create or replace macro space_order(space_name) as
(instr((select arg_max(study_text, run_id) from runs), 'spaces.' || split_part(space_name, '/', 1)), space_name);
