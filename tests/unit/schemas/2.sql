-- A database of schema 2, which every later Muster must open whole. Never edit this file.
-- Step: 29ae7026c081a595
PRAGMA application_id = 1299412082;
PRAGMA user_version = 2;

CREATE TABLE meta (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    identity TEXT NOT NULL,
    last_alive INTEGER NOT NULL
, term TEXT) STRICT;
CREATE TABLE queue (
    uid TEXT PRIMARY KEY,
    namespace TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    submitter TEXT,
    priority INTEGER NOT NULL,
    submitted INTEGER NOT NULL,
    admitted INTEGER NOT NULL,
    evictions INTEGER NOT NULL CHECK (evictions >= 0),
    setback INTEGER NOT NULL CHECK (setback >= 0),
    setback_message TEXT,
    phase INTEGER NOT NULL CHECK (phase >= 0),
    phase_since INTEGER NOT NULL,
    deadline INTEGER NOT NULL,
    deadline_for INTEGER NOT NULL CHECK (deadline_for >= 0),
    retry_at INTEGER NOT NULL,
    failures INTEGER NOT NULL CHECK (failures >= 0),
    generation INTEGER NOT NULL,
    waits_with_pods INTEGER NOT NULL CHECK (waits_with_pods IN (0, 1)),
    running_since INTEGER NOT NULL,
    claimed_at INTEGER NOT NULL,
    senior_since INTEGER NOT NULL,
    is_guest INTEGER NOT NULL CHECK (is_guest IN (0, 1))
) STRICT;
CREATE INDEX queue_order ON queue (namespace, priority DESC, submitted, name, uid);
CREATE TABLE slots (
    uid TEXT NOT NULL REFERENCES queue ON DELETE CASCADE,
    position INTEGER NOT NULL,
    role INTEGER NOT NULL CHECK (role >= 0),
    node TEXT,
    PRIMARY KEY (uid, position)
) STRICT, WITHOUT ROWID;
CREATE TABLE usage (
    namespace TEXT PRIMARY KEY,
    as_of INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE recent_usage (
    namespace TEXT NOT NULL REFERENCES usage ON DELETE CASCADE,
    resource TEXT NOT NULL,
    units REAL NOT NULL,
    PRIMARY KEY (namespace, resource)
) STRICT, WITHOUT ROWID;
CREATE TABLE daily_usage (
    namespace TEXT NOT NULL REFERENCES usage ON DELETE CASCADE,
    position INTEGER NOT NULL,
    day INTEGER NOT NULL,
    pool TEXT,
    resource TEXT NOT NULL,
    unit_hours REAL NOT NULL,
    submitter TEXT,
    PRIMARY KEY (namespace, position)
) STRICT, WITHOUT ROWID;
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    uid TEXT NOT NULL,
    namespace TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    submitter TEXT,
    priority INTEGER NOT NULL,
    submitted INTEGER NOT NULL,
    admitted INTEGER NOT NULL,
    evictions INTEGER NOT NULL CHECK (evictions >= 0),
    setback INTEGER NOT NULL CHECK (setback >= 0),
    setback_message TEXT,
    outcome TEXT NOT NULL,
    ended INTEGER NOT NULL,
    members INTEGER NOT NULL CHECK (members >= 0),
    UNIQUE (uid, submitted)
) STRICT;
CREATE INDEX history_order ON history (namespace, ended);
CREATE TABLE history_resources (
    id INTEGER NOT NULL REFERENCES history ON DELETE CASCADE,
    resource TEXT NOT NULL,
    quantity TEXT NOT NULL,
    PRIMARY KEY (id, resource)
) STRICT, WITHOUT ROWID;

INSERT INTO meta VALUES (1, '0123456789abcdef0123456789abcdef', 1767225660000000, 'a term');
INSERT INTO queue VALUES ('uid-1', 'vision', 'train', 'Job', 'alice', 100, 1767225600000000,
    1767225601000000, 2, 1, 'a node failed', 1, 1767225602000000, 1767225700000000, 2,
    1767225603000000, 3, 7, 1, 1767225604000000, 1767225605000000, 1767225606000000, 1);
INSERT INTO slots VALUES ('uid-1', 0, 0, 'node-a'), ('uid-1', 1, 1, NULL);
INSERT INTO usage VALUES ('vision', 1767225650000000);
INSERT INTO recent_usage VALUES ('vision', 'nvidia.com/gpu', 2.5);
INSERT INTO daily_usage VALUES ('vision', 0, 20454, 'h100', 'nvidia.com/gpu', 12.25, 'alice');
INSERT INTO history VALUES (1, 'uid-0', 'vision', 'prepare', 'Job', 'bob', 5, 1767225000000000,
    1767225001000000, 1, 0, NULL, 'Succeeded', 1767225500000000, 4);
INSERT INTO history_resources VALUES (1, 'nvidia.com/gpu', '32');
