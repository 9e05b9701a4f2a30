create table if not exists notices (
    message varchar not null,
    piece varchar not null
);

comment on table notices is 'One row per thing that was left out or should be known before citing a result.';
comment on column notices.message is 'What it is, and why.';
