-- Text as it is compared with what a user types: in NFC, trimmed, and without case, Turkish and Greek included.
create or replace macro folded(typed) as replace(replace(lower(nfc_normalize(trim(typed))), 'ı', 'i'), 'ς', 'σ');
