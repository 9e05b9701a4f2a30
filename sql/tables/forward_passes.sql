create table if not exists forward_passes (
    space varchar not null,
    language varchar not null,
    device varchar not null,
    precision varchar not null
);

comment on table forward_passes is 'One row per corpus space and language: where and how the model ran.';
comment on column forward_passes.device is 'cpu, cuda or mps.';
comment on column forward_passes.precision is 'float32, float16 or bfloat16.';
