CREATE INDEX trail_by_kind ON trail (kind, data_cut);

-- What may change about a data cut: its study's name, and the file's stamp when its hash was last found right.
CREATE TABLE cut_files (
    id    TEXT PRIMARY KEY,
    study TEXT,
    stamp TEXT
) STRICT;

-- Everything else is read from the trail, where the chain covers it.
CREATE VIEW cuts AS
SELECT import.data_cut AS id, coalesce(file.study, import.study) AS study, import.recorded_at, import.details, file.stamp,
       seal.recorded_at AS hashed_at, seal.details ->> 'cut_sha256' AS late_sha256,
       coalesce((SELECT details ->> 'withdrawn' FROM trail WHERE kind = 'withdraw' AND data_cut = import.data_cut
                 ORDER BY number DESC LIMIT 1), FALSE) AS is_withdrawn
FROM trail AS import
LEFT JOIN cut_files AS file ON file.id = import.data_cut
LEFT JOIN trail AS seal
    ON seal.number = (SELECT min(number) FROM trail WHERE kind = 'seal' AND data_cut = import.data_cut)
WHERE import.kind = 'import'
  AND import.number = (SELECT min(number) FROM trail WHERE kind = 'import' AND data_cut = import.data_cut);
